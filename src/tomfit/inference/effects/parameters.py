"""A normal regression of a model's parameters, from each unit's likelihood on a grid.

A unit's *position* on a parameter is the probit of its prior quantile. It is her linear predictor,
plus a normal term of her subject's where subjects have several units, plus one of her own.

Gibbs steps for the coefficients and SDs crawl where the likelihoods are wide beside the spread. So
each sweep also moves them with the positions in tow, which is fast just there.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.random import Generator
from scipy.special import ndtri

from tomfit.arrays import Floats, Integers
from tomfit.compiled import inlined, kernel
from tomfit.inference.chains import DRAWS, SWEEPS, THINNING, Batch, Effort, run_chains
from tomfit.inference.effects.design import Design, Regression
from tomfit.inference.steps import accepts, any_step, log_uniform

# The SDs of each coefficient's normal prior, and of each SD's half-normal one.
COEFFICIENT_SCALE, SPREAD_SCALE = 1.5, 1.0
# Below this, a grid's cells would show in the result.
LEAST_SPREAD = 0.05
_POSITIONS_A_BATCH = 50


@dataclass(frozen=True)
class Likelihoods:
    """Each unit's log-likelihood in the cells of her own even grid. Outside that it is -inf.

    A grid's coordinate is the normal distribution function of position / `stretch`.
    """

    # Units x the points of each parameter.
    values: Floats
    # Units x parameters: the coordinates at which her grid starts and ends.
    low: Floats
    high: Floats
    stretch: Floats

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        values, low, high = (
            np.concatenate([getattr(part, name) for part in parts])
            for name in ("values", "low", "high")
        )
        return cls(values, low, high, parts[0].stretch)

    def of(self, units: Integers) -> Self:
        return type(self)(self.values[units], self.low[units], self.high[units], self.stretch)


class _Line(NamedTuple):
    """Every unit's likelihood along one parameter, with her others as they are."""

    values: Floats
    firsts: Integers
    stride: int
    size: int
    low: Floats
    high: Floats
    stretch: float


def fit_parameters(
    likelihoods: Likelihoods, design: Design, seed: int, effort: Effort
) -> Regression:
    units, *shape = likelihoods.values.shape
    values, sizes = likelihoods.values.reshape(units, -1), np.array(shape)
    low, high = (np.ascontiguousarray(ends.T) for ends in (likelihoods.low, likelihoods.high))
    grids = values, sizes, low, high, likelihoods.stretch
    best = np.array(np.unravel_index(values.argmax(axis=1), shape))
    peaks = ndtri(low + (high - low) * (best + 0.5) / sizes[:, None]) * likelihoods.stretch[:, None]
    terms = design.matrix, design.directions, design.subject_starts

    def chain(random: Generator) -> Iterator[Batch]:
        positions, cells = peaks.copy(), best.copy()
        spreads = random.uniform(0.3, 1.5, (len(sizes), 2)) * [1, design.has_repeats]
        while True:
            batch = _run_batch(*grids, *terms, positions, cells, spreads, random)
            yield dict(zip(("coefficients", "spreads", "scores", "own"), batch, strict=True))

    sample, converged = run_chains(chain, "coefficients", units * len(sizes), seed, effort)
    return Regression(
        sample["coefficients"],
        sample["spreads"],
        sample["scores"].mean(axis=(0, 1)).T,
        sample["own"].reshape(-1, len(sizes), units).swapaxes(1, 2),
        converged,
    )


