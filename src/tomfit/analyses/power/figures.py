"""The planner's curves."""

import pandas as pd
from matplotlib.figure import Figure

from tomfit.report.style import SERIES_COLOURS, as_image, panels, wrapped


@as_image
def power_figure(power: pd.DataFrame, target: float) -> Figure:
    """Draw one question's curves, with a panel for each opponent."""
    opponents = power.groupby("opponent", sort=False)
    figure, grid = panels(len(opponents), 2.5, 2.5, 2.2, sharey=True)
    for axes, (opponent, table) in zip(grid, opponents, strict=True):
        for index, (design, line) in enumerate(
            table.sort_values("subjects").groupby("design", sort=False)
        ):
            colour, sizes = SERIES_COLOURS[index % len(SERIES_COLOURS)], line["subjects"]
            name = design.removeprefix("plan, ").replace(f" against {opponent}", "")
            axes.plot(
                sizes, line["power"], "o-", color=colour, label=name, markersize=4, clip_on=False
            )
            axes.fill_between(
                sizes, line["power_lower"], line["power_upper"], color=colour, alpha=0.15, lw=0
            )
            axes.plot(sizes, line["false_alarm"], "x--", color=colour, markersize=4, clip_on=False)
        axes.axhline(target, color="black", linewidth=0.6, linestyle=":")
        axes.set(
            xscale="log",
            ylim=(0, 1),
            xlabel="subjects",
            title=wrapped(f"against {opponent}", 36, 3),
        )
        axes.set_xticks(table["subjects"].unique(), table["subjects"].unique())
        axes.minorticks_off()
    for axes in grid[::3]:
        axes.set_ylabel("power (solid)\nfalse alarms (dashed)")
    figure.legend(*grid[0].get_legend_handles_labels(), loc="outside right center", frameon=False)
    return figure
