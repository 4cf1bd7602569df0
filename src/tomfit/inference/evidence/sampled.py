"""The fit of a strategy that has too many learning parameters for a grid.

Only those are sampled. Each point's replay serves a row of the choice parameters, as on the grid.
All units get the same random numbers, so a unit's result depends on her own rounds alone.
"""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from tomfit.arrays import Floats
from tomfit.inference.evidence.climb import climb
from tomfit.inference.evidence.grid import Grid, midpoints
from tomfit.inference.evidence.importance import Estimate, importance_sampling
from tomfit.inference.evidence.posterior import Slabs, subdivided, summarise
from tomfit.inference.evidence.result import Evidence, concatenate
from tomfit.inference.evidence.searches import Request, Search, grid_coordinates, run_searches
from tomfit.inference.intervals import TAILS
from tomfit.play.histories import Histories
from tomfit.strategies.priors import grid_prior


def sampled_evidence(histories: Histories, grid: Grid, tolerance: float) -> Evidence:
    fits = [_fit(grid, tolerance) for _ in range(len(histories))]
    return concatenate(run_searches(histories, grid, fits))


def sampled_draws(
    histories: Histories, grid: Grid, tolerance: float, count: int, random: Generator
) -> dict[str, Floats]:
    """Return each parameter's values as units x draws."""
    searches = [_draw(grid, tolerance, count, own) for own in random.spawn(len(histories))]
    drawn = run_searches(histories, grid, searches)
    return {name: np.array([hers[name] for hers in drawn]) for name in grid.strategy.parameters}


def sampled_bands(
    histories: Histories, grid: Grid, tolerance: float, name: str, edges: Floats
) -> Floats:
    """Return units x bands: the posterior mass of one parameter below, between and above edges."""

    def bands() -> Search[Floats]:
        estimate, _ = yield from importance_sampling(len(grid.learning_axes), tolerance)
        if name in grid.choice_axes:
            _, shares, _, masses = _choice_slabs(grid, estimate, name)
        else:
            shares = grid_coordinates(grid, estimate.points)[:, grid.learning_axes.index(name)]
            masses = estimate.masses
        values = grid.values_at([name], [name], shares[:, None])[name]
        return np.bincount(np.searchsorted(edges, values), masses, len(edges) + 1).astype(float)

    return np.array(run_searches(histories, grid, [bands() for _ in range(len(histories))]))


def _fit(grid: Grid, tolerance: float) -> Search[Evidence]:
    # In two steps, so that her points are out of memory while she waits to climb with the others.
    evidence, ascent = yield from _integral(grid, tolerance)
    return replace(evidence, max_log_likelihood=np.array([(yield from ascent)]))


def _integral(grid: Grid, tolerance: float) -> Search[tuple[Evidence, Search[float]]]:
    estimate, stages = yield from importance_sampling(len(grid.learning_axes), tolerance)
    means = np.concatenate([stage.log_mean for stage in stages])
    heights = np.concatenate([stage.log_max for stage in stages])
    evidence = Evidence(
        # A mean lies between the extremes, so a flat likelihood has no error of sampling.
        np.clip([estimate.log_evidence], means.min(), means.max()),
        np.array([estimate.error]),
        heights.max(keepdims=True),
        np.array([len(grid.learning_axes) + len(grid.choice_axes)]),
        _posteriors(grid, estimate) if grid.with_posteriors else {},
    )
    return evidence, climb(np.hstack([stage.points for stage in stages]), heights, stages[-1].level)


def _posteriors(grid: Grid, estimate: Estimate) -> dict[str, Floats]:
    names = [name for name in grid.strategy.parameters if name not in grid.choice_axes]
    values = grid.values_at(names, grid.learning_axes, grid_coordinates(grid, estimate.points))
    found = {name: _summary(column, estimate.masses) for name, column in values.items()}
    for name in grid.choice_axes:
        prior = grid_prior(grid.strategy.parameters[name].prior)
        found[name] = summarise(_choice_slabs(grid, estimate, name), prior, 1)
    return {name: found[name] for name in grid.strategy.parameters}


def _summary(values: Floats, masses: Floats) -> Floats:
    limits = np.quantile(values, TAILS, weights=masses, method="inverted_cdf")
    # The clip keeps rounding from moving a fixed value.
    return np.array([[(masses * values).sum().clip(values.min(), values.max()), *limits]])


def _choice_slabs(grid: Grid, estimate: Estimate, name: str) -> Slabs:
    axis, parts = grid.choice_axes.index(name), []
    for stage, mass in zip(estimate.stages, estimate.stage_masses, strict=True):
        shape = grid.choice_shape(stage.level)
        joint = np.moveaxis(stage.choice_posterior.reshape(shape), axis, 0)
        centres, fine = subdivided(joint.reshape(1, shape[axis], -1).sum(axis=2))
        parts.append((centres, np.full(len(centres), 1 / len(centres)), mass * fine[0]))
    centres, widths, masses = map(np.concatenate, zip(*parts, strict=True))
    return np.zeros(len(centres), dtype=np.int64), centres, widths, masses


def _draw(grid: Grid, tolerance: float, count: int, random: Generator) -> Search[dict[str, Floats]]:
    estimate, stages = yield from importance_sampling(len(grid.learning_axes), tolerance)
    points = random.choice(estimate.points, count, p=estimate.masses, axis=1)
    level = stages[-1].level + 1
    rows = yield Request(points, level)
    shape = grid.choice_shape(level)
    cells = (rows.weights.cumsum(axis=1)[:, :-1] < random.random((count, 1))).sum(axis=1)
    choice = midpoints(shape)[cells] + random.uniform(-0.5, 0.5, (count, len(shape))) / shape
    return grid.values_at(
        list(grid.strategy.parameters),
        grid.learning_axes + grid.choice_axes,
        np.hstack([grid_coordinates(grid, points), choice]),
    )
