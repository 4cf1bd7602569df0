"""Figures of single players."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import StepPatch
from matplotlib.ticker import LogLocator, MaxNLocator

from tomfit.data.units import POPULATION
from tomfit.report.colours import SERIES_COLOURS, Palette, colours_of
from tomfit.report.drawing import Drawing
from tomfit.report.labels import height_of, label, population_label, width_of, wrapped
from tomfit.report.phrases import unit_title
from tomfit.report.style import (
    ONE_COLUMN,
    TWO_COLUMNS,
    Panels,
    add_legend,
    jitter,
    name_places,
    new_figure,
)

# In inches: what a subject's name takes along the axis, when it is turned.
_NAME = 0.115
_MOST_PARAMETERS = 12
MOST_ROUNDS = 300
_ROUND_LABELS = ["player", "subject", "condition", "strategy", "block", "step"]
_WORDS = {
    "expects_": "expects the other to play ",
    "confidence_": "confidence in order ",
    "level_belief_": "belief that the other is of level ",
}


def assignment_figure(assignments: pd.DataFrame, palette: Palette) -> Drawing:
    """Show one population as strategies x subjects, the subjects sorted by their likeliest."""
    strategies = assignments["strategy"].unique()
    wide = assignments.pivot(index="subject", columns="strategy", values="probability")[strategies]
    order = wide.index[np.lexsort([-wide.max(axis=1), wide.to_numpy().argmax(axis=1)])]
    rows = assignments.iloc[np.argsort(order.get_indexer(assignments["subject"]), kind="stable")]
    table = rows[[*POPULATION, "subject", "strategy", "probability"]]
    return Drawing(draw_assignments, table, {"colours": colours_of(strategies, palette)})


def draw_assignments(table: pd.DataFrame, colours: Palette) -> Figure:
    strategies, subjects = table["strategy"].unique(), table["subject"].unique()
    wide = table.pivot(index="subject", columns="strategy", values="probability").loc[subjects]
    labels = [label(name, 1.4) for name in strategies]
    margin = width_of(labels) + 0.25
    width = ONE_COLUMN if margin + _NAME * len(subjects) <= ONE_COLUMN else TWO_COLUMNS
    title = wrapped(population_label(table), width - margin, 6)
    figure = new_figure(width, 0.45 + 0.19 * len(strategies) + height_of([title]))
    axes = figure.subplots()
    edges = np.arange(len(subjects) + 1) - 0.5
    for row, name in enumerate(strategies):
        heights = row - 0.9 * wide[name].to_numpy()
        # Axes.stairs would walk the outline in Python to find limits, which are set below.
        bars = StepPatch(heights, edges, baseline=row, color=colours[name], lw=0)
        axes.add_artist(bars).set_rasterized(len(subjects) > 2000)
    axes.hlines(range(len(strategies)), edges[0], edges[-1], "#CCCCCC", lw=0.5)
    axes.set_yticks(np.arange(len(strategies)) - 0.45, labels)
    axes.set(xlim=(edges[0], edges[-1]), ylim=(len(strategies) - 0.95, -1), title=title)
    if margin + _NAME * len(subjects) <= width:
        below = name_places(axes, [label(name, 1.2) for name in subjects], width - margin)
        figure.set_figheight(figure.get_figheight() + below)
        across = "subject"
    else:
        axes.set_xticks([])
        across = f"{len(subjects):,} subjects"
    axes.set_xlabel(wrapped(f"{across} (bar height: probability)", width - margin, 2))
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    return figure


def parameter_figure(best: pd.DataFrame, palette: Palette) -> Drawing:
    """Show a panel for each parameter, with a dot for each player under her best strategy."""
    shown = best[best["parameter"].isin(best["parameter"].value_counts().index[:_MOST_PARAMETERS])]
    table = shown[["player", "subject", "condition", "strategy", "parameter", "mean"]]
    return Drawing(draw_parameters, table, {"colours": colours_of(table["strategy"], palette)})


def draw_parameters(table: pd.DataFrame, colours: Palette) -> Figure:
    by_parameter = table.groupby("parameter", sort=False)
    labels = {name: label(name, 1.4) for name in colours}
    margin = width_of(labels.values())
    panels = Panels(len(by_parameter), most_in_a_row=3 if margin < 0.85 else 2)
    figure, grid = panels.figure(0.65 + 0.19 * by_parameter["strategy"].nunique().max())
    for axes, (name, rows) in zip(grid, by_parameter, strict=True):
        strategies = [*colours_of(rows["strategy"], colours)]
        for place, strategy in enumerate(strategies):
            means = rows.loc[rows["strategy"] == strategy, "mean"]
            offsets = 0.6 * jitter(len(means)) - 0.3
            size = 10 if len(rows) < 300 else 3
            dots = axes.scatter(means, place + offsets, size, colours[strategy], alpha=0.8, lw=0)
            dots.set_rasterized(len(rows) > 2000)
        axes.set_yticks(range(len(strategies)), [labels[strategy] for strategy in strategies])
        axes.set_ylim(len(strategies) - 0.4, -0.6)
        axes.set_xlabel(wrapped(name.replace("_", " "), panels.room - margin, 2))
        if (
            name.endswith(("temperature", "slope"))
            and 0 < 4 * rows["mean"].min() < rows["mean"].max()
        ):
            _logarithmic(axes)
        else:
            axes.xaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
    return figure


def _logarithmic(axes: Axes) -> None:
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_locator(LogLocator(2, numticks=4))
    axes.xaxis.set_major_formatter("{x:.3g}")


def rounds_figure(rounds: pd.DataFrame, palette: Palette) -> Drawing:
    """Show how well one player's moves were predicted, and what she held before each."""
    rounds = rounds[:MOST_ROUNDS].dropna(axis=1, how="all")
    first = [name for name in rounds if name.startswith("expects_")][:1]
    held = [name for name in rounds if name.startswith(("confidence_", "level_belief_"))]
    held = [*rounds.columns.intersection(["belief", "partner_belief"]), *held]
    lines = (held if "belief" in held else first + held)[: len(SERIES_COLOURS)]
    table = rounds.assign(step=np.arange(len(rounds)) + 1, chance=rounds["chance"].mean())
    table = table.reindex(columns=[*_ROUND_LABELS, "probability", "chance", *lines])
    return Drawing(draw_rounds, table, {"colour": palette[rounds["strategy"].iloc[0]]})


