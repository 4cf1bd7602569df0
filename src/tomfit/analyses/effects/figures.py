"""The curve of each outcome along each term."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tomfit.data.trials import UNIT
from tomfit.report.style import SERIES_COLOURS, as_image, jitter, label, panels, wrapped

_CHECKED_COLOUR, _COLOUR = SERIES_COLOURS[:2]
_MOST_DOTS = 1000


@as_image
def effect_figure(
    curves: pd.DataFrame, estimates: pd.DataFrame, covariates: pd.DataFrame
) -> Figure:
    """Draw one question's answer for one side, with a panel for each term and outcome."""
    parts = curves.groupby(["term", "outcome"], sort=False)
    figure, grid = panels(len(parts), 3.1, 2.7, 0.3)
    for axes, ((term, outcome), curve) in zip(grid, parts, strict=True):
        own = estimates[(estimates["outcome"] == outcome) & ~(estimates["guessing"] > 0.5)]
        dots = own.merge(covariates[covariates["term"] == term], on=UNIT)
        dots = dots[:: 1 + len(dots) // _MOST_DOTS]
        draw = _draw_numbers if curve["level"].isna().all() else _draw_levels
        places = draw(axes, curve, dots)
        axes.plot(places, dots["mean"], ".", color="#888888", markersize=4, alpha=0.6, zorder=1)
        is_of_mind = curve["strategy"].isna().all()
        name = "share with theory of mind" if is_of_mind else outcome
        axes.set(xlabel=wrapped(term, 40, 2), ylabel=wrapped(name, 30, 2))
        if is_of_mind:
            axes.set_ylim(-0.03, 1.03)
    if curves["checked_mean"].notna().any():
        handles = grid[0].get_legend_handles_labels()
        figure.legend(*handles, loc="outside upper center", ncols=2, frameon=False)
    return figure


def _versions(curve: pd.DataFrame) -> list[tuple[str, str, str]]:
    """Return the prefix, colour and name of each fit."""
    versions = [("", _COLOUR, "fitted strategies")]
    if curve["checked_mean"].notna().any():
        versions.append(("checked_", _CHECKED_COLOUR, "with the challengers"))
    return versions


def _draw_numbers(axes: Axes, curve: pd.DataFrame, dots: pd.DataFrame) -> np.ndarray:
    for prefix, colour, name in _versions(curve):
        mean, lower, upper = (curve[prefix + part] for part in ("mean", "lower", "upper"))
        axes.plot(curve["value"], mean, "--" if prefix else "-", color=colour, label=name)
        axes.fill_between(curve["value"], lower, upper, color=colour, alpha=0.18, linewidth=0)
    return dots["value"].to_numpy()


def _draw_levels(axes: Axes, curve: pd.DataFrame, dots: pd.DataFrame) -> np.ndarray:
    levels = pd.Index(curve["level"])
    for index, (prefix, colour, name) in enumerate(_versions(curve)):
        places = np.arange(len(levels)) + 0.12 * (index + 1)
        axes.plot(places, curve[f"{prefix}mean"], "s" if prefix else "o", color=colour, label=name)
        axes.vlines(places, curve[f"{prefix}lower"], curve[f"{prefix}upper"], color=colour)
    is_crowded = sum(len(label(level)) + 2 for level in levels) > 36
    axes.set_xticks(range(len(levels)), [*map(label, levels)], rotation=90 if is_crowded else 0)
    axes.set_xlim(-0.6, len(levels) - 0.4)
    return levels.get_indexer(dots["level"]) - 0.3 * jitter(len(dots))
