"""Draws from each unit's joint posterior of a strategy's parameters."""

import numpy as np
from numpy.random import Generator

from tomfit.arrays import Floats
from tomfit.inference.evidence.cells import Cells
from tomfit.inference.evidence.closed_form import closed_form_draws, has_closed_form
from tomfit.inference.evidence.grid import Grid, midpoints
from tomfit.inference.evidence.refine import integrate
from tomfit.inference.evidence.sampled import sampled_bands, sampled_draws
from tomfit.inference.evidence.tasks import refined_cells, sampled_blocks
from tomfit.play.histories import Histories
from tomfit.strategies.strategy import Strategy

# In nats. A draw needs less than an integral does.
_TOLERANCE = 0.1


def posterior_draws(
    histories: Histories, strategy: Strategy, count: int, random: Generator
) -> dict[str, Floats]:
    """Return each parameter's values as units x draws."""
    if has_closed_form(strategy):
        return closed_form_draws(histories, strategy, count, random)
    grid = Grid(strategy, with_posteriors=True)
    if strategy.is_sampled:
        blocks = sampled_blocks(histories)
        parts = [sampled_draws(block, grid, _TOLERANCE, count, random) for block in blocks]
    else:
        refined = refined_cells(histories, grid, _TOLERANCE)
        parts = [_from(cells, count, random) for cells in refined]
    return {name: np.concatenate([part[name] for part in parts]) for name in strategy.parameters}


def posterior_bands(histories: Histories, strategy: Strategy, name: str, edges: Floats) -> Floats:
    """Return units x bands: the masses into which edges cut a sampled strategy's parameter."""
    grid, blocks = Grid(strategy, with_posteriors=True), sampled_blocks(histories)
    return np.vstack([sampled_bands(block, grid, _TOLERANCE, name, edges) for block in blocks])


def _from(cells: Cells, count: int, random: Generator) -> dict[str, Floats]:
    grid, integral, units = cells.grid, integrate(cells, cells.leaves), len(cells.histories)
    owned = (cells.unit[integral.leaves] == unit for unit in range(units))
    drawn = np.concatenate(
        [random.choice(integral.leaves[hers], count, p=integral.mass[hers]) for hers in owned]
    )
    learning = _within(cells.centre[drawn], cells.width[drawn], random)
    choice = np.empty((len(drawn), len(grid.choice_axes)))
    for level in np.unique(cells.level[drawn]).tolist():
        shape, distinct = grid.choice_shape(level), np.unique(drawn[cells.level[drawn] == level])
        centres = midpoints(shape)
        for cell, weights in zip(distinct, cells.weights(distinct, level), strict=True):
            places = np.flatnonzero(drawn == cell)
            points = centres[random.choice(len(centres), len(places), p=weights)]
            choice[places] = _within(points, 1 / np.array(shape), random)
    values = grid.values_at(
        list(grid.strategy.parameters),
        grid.learning_axes + grid.choice_axes,
        np.hstack([learning, choice]),
    )
    return {name: column.reshape(units, count) for name, column in values.items()}


def _within(centres: Floats, widths: Floats, random: Generator) -> Floats:
    return centres + widths * random.uniform(-0.5, 0.5, centres.shape)
