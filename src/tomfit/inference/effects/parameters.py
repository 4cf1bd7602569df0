"""A normal regression of a model's parameters, from each unit's likelihood on a grid.

A unit's position on a parameter is her linear predictor, plus a normal term of her subject's where
subjects have several units, plus one of her own.

In each stratum a share of the units guess. Otherwise those who follow no model would have to be
very noisy or very slow learners, and would drag the population after them. The shares' prior count
is learned, since a flat prior would take some of a noisy group for guessers even where no one is.

Gibbs steps for the coefficients and SDs crawl where the likelihoods are wide beside the spread. So
each sweep also moves them with the positions in tow, which is fast just there.
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from scipy.special import ndtri

from tomfit.arrays import Floats, Integers
from tomfit.compiled import inlined, kernel
from tomfit.inference.chains import DRAWS, SWEEPS, THINNING, Batch, Effort, run_chains
from tomfit.inference.effects.design import Design, Regression
from tomfit.inference.effects.likelihoods import Likelihoods, Line, shift
from tomfit.inference.learned_count import step_count
from tomfit.inference.steps import accepts, any_step, log_uniform

# The SDs of each coefficient's normal prior, and of each SD's half-normal one.
COEFFICIENT_SCALE, SPREAD_SCALE = 1.5, 1.0
# Below this, a grid's cells would show in the result.
LEAST_SPREAD = 0.05
# Under such a spread, Gibbs steps do so little for the coefficients that more moves pay.
_NARROW, _MOVES_IF_NARROW = 0.15, 4
_POSITIONS_A_BATCH = 50
_DRAWN = ("coefficients", "spreads", "scores", "own", "guesses")


def fit_parameters(
    likelihoods: Likelihoods, design: Design, seed: int, effort: Effort
) -> tuple[Regression, Floats]:
    """Also return each unit's probability of having guessed."""
    units, *shape = likelihoods.values.shape
    values, sizes = likelihoods.values.reshape(units, -1), np.array(shape) - 2
    low, high = (np.ascontiguousarray(ends.T) for ends in (likelihoods.low, likelihoods.high))
    grids = values, likelihoods.chance, sizes, low, high, likelihoods.stretch
    best = np.array(np.unravel_index(values.argmax(axis=1), shape)).clip(min=1)
    peaks = ndtri(low + (high - low) * (best - 0.5) / sizes[:, None]) * likelihoods.stretch[:, None]
    terms = design.matrix, design.directions, design.subject_starts, design.strata

    def chain(random: Generator) -> Iterator[Batch]:
        positions, cells = peaks.copy(), best.copy()
        guessers = random.uniform(0.1, 1, design.strata.max() + 1), np.ones(1)
        spreads = random.uniform(0.3, 1.5, (len(sizes), 2)) * [1, design.has_repeats]
        while True:
            batch = _run_batch(*grids, *terms, positions, cells, spreads, *guessers, random)
            yield dict(zip(_DRAWN, batch, strict=True))

    sample, converged = run_chains(chain, "coefficients", units * len(sizes), seed, effort)
    regression = Regression(
        sample["coefficients"],
        sample["spreads"],
        sample["scores"].mean(axis=(0, 1)).T,
        sample["own"].reshape(-1, len(sizes), units).swapaxes(1, 2),
        converged,
    )
    return regression, sample["guesses"].mean(axis=(0, 1))


