"""The curve of each outcome along each term."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from tomfit.data.trials import UNIT
from tomfit.report.colours import SERIES_COLOURS
from tomfit.report.drawing import Drawing
from tomfit.report.labels import label, wrapped
from tomfit.report.style import AXIS, Panels, add_legend, jitter, name_places

_MOST_DOTS = 1000
_FITTED, _CHECKED, _PLAYER = "fitted strategies", "with the challengers", "one player"
_COLOURS = {_FITTED: SERIES_COLOURS[1], _CHECKED: SERIES_COLOURS[0]}
_ESTIMATE = ["mean", "lower", "upper"]


def effect_figure(
    curves: pd.DataFrame, estimates: pd.DataFrame, covariates: pd.DataFrame
) -> Drawing:
    """Show one question's answer for one side, with a panel for each term and outcome."""
    parts = []
    for (term, outcome), curve in curves.groupby(["term", "outcome"], sort=False):
        parts.append(curve.assign(estimate=_FITTED))
        if curve["checked_mean"].notna().any():
            checked = {name: curve[f"checked_{name}"] for name in _ESTIMATE}
            parts.append(curve.assign(estimate=_CHECKED, **checked))
        own = estimates[(estimates["outcome"] == outcome) & ~(estimates["guessing"] > 0.5)]
        dots = own.merge(covariates[covariates["term"] == term], on=UNIT)
        dots = dots[:: 1 + len(dots) // _MOST_DOTS].drop(columns=["lower", "upper"])
        parts.append(dots.assign(estimate=_PLAYER))
    columns = ["outcome", "term", "estimate", *UNIT, "level", "value", *_ESTIMATE]
    is_of_mind = bool(curves["strategy"].isna().all())
    return Drawing(draw_effects, pd.concat(parts)[columns], {"is_of_mind": is_of_mind})


def draw_effects(table: pd.DataFrame, is_of_mind: bool) -> Figure:
    parts = table.groupby(["term", "outcome"], sort=False)
    most_levels = parts["level"].nunique().max()
    panels = Panels(len(parts), most_in_a_row=3 if most_levels <= 10 else 1)
    figure, grid = panels.figure(2.1)
    room, below = panels.room - AXIS + 0.15, 0.0
    for axes, ((term, outcome), rows) in zip(grid, parts, strict=True):
        dots, curves = rows[rows["estimate"] == _PLAYER], rows[rows["estimate"] != _PLAYER]
        if curves["level"].isna().all():
            places = dots["value"]
            _draw_numbers(axes, curves)
        else:
            levels = pd.Index(curves["level"].unique())
            places = levels.get_indexer(dots["level"]) - 0.3 * jitter(len(dots))
            _draw_levels(axes, curves, len(levels))
            below = max(below, name_places(axes, [label(level, 1.2) for level in levels], room))
        axes.plot(places, dots["mean"], ".", color="#888888", markersize=3.5, alpha=0.6, zorder=1)
        name = "share with theory of mind" if is_of_mind else outcome.replace("_", " ")
        axes.set(xlabel=wrapped(term, room, 3), ylabel=wrapped(name, 1.6, 2))
        if is_of_mind:
            axes.set_ylim(-0.03, 1.03)
    figure.set_figheight(figure.get_figheight() + panels.rows * below)
    if (table["estimate"] == _CHECKED).any():
        add_legend(figure, *grid[0].get_legend_handles_labels())
    return figure


def _draw_numbers(axes: Axes, curves: pd.DataFrame) -> None:
    for name, curve in curves.groupby("estimate", sort=False):
        colour, values = _COLOURS[name], curve["value"]
        axes.plot(values, curve["mean"], "-" if name == _FITTED else "--", color=colour, label=name)
        axes.fill_between(values, curve["lower"], curve["upper"], color=colour, alpha=0.18, lw=0)
    axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))


def _draw_levels(axes: Axes, curves: pd.DataFrame, levels: int) -> None:
    for index, (name, curve) in enumerate(curves.groupby("estimate", sort=False)):
        places, colour = np.arange(levels) + 0.12 * (index + 1), _COLOURS[name]
        marker = "o" if name == _FITTED else "s"
        axes.plot(places, curve["mean"], marker, color=colour, label=name, markersize=4.5)
        axes.vlines(places, curve["lower"], curve["upper"], color=colour)
    axes.set_xlim(-0.6, levels - 0.4)