@kernel
def _run_batch(
    values: Floats,
    sizes: Integers,
    low: Floats,
    high: Floats,
    stretch: Floats,
    matrix: Floats,
    directions: Floats,
    starts: Integers,
    positions: Floats,
    cells: Integers,
    spreads: Floats,
    random: Generator,
) -> tuple[Floats, Floats, Floats, np.ndarray]:
    """Return draws of the coefficients and total SDs, the mean scores, and draws of the positions.

    The positions, their cells, and the SDs of the units' and the subjects' terms move in place.
    """
    axes, units = positions.shape
    all_coefficients, all_spreads = (
        np.empty((DRAWS, axes, matrix.shape[1])),
        np.empty((DRAWS, axes)),
    )
    scores = np.zeros((1, axes, units))
    own = np.empty((_POSITIONS_A_BATCH, axes, units), dtype=np.float32)
    strides = sizes.prod() // sizes.cumprod()
    for sweep in range(SWEEPS):
        for axis in range(axes):
            firsts = np.zeros(units, dtype=np.int64)
            for other in range(axes):
                if other != axis:
                    firsts += strides[other] * cells[other]
            line = _Line(
                values, firsts, strides[axis], sizes[axis], low[axis], high[axis], stretch[axis]
            )
            coefficients, of_subjects, of_units = _draw_given_positions(
                positions[axis], spreads[axis], matrix, starts, scores[0, axis], random
            )
            # Of the SDs that go with these coefficients, before either moves again.
            all_coefficients[sweep // THINNING, axis] = coefficients
            all_spreads[sweep // THINNING, axis] = math.hypot(spreads[axis, 0], spreads[axis, 1])
            here = line, positions[axis], cells[axis]
            _move_terms(here, of_units, np.arange(units + 1), spreads[axis, 0], random)
            spreads[axis, 0] = _move_spread(here, of_units, spreads[axis, 0], LEAST_SPREAD, random)
            if len(starts) <= units:
                _move_terms(here, of_subjects, starts, spreads[axis, 1], random)
                spreads[axis, 1] = _move_spread(here, of_subjects, spreads[axis, 1], 0.0, random)
            _move_coefficients(here, coefficients, matrix, directions, random)
        if sweep % (SWEEPS // _POSITIONS_A_BATCH) == 0:
            own[sweep * _POSITIONS_A_BATCH // SWEEPS] = positions
    return all_coefficients, all_spreads, scores, own


@kernel
def _draw_given_positions(
    positions: Floats,
    spreads: Floats,
    matrix: Floats,
    starts: Integers,
    scores: Floats,
    random: Generator,
) -> tuple[Floats, Floats, Floats]:
    """Return the coefficients, and by unit her subject's term and her own. The SDs move too."""
    units, columns = matrix.shape
    within, between = spreads[0] ** 2, spreads[1] ** 2
    # The subjects' terms are integrated out of the coefficients' normal distribution.
    precision, pull = np.eye(columns) / COEFFICIENT_SCALE**2, np.zeros(columns)
    for subject in range(len(starts) - 1):
        first, stop = starts[subject], starts[subject + 1]
        shared = between / (within + (stop - first) * between)
        for one in range(first, stop):
            for other in range(first, stop):
                weight = ((one == other) - shared) / within
                for row in range(columns):
                    pull[row] += weight * matrix[one, row] * positions[other]
                    for column in range(columns):
                        precision[row, column] += weight * matrix[one, row] * matrix[other, column]
    pull += np.linalg.cholesky(precision) @ random.standard_normal(columns)
    coefficients: np.ndarray = np.linalg.solve(precision, pull)

    of_subjects, of_units = np.zeros(units), positions - matrix @ coefficients
    squares = 0.0
    for subject in range(len(starts) - 1):
        first, stop = starts[subject], starts[subject + 1]
        shared, expected = between / (within + (stop - first) * between), 0.0
        for unit in range(first, stop):
            expected += shared * of_units[unit]
        term = expected + math.sqrt(shared * within) * random.standard_normal() if between else 0.0
        squares += term**2
        for unit in range(first, stop):
            scores[unit] += (of_units[unit] - expected) / within / SWEEPS
            of_subjects[unit] = term
            of_units[unit] -= term
    spreads[0] = _step_spread(spreads[0], (of_units**2).sum(), units, LEAST_SPREAD, random)
    if between:
        spreads[1] = _step_spread(spreads[1], squares, len(starts) - 1, 0.0, random)
    return coefficients, of_subjects, of_units


@inlined
def _step_spread(
    spread: float, squares: float, terms: int, least: float, random: Generator
) -> float:
    """Move an SD, given the sum of its terms' squares."""
    for _ in range(3):
        step = 1.7 * random.standard_normal() / math.sqrt(terms)
        proposed = spread * math.exp(step)
        log_ratio = squares * (spread**-2 - proposed**-2) / 2 - terms * step
        if proposed > least and accepts(log_ratio + _log_prior_ratio(spread, proposed), random):
            spread = proposed
    return spread


@inlined
def _log_prior_ratio(spread: float, proposed: float) -> float:
    """For a step in the logarithm of an SD."""
    return math.log(proposed / spread) + (spread**2 - proposed**2) / (2 * SPREAD_SCALE**2)


# The likelihood, and each unit's position and cell on it.
_Here = tuple[_Line, Floats, Integers]


@kernel
def _move_terms(
    here: _Here, terms: Floats, starts: Integers, spread: float, random: Generator
) -> None:
    """Move each block of units' term, in a way that leaves its normal prior as it is."""
    renewed = min(log_uniform(0.15, 3, random), 1.0)
    shifts = np.empty(len(terms))
    for block in range(len(starts) - 1):
        shift = (math.sqrt(1 - renewed**2) - 1) * terms[starts[block]]
        shift += renewed * spread * random.standard_normal()
        for unit in range(starts[block], starts[block + 1]):
            shifts[unit] = shift
    _shift(here, shifts, starts, 0.0, random)
    terms += shifts


@kernel
def _move_spread(
    here: _Here, terms: Floats, spread: float, least: float, random: Generator
) -> float:
    """Scale an SD together with all its terms."""
    factor = math.exp(any_step(0.05, 1.0, random))
    log_ratio, everyone = _log_prior_ratio(spread, spread * factor), np.array([0, len(terms)])
    if spread * factor > least and _shift(here, terms * (factor - 1), everyone, log_ratio, random):
        return spread * factor
    return spread


@kernel
def _move_coefficients(
    here: _Here, coefficients: Floats, matrix: Floats, directions: Floats, random: Generator
) -> None:
    """Move the positions as a change of the coefficients would. The next sweep draws those anew."""
    units = len(matrix)
    change = any_step(0.3, 6, random) / math.sqrt(units) * directions[int(random.random() * units)]
    log_ratio = -(change @ (coefficients + change / 2)) / COEFFICIENT_SCALE**2
    _shift(here, matrix @ change, np.array([0, units]), log_ratio, random)


@kernel
def _shift(
    here: _Here, shifts: Floats, starts: Integers, log_prior_ratio: float, random: Generator
) -> bool:
    """Shift each block of units, or refuse to and clear its shifts. Say if the last one moved."""
    line, positions, cells = here
    proposed, is_accepted = np.empty_like(cells), False
    for block in range(len(starts) - 1):
        log_ratio = log_prior_ratio
        for unit in range(starts[block], starts[block + 1]):
            position = (positions[unit] + shifts[unit]) / line.stretch
            coordinate = math.erfc(-position / math.sqrt(2)) / 2
            place = (coordinate - line.low[unit]) / (line.high[unit] - line.low[unit])
            if not 0 <= place <= 1:
                log_ratio = -np.inf
                break
            proposed[unit] = min(int(place * line.size), line.size - 1)
            log_ratio += line.values[unit, line.firsts[unit] + line.stride * proposed[unit]]
            log_ratio -= line.values[unit, line.firsts[unit] + line.stride * cells[unit]]
        is_accepted = accepts(log_ratio, random)
        for unit in range(starts[block], starts[block + 1]):
            if is_accepted:
                positions[unit] += shifts[unit]
                cells[unit] = proposed[unit]
            else:
                shifts[unit] = 0.0
    return is_accepted
