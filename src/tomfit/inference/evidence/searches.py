"""Run a search of the learning parameters for each unit, and replay all their points together.

A search is a generator: it yields the points that it wants next, and is sent the likelihood there.
It sees nothing of the other units, yet shares with them Python's cost of a replay.
"""

import math
from collections.abc import Generator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np
from scipy.special import ndtr

from tomfit.arrays import Floats, Integers
from tomfit.inference.evidence.grid import EDGE, Grid, Rows
from tomfit.play.histories import Histories, starts_of
from tomfit.strategies.priors import grid_log_weight, grid_stretch

# One replay takes so many points, or points x choice points. The first units are served first, so
# these also bound how many searches hold their points in memory at a time.
_MOST_POINTS = 2**15
_MOST_CELLS = 2**20


class Request(NamedTuple):
    # Learning axes x points: the probits of the priors' quantiles.
    points: Floats
    # Of the grid of choice parameters.
    level: int


Result = TypeVar("Result")
Search = Generator[Request, Rows, Result]


def run_searches(
    histories: Histories, grid: Grid, searches: Sequence[Search[Result]]
) -> list[Result]:
    """Return the result of each unit's search."""
    waiting = {unit: next(search) for unit, search in enumerate(searches)}
    results: dict[int, Result] = {}
    while waiting:
        level = min(request.level for request in waiting.values())
        room = min(_MOST_POINTS, _MOST_CELLS / math.prod(grid.choice_shape(level)))
        asked = _batch(waiting, level, room)
        counts = np.array([points.shape[1] for points in asked.values()])
        units, starts = np.repeat([*asked], counts), starts_of(counts)
        rows = _likelihood_at(histories, grid, units, np.hstack([*asked.values()]), level)
        for unit, part in zip(asked, map(slice, starts[:-1], starts[1:]), strict=True):
            hers = Rows(
                rows.log_mean[part], rows.log_max[part], rows.error[part], rows.weights[part]
            )
            try:
                waiting[unit] = searches[unit].send(hers)
            except StopIteration as finished:
                results[unit] = finished.value
                del waiting[unit]
    return [results[unit] for unit in range(len(searches))]


def _batch(waiting: dict[int, Request], level: int, room: float) -> dict[int, Floats]:
    """Return the points of the first units that wait at this level, until there is no room."""
    asked = {}
    for unit, request in waiting.items():
        if request.level == level and room > 0:
            asked[unit] = request.points
            room -= request.points.shape[1]
    return asked


def _likelihood_at(
    histories: Histories, grid: Grid, units: Integers, points: Floats, level: int
) -> Rows:
    """Replay `units[i]` at the i-th point. The learning parameters' prior is left out."""
    centres = grid_coordinates(grid, points)
    rows = grid.evaluate(histories, units, centres, level)
    log_weights = sum(
        grid_log_weight(grid.strategy.parameters[name].prior, shares)
        for name, shares in zip(grid.learning_axes, centres.T, strict=True)
    )
    return replace(rows, log_mean=rows.log_mean - log_weights)


def grid_coordinates(grid: Grid, points: Floats) -> Floats:
    """Return points x learning axes, as the grid takes them."""
    stretches = [grid_stretch(grid.strategy.parameters[name].prior) for name in grid.learning_axes]
    return ndtr(points.T / stretches).clip(EDGE, 1 - EDGE)
