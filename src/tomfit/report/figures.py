"""Figures of group inference."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from tomfit.report.style import as_image, colours, wrapped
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
        title = f"{population_title(*key)} (n\xa0=\xa0{table['subjects'].iloc[0]})"
        axes.set_title(wrapped(title, 36, 4))
    for axes in grid.flat[len(panels) :]:
        axes.set_visible(False)
    return figure
