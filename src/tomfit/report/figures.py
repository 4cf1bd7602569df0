"""The report's figures."""

import re
import textwrap

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from tomfit.report.style import as_image, colours
from tomfit.report.summary import POPULATION, population_title


@as_image
def frequency_figure(frequencies: pd.DataFrame, of: str) -> Figure:
    """Draw a panel of bars for each of one player's groups and conditions."""
    panels = list(frequencies.groupby(POPULATION, sort=False))
    strategies = list(frequencies[of].unique())
    columns = min(len(panels), 3)
    rows = -(-len(panels) // columns)
    figure = Figure(figsize=(1.6 + 2.5 * columns, rows * (0.9 + 0.22 * len(strategies))))
    grid = figure.subplots(rows, columns, sharey=True, squeeze=False)
    for axes, (key, table) in zip(grid.flat, panels, strict=False):
        places = np.arange(len(table))
        axes.barh(places, table["frequency"], color=colours(strategies))
        axes.hlines(places, table["lower"], table["upper"], color="black", linewidth=1)
        axes.set_yticks(places, strategies)
        axes.set(xlim=(0, 1), ylim=(len(table) - 0.4, -0.6), xlabel="frequency")
        title = f"{population_title(*key)} (n = {table['subjects'].iloc[0]})"
        axes.set_title(textwrap.fill(re.sub(r"[\x00-\x1f]", " ", title), 36, max_lines=4))
    for axes in grid.flat[len(panels) :]:
        axes.set_visible(False)
    return figure


@as_image
def confusion_figure(confusion: pd.DataFrame) -> Figure:
    generators, fitted = confusion["generator"].unique(), confusion["fitted"].unique()
    counts = confusion.pivot(index="generator", columns="fitted", values="count")
    counts = counts.loc[generators, fitted].to_numpy()
    shares = counts / counts.sum(axis=1, keepdims=True)
    figure = Figure(figsize=(2 + 0.5 * len(fitted), 1.6 + 0.4 * len(generators)))
    axes = figure.subplots()
    axes.pcolormesh(shares, cmap="Blues", vmin=0, vmax=1, edgecolors="white")
    for (row, column), share in np.ndenumerate(shares):
        colour = "white" if share > 0.55 else "black"
        axes.text(column + 0.5, row + 0.5, f"{share:.0%}", ha="center", va="center", color=colour)
    axes.set_xticks(np.arange(len(fitted)) + 0.5, fitted, rotation=40, ha="right")
    axes.set_yticks(np.arange(len(generators)) + 0.5, generators)
    axes.set(xlabel="fitted best", ylabel="true strategy", ylim=(len(generators), 0))
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    return figure