def draw_rounds(table: pd.DataFrame, colour: str) -> Figure:
    lines = [*table.columns.drop([*_ROUND_LABELS, "probability", "chance"])]
    who, steps = table.iloc[0], table["step"]
    name = unit_title(who["player"], f"subject {label(who['subject'], 4)}")
    if who["condition"] != "all":
        name += f", condition {label(who['condition'], 4)}"
    title = wrapped(f"{name}, under {who['strategy']}", TWO_COLUMNS - 0.9, 3)
    figure = new_figure(TWO_COLUMNS, 1.55 + 1.15 * bool(lines) + height_of([title]))
    grid = figure.subplots(1 + bool(lines), sharex=True, squeeze=False)[:, 0]
    grid[0].scatter(steps, table["probability"], s=8, color=colour, clip_on=False, in_layout=False)
    grid[0].axhline(who["chance"], color="black", linewidth=0.6, linestyle=":")
    grid[0].set(ylabel="probability of\nthe move played", title=title)
    for column, line_colour in zip(lines, SERIES_COLOURS, strict=False):
        text = label(_in_words(column), 2.5)
        grid[1].plot(steps, table[column], color=line_colour, linewidth=1, label=text)
    if lines:
        grid[1].set_ylabel("held before\nthe move")
        add_legend(figure, *grid[1].get_legend_handles_labels())
    for axes in grid:
        for start in steps[table["block"] != table["block"].shift()][1:]:
            axes.axvline(start - 0.5, color="#BBBBBB", linewidth=0.8)
        axes.set(ylim=(-0.03, 1.03), yticks=[0, 0.5, 1])
    grid[-1].set_xlabel("round, counted through the blocks")
    grid[-1].xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    return figure


def _in_words(column: str) -> str:
    for start, words in _WORDS.items():
        if column.startswith(start):
            return words + column.removeprefix(start)
    return column.replace("_", " ")
