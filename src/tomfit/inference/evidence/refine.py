"""Refine each unit's integral until its estimated error is within the tolerance.

Best replies flip as a learning parameter moves, so the likelihood has steps, and a cell may hide
as much as it differs from its neighbours. Such errors have random signs, and add as squares. Along
the choice parameters the likelihood is smooth; those errors share a sign, and add plainly.
"""

import math
from dataclasses import dataclass

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.inference.evidence.cells import Cells

# How far above the highest likelihood seen a cell is suspected of rising, in nats.
_HIDDEN_RISE = 6.0
# A hidden peak is suspected of rising so many times as far as the likelihood bends near it.
_PEAK_OVER_BEND = 20.0
# A lower one, in nats, is left to the estimate of the error.
_LEAST_PEAK = 1.0
# Keeps the squared error of a hopelessly coarse integral finite.
_MOST_NATS = 300.0
# In rough stretches the errors lean one way: a cell that was sampled low is not split.
_STEP_SAFETY = 1.5
# The learning parameters' share of the tolerance.
_LEARNING_SHARE = 0.7
# A unit that reaches these limits keeps its larger error, for the caller to report.
_MOST_CELLS = 200_000
_MOST_CHOICE_POINTS = 200_000
_NARROWEST = 1e-12
# The row that holds the maximum is searched at least this finely.
_POINTS_AT_MAXIMUM = 100


@dataclass(frozen=True)
class Integral:
    """Some units' integrals, and what each of their leaves adds, as shares of its unit's."""

    leaves: Integers
    mass: Floats
    step_errors: Floats
    choice_errors: Floats
    # By unit:
    log_evidence: Floats
    step_error: Floats
    choice_error: Floats

    @property
    def error(self) -> Floats:
        return np.log1p(self.step_error + self.choice_error)


def integrate(cells: Cells, leaves: Integers) -> Integral:
    """Merge the given leaves by log-sum-exp. Each unit's are added in the order they were made."""
    units, count = cells.unit[leaves], len(cells.histories)
    top = _maximum_by_unit(cells.log_mean[leaves], units, count)
    with np.errstate(invalid="ignore"):
        # A unit that is impossible everywhere gets a flat posterior and an evidence of zero.
        log_height = np.where(np.isneginf(top[units]), 0.0, cells.log_mean[leaves] - top[units])
        ceiling = np.fmin(np.fmax(cells.highest_edge - top, 0), _MOST_NATS) + _HIDDEN_RISE
        rise = np.fmin(log_height[:, None] + cells.hidden_rises(leaves), ceiling[units, None])
    height, volume = np.exp(log_height), cells.width[leaves].prod(axis=1)
    total = np.bincount(units, volume * height, count)
    scale = volume / total[units]
    step_errors = _STEP_SAFETY * scale[:, None] * (np.exp(rise) - height[:, None])
    choice_errors = scale * height * cells.choice_error[leaves]
    with np.errstate(divide="ignore"):
        log_evidence = top + np.log(total)
    return Integral(
        leaves,
        scale * height,
        step_errors,
        choice_errors,
        log_evidence,
        np.sqrt(np.bincount(units, (step_errors**2).sum(axis=1), count)),
        np.bincount(units, choice_errors, count).astype(float),
    )


def refine(cells: Cells, tolerance: float) -> None:
    grid = cells.grid
    axes = np.flatnonzero(~grid.is_discrete).tolist()
    priors = [grid.strategy.parameters[grid.learning_axes[axis]].prior for axis in axes]
    if grid.starts_coarse:
        _fill_in_rough_stretches(cells)
    if len(priors) == 1 and np.isfinite(priors[0].quantile(np.zeros(1))).all():
        _grade_towards_zero(cells, axes[0])
    _refine_integrals(cells, tolerance)
    if cells.grid.choice_axes:
        _search_maxima(cells)


