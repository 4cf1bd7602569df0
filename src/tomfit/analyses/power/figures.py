"""The planner's curves."""

from collections.abc import Sequence
from itertools import cycle, product
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from tomfit.report.colours import SERIES_COLOURS
from tomfit.report.drawing import Drawing
from tomfit.report.labels import SMALL, height_of, label, width_of, wrapped
from tomfit.report.style import AXIS, Panels, add_legend


def power_figure(power: pd.DataFrame, target: float) -> Drawing:
    """Show one question's curves, with a panel for each opponent."""
    names = [
        design.removeprefix("plan, ").replace(f" against {opponent}", "")
        for design, opponent in zip(power["design"], power["opponent"], strict=True)
    ]
    columns = ["opponent", "design", "subjects", "power", "power_lower", "power_upper"]
    table = power.assign(design=names)[[*columns, "false_alarm"]].assign(target_power=target)
    return Drawing(draw_power, table)


def draw_power(table: pd.DataFrame) -> Figure:
    opponents = table.groupby("opponent", sort=False)
    panels = Panels(len(opponents), AXIS + 0.1)
    titles = [wrapped(f"against {label(name, 3)}", panels.room, 4) for name, _ in opponents]
    figure, grid = panels.figure(1.9 + height_of(titles), sharey=True)
    # Markers tell designs apart once the colours run out.
    looks = zip(table["design"].unique(), cycle(product("os^Dv", SERIES_COLOURS)), strict=False)
    styles: dict[str, Any] = {
        name: {"marker": marker, "color": colour} for name, (marker, colour) in looks
    }
    marks: Any = {"markersize": 3.5, "linewidth": 1.1, "clip_on": False, "in_layout": False}
    for axes, (_, rows), title in zip(grid, opponents, titles, strict=True):
        for design, line in rows.sort_values("subjects").groupby("design", sort=False):
            colour, sizes = styles[design]["color"], line["subjects"]
            axes.plot(sizes, line["power"], **styles[design], **marks)
            axes.fill_between(
                sizes, line["power_lower"], line["power_upper"], color=colour, alpha=0.15, lw=0
            )
            axes.plot(sizes, line["false_alarm"], "x--", color=colour, **marks)
        axes.axhline(rows["target_power"].iloc[0], color="black", linewidth=0.6, linestyle=":")
        axes.set(xscale="log", ylim=(0, 1), xlabel="number of subjects", title=title)
        sizes = sorted(rows["subjects"].unique())
        axes.set_xticks(sizes, _spaced(sizes, panels.room))
        axes.minorticks_off()
    for axes in grid[:: panels.columns]:
        axes.set_ylabel("power (solid)\nfalse alarms (dashed)")
    keys = [Line2D([], [], **style, **marks) for style in styles.values()]
    names = [wrapped(name, figure.get_figwidth() - 0.6, 3, SMALL) for name in styles]
    add_legend(figure, keys, names)
    return figure


def _spaced(sizes: Sequence[int], room: float) -> list[str]:
    """Name the sizes along a logarithmic axis, but none that would touch the one before."""
    places = np.log(sizes) * 0.85 * room / (np.log(sizes[-1] / sizes[0]) or 1)
    names, last = [], -np.inf
    for size, place in zip(sizes, places, strict=True):
        has_room = place - last > width_of([str(size)]) + 0.03
        names.append(str(size) if has_room else "")
        last = place if has_room else last
    return names
