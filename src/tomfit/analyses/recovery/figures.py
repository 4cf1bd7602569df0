"""Matrices of generators and fitted strategies."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tomfit.report.style import as_image, label


@as_image
def matrix_figure(table: pd.DataFrame, titles: dict[str, str]) -> Figure:
    """Draw generators x fitted strategies, with a panel for each titled column."""
    generators, fitted = table["generator"].unique(), table["fitted"].unique()
    # Many strategies would shrink two panels side by side until no number could be read.
    rows, columns = (1, len(titles)) if len(fitted) <= 10 else (len(titles), 1)
    margin = 0.8 + 0.05 * min(max(map(len, fitted)), 30)
    size = 2.2 + columns * (0.6 + 0.38 * len(fitted)), rows * (margin + 0.33 * len(generators))
    figure = Figure(figsize=size)
    grid = figure.subplots(rows, columns, sharey=True, squeeze=False).ravel()
    for axes, (column, title) in zip(grid, titles.items(), strict=True):
        shares = table.pivot(index="generator", columns="fitted", values=column)
        _draw_matrix(axes, shares.loc[generators, fitted])
        axes.set_title(title)
    grid[0].set_ylabel("true strategy")
    return figure


def _draw_matrix(axes: Axes, shares: pd.DataFrame) -> None:
    axes.pcolormesh(shares.fillna(0).to_numpy(), cmap="Blues", vmin=0, vmax=1, edgecolors="white")
    for (row, column), share in np.ndenumerate(shares.to_numpy()):
        if share > 0:
            text = axes.text(column + 0.5, row + 0.5, f"{share:.0%}", ha="center", va="center")
            text.set(color="white" if share > 0.55 else "black", size=8, in_layout=False)
    axes.set_xticks(
        np.arange(shares.shape[1]) + 0.5, [*map(label, shares.columns)], rotation=40, ha="right"
    )
    axes.set_yticks(np.arange(len(shares)) + 0.5, [*map(label, shares.index)])
    axes.set(xlabel="fitted strategy", ylim=(len(shares), 0))
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
