"""Matrices of generators and fitted strategies."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure

from tomfit.report.drawing import Drawing
from tomfit.report.labels import height_of, label, width_of, wrapped
from tomfit.report.style import ONE_COLUMN, TWO_COLUMNS, new_figure

# In inches: the narrowest cell that holds "100", and the narrowest under which a name can slant.
_CELL, _SLANTED = 0.215, 0.17


def matrix_figure(table: pd.DataFrame, titles: dict[str, str]) -> Drawing:
    """Show generators x fitted strategies, with a panel for each titled column."""
    rows = table.filter(["design", "subjects", "generator", "fitted", *titles])
    rows = rows.rename(columns={"generator": "true_strategy", "fitted": "fitted_strategy"})
    return Drawing(draw_matrices, rows, {"titles": titles})


def draw_matrices(table: pd.DataFrame, titles: dict[str, str]) -> Figure:
    true, fitted = table["true_strategy"].unique(), table["fitted_strategy"].unique()
    true_names, fitted_names = ([label(name, 1.4) for name in names] for names in (true, fitted))
    margin = 0.4 + max(width_of(true_names), 0.7 * width_of(fitted_names[:1]))
    needed = _CELL * len(fitted)
    width = ONE_COLUMN if len(titles) == 1 and margin + needed <= ONE_COLUMN else TWO_COLUMNS
    # Many strategies would shrink two panels side by side until no number could be read.
    columns = len(titles) if margin + len(titles) * (needed + 0.15) <= width else 1
    rows, room = len(titles) // columns, (width - margin) / columns - 0.15 * (columns > 1)
    has_numbers, is_slanted = needed <= room, room / len(fitted) >= _SLANTED
    headings = [
        wrapped(title if "%" in title else f"{title} (%)", room, 4) for title in titles.values()
    ]
    below = width_of(fitted_names) * (0.72 if is_slanted else 1)
    figure = new_figure(width, rows * (0.5 + height_of(headings) + below + 0.2 * len(true)))
    grid = figure.subplots(rows, columns, sharey=True, squeeze=False)
    for axes, column, heading in zip(grid.flat, titles, headings, strict=True):
        shares = table.pivot(index="true_strategy", columns="fitted_strategy", values=column)
        shades = _draw_matrix(axes, shares.loc[true, fitted].to_numpy(), has_numbers)
        turn = {"rotation": 45 if is_slanted else 90, "va": "center", "rotation_mode": "anchor"}
        axes.set_xticks(np.arange(len(fitted)) + 0.5, fitted_names, ha="right", **turn)
        axes.set_yticks(np.arange(len(true)) + 0.5, true_names)
        axes.set(xlabel="fitted strategy", ylim=(len(true), 0), title=heading)
        if not has_numbers:
            figure.colorbar(shades, ticks=[0, 100], fraction=0.02, pad=0.01)
    for axes in grid[:, 0]:
        axes.set_ylabel("true strategy")
    return figure


def _draw_matrix(axes: Axes, shares: np.ndarray, has_numbers: bool) -> ScalarMappable:
    percents = 100 * np.nan_to_num(shares)
    shades = axes.pcolormesh(percents, cmap="Blues", vmin=0, vmax=100, edgecolors="white", lw=0.5)
    for (row, column), percent in np.ndenumerate(percents):
        if has_numbers and percent > 0:
            text = axes.text(column + 0.5, row + 0.5, f"{percent:.0f}", ha="center", va="center")
            text.set(color="white" if percent > 55 else "black", in_layout=False)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0, pad=5)
    return shades
