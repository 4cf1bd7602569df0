"""Evidence for a strategy with choice parameters only, on a grid that closes in on each posterior.

Such a likelihood is smooth and has one peak, which may fill a millionth of the prior. An even grid
that resolved it would be too large in three dimensions.
"""

import math
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.inference.evidence.grid import EDGE, Grid
from tomfit.inference.evidence.posterior import subdivided, summarise
from tomfit.inference.evidence.result import Evidence, concatenate
from tomfit.inference.evidence.row_kernel import midpoint_errors
from tomfit.play.histories import Histories
from tomfit.play.replay import values_by_round
from tomfit.strategies.priors import grid_log_weight, grid_prior

# A cell is left behind when even its highest corner lies this many nats under the peak.
_DEPTH = 10.0
_MOST_ZOOMS = 20
_GROWTH = 1.4
_MOST_POINTS = 3_000_000
_CLIMBS = 10


@dataclass
class _Surface:
    """One unit's log-likelihood, in the grid's coordinates."""

    grid: Grid
    values: Floats
    actions: Integers
    best: float = -np.inf
    summit: list[float] = field(default_factory=list)

    def at(self, axes: list[Floats]) -> Floats:
        """Evaluate it on the product of these coordinates, and note the highest point."""
        strategy, shape = self.grid.strategy, tuple(map(len, axes))
        free = dict(zip(self.grid.choice_axes, np.ix_(*axes), strict=True))
        points = {
            name: np.broadcast_to(
                grid_prior(parameter.prior).quantile(free.get(name, np.zeros(()))), shape
            ).flatten()
            for name, parameter in strategy.parameters.items()
        }
        score = strategy.choice.score(points, 1)
        score.add(self.values, self.actions)
        table = score.total().reshape(shape)
        if table.max() > self.best:
            place = np.unravel_index(table.argmax(), shape)
            self.best = float(table.max())
            self.summit = [axis[index] for axis, index in zip(axes, place, strict=True)]
        return table

    def log_masses(self, edges: list[Floats]) -> Floats:
        """Return each cell's log of likelihood times prior mass."""
        centres = [(axis[1:] + axis[:-1]) / 2 for axis in edges]
        weights = [
            grid_log_weight(self.grid.strategy.parameters[name].prior, centre)
            + np.log(np.diff(axis))
            for name, centre, axis in zip(self.grid.choice_axes, centres, edges, strict=True)
        ]
        return self.at(centres) + sum(np.ix_(*weights))

    def climb(self, steps: list[float]) -> None:
        """Search around the highest point, which the prior may have kept out of the last box."""
        if not steps:
            return
        reach, offsets = np.array(steps), np.linspace(-1, 1, 5)
        for _ in range(_CLIMBS):
            before = np.array(self.summit)
            self.at(list((before[:, None] + reach[:, None] * offsets).clip(EDGE, 1 - EDGE)))
            reach = np.where(np.abs(self.summit - before) > 0.9 * reach, 2 * reach, reach / 2)


def zoomed_evidence(histories: Histories, grid: Grid, tolerance: float | None) -> Evidence:
    values = values_by_round(histories, grid.strategy)[:, :, None]
    actions, starts = histories.actions[:, None], histories.block_starts[histories.unit_starts]
    return concatenate(
        [
            _unit_evidence(_Surface(grid, values[first:stop], actions[first:stop]), tolerance)
            for first, stop in pairwise(starts)
        ]
    )


def _unit_evidence(surface: _Surface, tolerance: float | None) -> Evidence:
    edges = [np.linspace(0, 1, points + 1) for points in surface.grid.choice_shape(0)]
    masses, outside = surface.log_masses(edges), -np.inf
    error = _smoothness_error(masses)
    if tolerance is not None and edges:
        for _ in range(_MOST_ZOOMS):
            box = _box_around_peak(masses)
            if masses[box].size > masses.size / 2:
                break
            masses[box] = -np.inf
            outside = np.logaddexp(outside, _log_sum(masses))
            edges = _cut(edges, box, masses.shape)
            masses = surface.log_masses(edges)
        # Two grids can agree by chance where both miss a thin ridge, so it takes three.
        error = change = np.inf
        while error > tolerance and (error == np.inf or masses.size < _MOST_POINTS):
            shape = [math.ceil(points * _GROWTH) for points in masses.shape]
            edges = _cut(edges, tuple(map(slice, masses.shape)), shape)
            coarser, masses = _log_sum(masses), surface.log_masses(edges)
            earlier, change = change, abs(_log_sum(masses) - coarser)
            error = max(2 * change, earlier / 2) + _smoothness_error(masses)
        surface.climb([axis[1] - axis[0] for axis in edges])
    return Evidence(
        np.array([np.logaddexp(outside, _log_sum(masses))]),
        np.array([error]),
        np.array([surface.best]),
        np.array([len(edges)]),
        _posteriors(surface.grid, edges, masses) if surface.grid.with_posteriors else {},
    )


def _box_around_peak(masses: Floats) -> tuple[slice, ...]:
    # A concave surface rises within a cell by no more than half its steps to the neighbours.
    highest = masses.copy()
    for axis in range(masses.ndim):
        steps = np.moveaxis(np.abs(np.diff(masses, axis=axis)), axis, 0)
        larger = np.concatenate([steps[:1], np.maximum(steps[1:], steps[:-1]), steps[-1:]])
        highest += np.moveaxis(larger, 0, axis) / 2
    found = np.nonzero(highest >= masses.max() - _DEPTH)
    return tuple(slice(indices.min(), indices.max() + 1) for indices in found)


def _cut(
    edges: list[Floats], box: tuple[slice, ...], shape: tuple[int, ...] | list[int]
) -> list[Floats]:
    return [
        np.linspace(axis[part.start or 0], axis[part.stop], points + 1)
        for axis, part, points in zip(edges, box, shape, strict=True)
    ]


def _log_sum(masses: Floats) -> float:
    return float(masses.max() + np.log(np.exp(masses - masses.max()).sum()))


def _margins(masses: Floats) -> list[Floats]:
    weights, axes = np.exp(masses - masses.max()), range(masses.ndim)
    margins = [weights.sum(axis=tuple(set(axes) - {axis})) for axis in axes]
    return [margin[None] / margin.sum() for margin in margins]


def _smoothness_error(masses: Floats) -> float:
    return math.log1p(
        sum(midpoint_errors(np.log(margin + 1e-300))[0] for margin in _margins(masses))
    )


def _posteriors(grid: Grid, edges: list[Floats], masses: Floats) -> dict[str, Floats]:
    free = dict(zip(grid.choice_axes, zip(edges, _margins(masses), strict=True), strict=True))
    summaries = {}
    for name, parameter in grid.strategy.parameters.items():
        ends, margin = free.get(name, (np.arange(2.0), np.full((1, 2), 0.5)))
        centres, (fine,) = subdivided(margin)
        span, unit = ends[-1] - ends[0], np.zeros(len(fine), dtype=np.int64)
        slabs = unit, ends[0] + span * centres, np.full(len(fine), span / len(fine)), fine
        summaries[name] = summarise(slabs, grid_prior(parameter.prior), 1)
    return summaries
