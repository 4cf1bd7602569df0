"""A fit cut into independent tasks: blocks of units x blocks of the grid, and their merges."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from tomfit.inference.evidence.cells import Cells
from tomfit.inference.evidence.closed_form import closed_form_evidence, has_closed_form
from tomfit.inference.evidence.grid import ROUNDS_OF_OVERHEAD, Grid, Rows, midpoints
from tomfit.inference.evidence.lookup import lookup_evidence
from tomfit.inference.evidence.posterior import posteriors
from tomfit.inference.evidence.refine import integrate, refine
from tomfit.inference.evidence.result import Evidence
from tomfit.inference.evidence.sampled import sampled_evidence
from tomfit.inference.evidence.zoom import zoomed_evidence
from tomfit.play.histories import Histories
from tomfit.strategies.strategy import Strategy

GRID_BLOCK_CELLS = 1024
# In likelihood terms, one for each round and grid point. A task then takes some 50 ms.
_TASK_TERMS = 120_000_000
_LONGEST_ROW = 96


@dataclass(frozen=True)
class BlockFit:
    """The fit of a block of units. `finish` takes the results of `grid_blocks`, in their order."""

    grid_blocks: list[Callable[[], Rows]]
    finish: Callable[..., Evidence]


def block_fits(
    histories: Histories, strategy: Strategy, tolerance: float | None, with_posteriors: bool
) -> list[BlockFit]:
    if has_closed_form(strategy):
        return [
            BlockFit([], partial(closed_form_evidence, block, strategy, with_posteriors))
            for block in _unit_blocks(histories, terms_a_round=200)
        ]
    if strategy.lookup:
        options = max(len(seat.actions) for seat in histories.seats)
        return [
            BlockFit([], partial(lookup_evidence, block, strategy, with_posteriors))
            for block in _unit_blocks(histories, terms_a_round=2000 * options)
        ]
    grid = Grid(strategy, with_posteriors, tolerance)
    if strategy.replays_once:
        return [
            BlockFit([], partial(zoomed_evidence, block, grid, tolerance))
            for block in _unit_blocks(histories, terms_a_round=10_000)
        ]
    if strategy.is_sampled and tolerance is not None:
        return [
            BlockFit([], partial(sampled_evidence, block, grid, tolerance))
            for block in sampled_blocks(histories)
        ]
    return [
        BlockFit(parts, partial(_integrated, block, grid, tolerance))
        for block, parts in _grid_blocks(histories, grid)
    ]


def sampled_blocks(histories: Histories) -> Iterator[Histories]:
    """Yield blocks of enough units to fill wide lanes, which take some seconds each."""
    return _unit_blocks(histories, terms_a_round=30_000)


def refined_cells(histories: Histories, grid: Grid, tolerance: float) -> Iterator[Cells]:
    """Yield the cells of one block of units after another."""
    for block, parts in _grid_blocks(histories, grid):
        yield _merge_and_refine(block, grid, tolerance, *(part() for part in parts))


def _grid_blocks(
    histories: Histories, grid: Grid
) -> Iterator[tuple[Histories, list[Callable[[], Rows]]]]:
    firsts = range(0, grid.cell_count, GRID_BLOCK_CELLS)
    # Refining takes as many steps for one unit as for many, and each step costs a replay's worth
    # of Python. So long rows are counted as shorter than they are.
    terms = grid.cell_count * min(max(math.prod(grid.choice_shape(0)), 24), _LONGEST_ROW)
    for block in _unit_blocks(histories, terms):
        yield block, [partial(_evaluate_grid_block, block, grid, first) for first in firsts]


def _unit_blocks(histories: Histories, terms_a_round: int) -> Iterator[Histories]:
    work = np.cumsum((histories.unit_lengths + ROUNDS_OF_OVERHEAD) * terms_a_round)
    firsts = np.unique(work // _TASK_TERMS, return_index=True)[1].tolist()
    for first, stop in zip(firsts, [*firsts[1:], len(histories)], strict=True):
        yield histories.units(first, stop)


def _evaluate_grid_block(histories: Histories, grid: Grid, first: int) -> Rows:
    centres = midpoints(grid.learning_shape)[first : first + GRID_BLOCK_CELLS]
    units = np.repeat(np.arange(len(histories)), len(centres))
    return grid.evaluate(histories, units, np.tile(centres, (len(histories), 1)), level=0)


def _merge_and_refine(
    histories: Histories, grid: Grid, tolerance: float | None, *blocks: Rows
) -> Cells:
    count = len(histories)

    def joined(field: str) -> np.ndarray:
        parts = [getattr(block, field) for block in blocks]
        by_unit = [part.reshape(count, len(part) // count, *part.shape[1:]) for part in parts]
        return np.concatenate(by_unit, axis=1).reshape(count * grid.cell_count, *parts[0].shape[1:])

    cells = Cells(histories, grid, Rows(*map(joined, ("log_mean", "log_max", "error", "weights"))))
    if tolerance is not None:
        refine(cells, tolerance)
    return cells


def _integrated(
    histories: Histories, grid: Grid, tolerance: float | None, *blocks: Rows
) -> Evidence:
    cells = _merge_and_refine(histories, grid, tolerance, *blocks)
    integral = integrate(cells, cells.leaves)
    return Evidence(
        integral.log_evidence,
        integral.error,
        cells.max_log_likelihood,
        np.full(len(histories), len(grid.learning_axes) + len(grid.choice_axes)),
        posteriors(cells, integral) if grid.with_posteriors else {},
    )
