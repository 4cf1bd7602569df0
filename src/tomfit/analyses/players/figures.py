"""Figures of single players."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from tomfit.data.units import POPULATION
from tomfit.report.phrases import population_title, unit_title
from tomfit.report.style import SERIES_COLOURS, Palette, as_image, jitter, label, panels, wrapped

_MOST_NAMED = 60
_MOST_PARAMETERS = 12
MOST_ROUNDS = 300


@as_image
def assignment_figure(assignments: pd.DataFrame, palette: Palette) -> Figure:
    """Draw one population as strategies x subjects, the subjects sorted by their likeliest."""
    strategies = assignments["strategy"].unique()
    table = assignments.pivot(index="subject", columns="strategy", values="probability")[strategies]
    table = table.iloc[np.lexsort([-table.max(axis=1), table.to_numpy().argmax(axis=1)])]
    is_named = len(table) <= _MOST_NAMED
    below = 0.06 * max(len(label(name)) for name in table.index) * is_named
    width = min(2.6 + 0.25 * len(table), 9.5)
    figure = Figure(figsize=(max(width, 4), 0.8 + 0.24 * len(strategies) + below))
    axes = figure.subplots()
    edges = np.arange(len(table) + 1) - 0.5
    for row, name in enumerate(strategies):
        heights = row - 0.9 * table[name].to_numpy()
        bars = axes.stairs(heights, edges, baseline=row, fill=True, color=palette[name], lw=0)
        bars.set_rasterized(len(table) > 2000)
    axes.hlines(range(len(strategies)), edges[0], edges[-1], "#CCCCCC", lw=0.5)
    axes.set_yticks(np.arange(len(strategies)) - 0.45, [*map(label, strategies)])
    axes.set(xlim=(edges[0], edges[-1]), ylim=(len(strategies) - 0.95, -1))
    if is_named:
        turn = 90 * (max(map(len, table.index)) > 2)
        axes.set_xticks(range(len(table)), [*map(label, table.index)], rotation=turn, size=7)
    else:
        axes.set(xticks=[], xlabel=f"{len(table):,} subjects")
    axes.set_title(
        wrapped(population_title(*assignments[POPULATION].iloc[0]), 10 * int(width + 2), 3)
    )
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    return figure


@as_image
def parameter_figure(best: pd.DataFrame, palette: Palette) -> Figure:
    """Draw a panel for each parameter, with a dot for each player under her best strategy."""
    shown = best[best["parameter"].isin(best["parameter"].value_counts().index[:_MOST_PARAMETERS])]
    by_parameter = shown.groupby("parameter", sort=False)
    height = 0.8 + 0.24 * by_parameter["strategy"].nunique().max()
    figure, grid = panels(len(by_parameter), 3.1, height, 0.2)
    for axes, (name, rows) in zip(grid, by_parameter, strict=True):
        strategies = [known for known in palette if known in set(rows["strategy"])]
        for place, strategy in enumerate(strategies):
            means = rows.loc[rows["strategy"] == strategy, "mean"]
            offsets = 0.6 * jitter(len(means)) - 0.3
            size = 12 if len(rows) < 300 else 4
            dots = axes.scatter(means, place + offsets, size, palette[strategy], alpha=0.8, lw=0)
            dots.set_rasterized(len(rows) > 2000)
        axes.set_yticks(range(len(strategies)), [*map(label, strategies)])
        axes.set(ylim=(len(strategies) - 0.4, -0.6), xlabel=label(name))
        if name.endswith(("temperature", "slope")) and rows["mean"].min() > 0:
            _logarithmic(axes)
    return figure


def _logarithmic(axes: Axes) -> None:
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:.3g}")


@as_image
def rounds_figure(rounds: pd.DataFrame, palette: Palette) -> Figure:
    """Draw how well one player's moves were predicted, and what she held before each."""
    rounds = rounds[:MOST_ROUNDS].dropna(axis=1, how="all").reset_index(drop=True)
    first = [name for name in rounds if name.startswith("expects_")][:1]
    held = [name for name in rounds if name.startswith(("confidence_", "level_belief_"))]
    held = [*rounds.columns.intersection(["belief", "partner_belief"]), *held]
    lines = (held if "belief" in held else first + held)[: len(SERIES_COLOURS)]
    figure = Figure(figsize=(9, 1.9 + 1.4 * bool(lines)))
    grid = figure.subplots(1 + bool(lines), sharex=True, squeeze=False)[:, 0]
    steps, (strategy,) = rounds.index + 1, rounds["strategy"].unique()
    given = rounds.get("probability", np.full(len(rounds), np.nan))
    grid[0].scatter(steps, given, s=10, color=palette[strategy], clip_on=False)
    grid[0].axhline(rounds["chance"].mean(), color="black", linewidth=0.6, linestyle=":")
    grid[0].set_ylabel("probability of\nthe move played")
    who = rounds.iloc[0]
    name = unit_title(who["player"], f"subject {who['subject']}")
    if who["condition"] != "all":
        name += f", condition {who['condition']}"
    grid[0].set_title(wrapped(f"{name}, under {strategy}", 110, 2))
    for column, colour in zip(lines, SERIES_COLOURS, strict=False):
        text = label(column.replace("_", " "))
        grid[1].plot(steps, rounds[column], color=colour, linewidth=1.1, label=text)
    if lines:
        grid[1].set_ylabel("held before\nthe move")
        grid[1].legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    for axes in grid:
        for start in steps[rounds["block"] != rounds["block"].shift()][1:]:
            axes.axvline(start - 0.5, color="#BBBBBB", linewidth=0.8)
        axes.set_ylim(-0.03, 1.03)
    grid[-1].set_xlabel("round, counted through the blocks")
    grid[-1].xaxis.set_major_locator(MaxNLocator(integer=True))
    return figure
