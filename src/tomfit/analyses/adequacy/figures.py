"""Figures of behaviour."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from tomfit.data.units import POPULATION
from tomfit.report.phrases import population_title
from tomfit.report.style import as_image, panels, wrapped

_BAND, _OUTSIDE = "#9CC3E4", "#CC3311"


@as_image
def behaviour_figure(behaviour: pd.DataFrame, learning_carries_over: bool) -> Figure:
    """Draw one population's payoffs, staying and weights, on the bands of their replicates."""
    figure, (payoffs, staying, weights) = panels(3, 2.9, 2.3, 0.3)
    title = population_title(*behaviour[POPULATION].iloc[0])
    figure.suptitle(wrapped(f"{title} (n\xa0=\xa0{behaviour['subjects'].iloc[0]})", 120, 2), size=9)

    rows = behaviour[behaviour["measure"] == "payoff"]
    _draw(payoffs, rows, (rows["first"] + rows["last"]) / 2, rows["last"] - rows["first"] + 1)
    place = "round, through the blocks" if learning_carries_over else "round of the block"
    payoffs.set(xlabel=place, ylabel="mean payoff")
    payoffs.xaxis.set_major_locator(MaxNLocator(5, integer=True))

    rows = behaviour[behaviour["measure"].str.startswith("stay_after_")]
    _draw(staying, rows, np.arange(len(rows)), 0.6)
    staying.set_xticks(range(len(rows)), rows["measure"].str.removeprefix("stay_after_"))
    staying.set(xlabel="last round", ylabel="share who stay")

    rows = behaviour[behaviour["measure"].str.endswith("_move")]
    is_other = (rows["measure"] == "other_move").to_numpy()
    places = np.arange(len(rows)) + is_other
    _draw(weights, rows, places, 0.6)
    weights.set_xticks(places, rows["first"])
    weights.axhline(0, color="black", linewidth=0.6, linestyle=":")
    weights.set(xlabel="rounds ago: her own (left), the other's", ylabel="weight (log-odds)")
    return figure


def _draw(axes: Axes, rows: pd.DataFrame, places: np.ndarray, widths: float | np.ndarray) -> None:
    axes.use_sticky_edges = False
    heights = rows["upper"] - rows["lower"]
    axes.bar(places, heights, widths, rows["lower"], color=_BAND, edgecolor=_BAND, linewidth=0.8)
    is_inside = rows["observed"].between(rows["lower"] - 1e-9, rows["upper"] + 1e-9)
    for chosen, colour, marker in ((is_inside, "black", "o"), (~is_inside, _OUTSIDE, "D")):
        heights = rows["observed"][chosen]
        axes.scatter(np.asarray(places)[chosen], heights, 13, colour, marker=marker, lw=0, zorder=3)
