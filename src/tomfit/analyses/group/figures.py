"""Figures of group inference."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from tomfit.data.units import POPULATION
from tomfit.report.phrases import population_title
from tomfit.report.style import Palette, as_image, label, panels, wrapped


@as_image
def frequency_figure(
    frequencies: pd.DataFrame, of: str, palette: Palette, quantity: str = "frequency"
) -> Figure:
    """Draw a panel of bars for each of one player's groups and conditions."""
    populations, names = frequencies.groupby(POPULATION, sort=False), frequencies[of].unique()
    margin = 0.8 + 0.065 * max(len(label(name)) for name in names)
    figure, grid = panels(len(populations), 2.5, 0.9 + 0.22 * len(names), margin, sharey=True)
    for axes, (key, table) in zip(grid, populations, strict=True):
        places = np.arange(len(table))
        axes.barh(places, table["frequency"], color=[palette[name] for name in names])
        # The white rim keeps an interval visible on a dark bar.
        for colour, width in (("white", 2.2), ("black", 1)):
            axes.hlines(places, table["lower"], table["upper"], color=colour, linewidth=width)
        axes.set_yticks(places, [*map(label, names)])
        axes.set(xlim=(0, 1), ylim=(len(table) - 0.4, -0.6), xlabel=quantity)
        title = f"{population_title(*key)} (n\xa0=\xa0{table['subjects'].iloc[0]})"
        axes.set_title(wrapped(title, 36, 4))
    return figure