def _fill_in_rough_stretches(cells: Cells) -> None:
    """Split the cells of a coarse start, unless the likelihood there is smooth or hopeless.

    Where best replies flip, a narrow peak can stand far above the cells beside it.
    """
    heights = cells.log_mean.reshape(len(cells.histories), -1)
    with np.errstate(invalid="ignore"):
        bends = np.pad(np.abs(np.diff(heights, 2)), [(0, 0), (2, 2)], mode="edge")
        roughness = np.maximum.reduce([bends[:, :-2], bends[:, 1:-1], bends[:, 2:]])
        depth = heights.max(axis=1, keepdims=True) - heights
        # Beside a likelihood of zero these are NaN, and nothing is known.
        rough = np.flatnonzero(~(_PEAK_OVER_BEND * roughness < depth + _LEAST_PEAK))
    cells.split(rough, np.zeros(len(rough), dtype=np.int64))


def _grade_towards_zero(cells: Cells, axis: int) -> None:
    """Split the lowest cell until it is narrow beside 1 / rounds.

    A learning rate acts through its logarithm, so a long block can hide a whole peak in that cell.
    """
    histories = cells.histories
    longest = np.maximum.reduceat(histories.scored_by_block, histories.unit_starts[:-1])
    leaves = cells.leaves
    lowest = leaves[cells.centre[leaves, axis] < cells.width[leaves, axis]]
    while len(lowest := lowest[cells.width[lowest, axis] * longest[cells.unit[lowest]] > 0.25]):
        cells.split(lowest, np.full(len(lowest), axis))
        lowest = cells.first_child[lowest]


def _refine_integrals(cells: Cells, tolerance: float) -> None:
    count = len(cells.histories)
    active = np.ones(count, dtype=bool)
    while active.any():
        leaves = cells.leaves
        integral = integrate(cells, leaves[active[cells.unit[leaves]]])
        leaves = integral.leaves
        units = cells.unit[leaves]
        sizes = np.bincount(units, minlength=count)
        active &= (integral.error > tolerance) & (sizes < cells.grid.cell_count + _MOST_CELLS)

        splitting = active & (integral.step_error > _LEARNING_SHARE * tolerance)

        # What stays under either of these two bars adds up to half of the remaining share.
        allowance = (1 - _LEARNING_SHARE) * tolerance / 2
        to_deepen = (
            (active & ~splitting)[units]
            & (cells.choice_error[leaves] > allowance)
            & (integral.choice_errors > allowance / sizes[units])
            & (cells.level[leaves] < _level_with(cells, _MOST_CHOICE_POINTS))
        )
        # Where the rows can get no finer, the cells must make up for it.
        is_stuck = np.bincount(units[to_deepen], minlength=count) == 0
        splitting |= active & is_stuck & (integral.choice_error < _LEARNING_SHARE * tolerance)

        wide = cells.width[leaves] > _NARROWEST
        errors = np.where(wide, integral.step_errors, 0.0)
        worst = errors.max(axis=1, initial=0.0)
        bar = np.minimum(_maximum_by_unit(worst, units, count) / 3, tolerance / 4)
        to_split = splitting[units] & (worst > bar[units])
        if to_split.any():
            cells.split(leaves[to_split], errors[to_split].argmax(axis=1))
        cells.deepen(leaves[to_deepen], cells.level[leaves[to_deepen]] + 1)
        active &= np.bincount(units[to_split | to_deepen], minlength=count) > 0


def _search_maxima(cells: Cells) -> None:
    leaves = cells.leaves
    units, heights = cells.unit[leaves], cells.log_max[leaves]
    is_top = heights == _maximum_by_unit(heights, units, len(cells.histories))[units]
    best = leaves[is_top][np.unique(units[is_top], return_index=True)[1]]
    level = max(1, _level_with(cells, _POINTS_AT_MAXIMUM))
    highest = cells.grid.highest(cells.histories, cells.unit[best], cells.centre[best], level)
    np.maximum.at(cells.max_log_likelihood, cells.unit[best], highest)


def _level_with(cells: Cells, most_points: int) -> int:
    """Return the finest level whose rows have no more than so many points."""
    shape = cells.grid.choice_shape(0)
    return int(math.log2(max(most_points / math.prod(shape), 1)) / max(len(shape), 1))


def _maximum_by_unit(values: Floats, units: Integers, count: int) -> Floats:
    top = np.full(count, -np.inf)
    np.maximum.at(top, units, values)
    return top