@kernel
def _run_batch(
    values: Floats,
    chance: Floats,
    sizes: Integers,
    low: Floats,
    high: Floats,
    stretch: Floats,
    matrix: Floats,
    directions: Floats,
    starts: Integers,
    strata: Integers,
    positions: Floats,
    cells: Integers,
    spreads: Floats,
    odds: Floats,
    count: Floats,
    random: Generator,
) -> tuple[np.ndarray, ...]:
    """Return what _DRAWN names: the scores and guesses as means, and the rest as draws.

    The positions, their cells, each parameter's two SDs, and each stratum's odds of guessing with
    their prior count move in place.
    """
    (axes, units), columns = positions.shape, matrix.shape[1]
    drawn_coefficients, drawn_spreads = np.empty((DRAWS, axes, columns)), np.empty((DRAWS, axes))
    scores, guesses = np.zeros((1, axes, units)), np.zeros((1, units))
    own = np.empty((_POSITIONS_A_BATCH, axes, units), dtype=np.float32)
    strides = (sizes + 2).prod() // (sizes + 2).cumprod()
    gram, singles = matrix.T @ matrix, np.arange(units + 1)
    places = (strides.reshape(-1, 1) * cells).sum(axis=0)
    for sweep in range(SWEEPS):
        guessing = _draw_guessers(odds, count, strata, values, chance, places, guesses[0], random)
        for axis in range(axes):
            coefficients, of_subjects, of_units = _draw_given_positions(
                positions[axis], spreads[axis], matrix, gram, starts, scores[0, axis], random
            )
            drawn_coefficients[sweep // THINNING, axis] = coefficients
            drawn_spreads[sweep // THINNING, axis] = math.hypot(spreads[axis, 0], spreads[axis, 1])

            firsts = places - strides[axis] * cells[axis]
            grid = strides[axis], sizes[axis], low[axis], high[axis], stretch[axis]
            line = Line(positions[axis], cells[axis], values, firsts, guessing, *grid)
            _move_terms(line, of_units, singles, spreads[axis, 0], random)
            spreads[axis, 0] = _move_spread(line, of_units, spreads[axis, 0], LEAST_SPREAD, random)
            if len(starts) <= units:
                _move_terms(line, of_subjects, starts, spreads[axis, 1], random)
                spreads[axis, 1] = _move_spread(line, of_subjects, spreads[axis, 1], 0.0, random)
            is_narrow = spreads[axis, 0] < _NARROW
            for _ in range(_MOVES_IF_NARROW if is_narrow else 1):
                _move_coefficients(line, coefficients, matrix, directions, random)
            places = firsts + strides[axis] * cells[axis]
        if sweep % (SWEEPS // _POSITIONS_A_BATCH) == 0:
            own[sweep * _POSITIONS_A_BATCH // SWEEPS] = positions
    return drawn_coefficients, drawn_spreads, scores, own, guesses


@kernel
def _draw_guessers(
    odds: Floats,
    count: Floats,
    strata: Integers,
    values: Floats,
    chance: Floats,
    places: Integers,
    tally: Floats,
    random: Generator,
) -> Floats:
    """Draw each stratum's odds anew, and return what guessing adds to each unit's likelihood."""
    users, guessing = np.zeros((len(odds), 2)), np.empty(len(strata))
    for unit, stratum in enumerate(strata):
        guessed = odds[stratum] * chance[unit]
        probability = guessed / (guessed + values[unit, places[unit]])
        tally[unit] += probability / SWEEPS
        users[stratum, int(random.random() < probability)] += 1
    count[0] = step_count(count[0], users, np.ones(users.shape), random)
    for stratum in range(len(odds)):
        # The floor is for small counts, whose draws can underflow.
        yes = random.standard_gamma(count[0] + users[stratum, 1]) + 1e-100
        odds[stratum] = yes / (random.standard_gamma(count[0] + users[stratum, 0]) + 1e-100)
    for unit, stratum in enumerate(strata):
        guessing[unit] = odds[stratum] * chance[unit]
    return guessing


@kernel
def _draw_given_positions(
    positions: Floats,
    spreads: Floats,
    matrix: Floats,
    gram: Floats,
    starts: Integers,
    scores: Floats,
    random: Generator,
) -> tuple[Floats, Floats, Floats]:
    """Return the coefficients, and by unit her subject's term and her own. The SDs move too."""
    units, within, between = len(matrix), spreads[0] ** 2, spreads[1] ** 2
    coefficients = _draw_coefficients(positions, within, between, matrix, gram, starts, random)
    of_subjects, of_units = np.zeros(units), positions - matrix @ coefficients
    scores += of_units * (1 / within / SWEEPS)
    if between:
        squares = 0.0
        for subject in range(len(starts) - 1):
            first, stop = starts[subject], starts[subject + 1]
            shared, expected = between / (within + (stop - first) * between), 0.0
            for unit in range(first, stop):
                expected += shared * of_units[unit]
            term = expected + math.sqrt(shared * within) * random.standard_normal()
            squares += term**2
            for unit in range(first, stop):
                scores[unit] -= expected / within / SWEEPS
                of_subjects[unit] = term
                of_units[unit] -= term
        spreads[1] = _step_spread(spreads[1], squares, len(starts) - 1, 0.0, random)
    spreads[0] = _step_spread(spreads[0], (of_units**2).sum(), units, LEAST_SPREAD, random)
    return coefficients, of_subjects, of_units


@kernel
def _draw_coefficients(
    positions: Floats,
    within: float,
    between: float,
    matrix: Floats,
    gram: Floats,
    starts: Integers,
    random: Generator,
) -> np.ndarray:
    """Draw from their normal distribution, with the subjects' terms integrated out."""
    columns = len(gram)
    precision, pull, summed = gram.copy(), positions @ matrix, np.empty(columns)
    for subject in range(len(starts) - 1 if between else 0):
        first, stop = starts[subject], starts[subject + 1]
        shared, total = between / (within + (stop - first) * between), 0.0
        summed[:] = 0.0
        for unit in range(first, stop):
            total += positions[unit]
            for column in range(columns):
                summed[column] += matrix[unit, column]
        for row in range(columns):
            pull[row] -= shared * summed[row] * total
            for column in range(columns):
                precision[row, column] -= shared * summed[row] * summed[column]
    precision = precision / within + np.eye(columns) / COEFFICIENT_SCALE**2
    noise = np.linalg.cholesky(precision) @ random.standard_normal(columns)
    return np.linalg.solve(precision, pull / within + noise)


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


@kernel
def _move_terms(
    line: Line, terms: Floats, starts: Integers, spread: float, random: Generator
) -> None:
    """Move each block of units' term, in a way that leaves its normal prior as it is."""
    renewed = min(log_uniform(0.25, 4, random), 1.0)
    shifts, kept = np.empty(len(terms)), math.sqrt(1 - renewed**2)
    for block in range(len(starts) - 1):
        change = (kept - 1) * terms[starts[block]] + renewed * spread * random.standard_normal()
        for unit in range(starts[block], starts[block + 1]):
            shifts[unit] = change
    shift(line, shifts, starts, 0.0, random)
    terms += shifts


@kernel
def _move_spread(
    line: Line, terms: Floats, spread: float, least: float, random: Generator
) -> float:
    """Scale an SD together with all its terms."""
    factor = math.exp(any_step(0.05, 1.0, random))
    log_ratio, everyone = _log_prior_ratio(spread, spread * factor), np.array([0, len(terms)])
    if spread * factor > least and shift(line, terms * (factor - 1), everyone, log_ratio, random):
        return spread * factor
    return spread


@kernel
def _move_coefficients(
    line: Line, coefficients: Floats, matrix: Floats, directions: Floats, random: Generator
) -> None:
    """Move the coefficients, and the positions with them."""
    direction = directions[int(random.random() * len(directions))]
    change = any_step(0.3, 4, random) / math.sqrt(len(matrix)) * direction
    log_ratio = -(change @ (coefficients + change / 2)) / COEFFICIENT_SCALE**2
    if shift(line, matrix @ change, np.array([0, len(matrix)]), log_ratio, random):
        coefficients += change
