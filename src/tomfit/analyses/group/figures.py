"""Figures of group inference."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from tomfit.data.units import POPULATION
from tomfit.report.colours import Palette, colours_of
from tomfit.report.drawing import Drawing
from tomfit.report.labels import height_of, label, population_label, width_of, wrapped
from tomfit.report.style import Panels


def frequency_figure(
    frequencies: pd.DataFrame, of: str, palette: Palette, quantity: str = "frequency"
) -> Drawing:
    """Show a panel of bars for each of one player's groups and conditions, if it has those."""
    table = frequencies.filter([*POPULATION, "subjects", of, "frequency", "lower", "upper"])
    options = {"of": of, "quantity": quantity, "colours": colours_of(table[of], palette)}
    return Drawing(draw_frequencies, table.rename(columns={"frequency": quantity}), options)


def draw_frequencies(table: pd.DataFrame, of: str, quantity: str, colours: Palette) -> Figure:
    names = table[of].unique()
    labels = [label(name, 1.4) for name in names]
    by = [column for column in POPULATION if column in table]
    populations = [rows for _, rows in table.groupby(by, sort=False)] if by else [table]
    panels = Panels(len(populations), width_of(labels) + 0.15)
    titles = [wrapped(_title(rows), panels.room, 8) for rows in populations]
    figure, grid = panels.figure(0.6 + 0.17 * len(names) + height_of(titles), sharey=True)
    for axes, rows, title in zip(grid, populations, titles, strict=True):
        places = np.arange(len(rows))
        axes.barh(places, rows[quantity], color=[colours[name] for name in names])
        # The white rim keeps an interval visible on a dark bar.
        for colour, width in (("white", 1.9), ("black", 0.9)):
            axes.hlines(places, rows["lower"], rows["upper"], color=colour, linewidth=width)
        axes.set_yticks(places, labels)
        axes.set(xlim=(0, 1), ylim=(len(rows) - 0.4, -0.6), title=title)
        axes.set_xlabel("share of the population")
    return figure


def _title(rows: pd.DataFrame) -> str:
    count = f"n\xa0=\xa0{rows['subjects'].iloc[0]:,}"
    if "player" not in rows:
        return count
    return f"{population_label(rows)} ({count})"
