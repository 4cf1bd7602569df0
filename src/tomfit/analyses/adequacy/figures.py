"""Figures of behaviour."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from tomfit.data.units import POPULATION
from tomfit.report.drawing import Drawing
from tomfit.report.labels import height_of, population_label, wrapped
from tomfit.report.style import TWO_COLUMNS, Panels

_BAND, _OUTSIDE = "#9CC3E4", "#CC3311"


def behaviour_figure(behaviour: pd.DataFrame, learning_carries_over: bool) -> Drawing:
    """Show one population's payoffs, staying and weights, on the bands of their replicates."""
    columns = [*POPULATION, "subjects", "measure", "first", "last", "observed", "lower", "upper"]
    options = {"learning_carries_over": learning_carries_over}
    return Drawing(draw_behaviour, behaviour[columns], options)


def draw_behaviour(table: pd.DataFrame, learning_carries_over: bool) -> Figure:
    who = population_label(table, 4)
    title = wrapped(f"{who} (n\xa0=\xa0{table['subjects'].iloc[0]:,})", TWO_COLUMNS - 0.4, 3)
    figure, (payoffs, staying, weights) = Panels(3).figure(1.9 + height_of([title]))
    figure.suptitle(title)

    rows = table[table["measure"] == "payoff"]
    _draw(payoffs, rows, (rows["first"] + rows["last"]) / 2, rows["last"] - rows["first"] + 1)
    place = "round, through the blocks" if learning_carries_over else "round of the block"
    payoffs.set(xlabel=place, ylabel="mean payoff")
    payoffs.xaxis.set_major_locator(MaxNLocator(4, integer=True))

    rows = table[table["measure"].str.startswith("stay_after_")]
    _draw(staying, rows, np.arange(len(rows)), 0.6)
    staying.set_xticks(range(len(rows)), rows["measure"].str.removeprefix("stay_after_"))
    staying.set(xlabel="outcome of the last round", ylabel="share of moves repeated")

    rows = table[table["measure"].str.endswith("_move")]
    is_other = (rows["measure"] == "other_move").to_numpy()
    places = np.arange(len(rows)) + is_other
    _draw(weights, rows, places, 0.6)
    weights.set_xticks(places, rows["first"])
    weights.axhline(0, color="black", linewidth=0.6, linestyle=":")
    weights.set_xlabel("rounds ago: own move (left),\nthe other's move (right)")
    weights.set_ylabel("weight (log-odds)")
    return figure


def _draw(axes: Axes, rows: pd.DataFrame, places: np.ndarray, widths: float | np.ndarray) -> None:
    axes.use_sticky_edges = False
    axes.locator_params("y", nbins=4)
    heights = rows["upper"] - rows["lower"]
    axes.bar(places, heights, widths, rows["lower"], color=_BAND, edgecolor=_BAND, linewidth=0.8)
    is_inside = rows["observed"].between(rows["lower"] - 1e-9, rows["upper"] + 1e-9)
    for chosen, colour, marker in ((is_inside, "black", "o"), (~is_inside, _OUTSIDE, "D")):
        heights = rows["observed"][chosen]
        axes.scatter(np.asarray(places)[chosen], heights, 10, colour, marker=marker, lw=0, zorder=3)
