"""A logistic regression of belonging to a family of models, with each unit's model summed out.

A subject with several units has a normal term of her own, which is summed out too. Within the
family, and outside it, the models have shares with a Dirichlet prior whose count is learned. Each
stratum has its own shares.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.random import Generator

from tomfit.arrays import Flags, Floats, Integers
from tomfit.compiled import inlined, kernel
from tomfit.inference.chains import DRAWS, SWEEPS, THINNING, Batch, Effort, run_chains
from tomfit.inference.effects.design import Design, Regression, normal_points
from tomfit.inference.learned_count import step_count
from tomfit.inference.steps import accepts, any_step, pick

# The SDs of each coefficient's normal prior, and of the half-normal one of the subjects' SD.
COEFFICIENT_SCALE, SPREAD_SCALE = 2.5, 2.5
SUBJECT_POINTS = normal_points(12)
# Averaging over a normal term flattens a logistic curve by about sqrt(1 + this x its variance).
_FLATTENING = 0.346


def fit_family(
    log_evidence: Sequence[Floats], is_member: Flags, design: Design, seed: int, effort: Effort
) -> Regression:
    """Fit each model's units x variants. Its variants share its prior count evenly.

    Some models must be members, and some not.
    """
    variants = [columns.shape[1] for columns in log_evidence]
    weights = np.repeat(1 / np.array(variants), variants)
    joined = np.hstack(log_evidence)
    evidence = np.exp(joined - joined.max(axis=1, keepdims=True), order="C")
    sides, strata = is_member.astype(np.int64).repeat(variants), design.strata
    points = SUBJECT_POINTS if design.has_repeats else np.zeros(1)
    # A row for each stratum and side.
    priors = np.tile([weights * (sides == side) for side in (0, 1)], (strata.max() + 1, 1))
    terms = design.matrix, design.directions, design.subject_starts

    def chain(random: Generator) -> Iterator[Batch]:
        # The coefficients, and last the subjects' SD.
        state = np.append(random.normal(size=design.matrix.shape[1]), float(design.has_repeats))
        shares, count = np.empty((len(priors) // 2, len(sides))), np.ones(1)
        shares[:] = weights / np.bincount(sides, weights)[sides]
        while True:
            draws, scores, own = _run_batch(
                evidence, sides, priors, strata, *terms, points, state, shares, count, random
            )
            yield {
                "coefficients": draws[:, :-1],
                "spread": draws[:, -1],
                "scores": scores[None],
                "own": own[None],
            }

    sample, converged = run_chains(chain, "coefficients", len(evidence), seed, effort)
    steepening = np.sqrt(1 + _FLATTENING * sample["spread"] ** 2)
    return Regression(
        (sample["coefficients"] * steepening[..., None])[:, :, None],
        sample["spread"][..., None],
        sample["scores"].mean(axis=(0, 1))[:, None],
        sample["own"].reshape(-1, len(evidence), 1),
        converged,
    )


@kernel
def _run_batch(
    evidence: Floats,
    sides: Integers,
    priors: Floats,
    strata: Integers,
    matrix: Floats,
    directions: Floats,
    starts: Integers,
    points: Floats,
    state: Floats,
    shares: Floats,
    count: Floats,
    random: Generator,
) -> tuple[Floats, Floats, Floats]:
    """Return draws of the state, and each unit's mean score and probability of the family.

    The state, the shares and their prior count move in place.
    """
    units, models = evidence.shape
    draws, scores, own = np.empty((DRAWS, len(state))), np.zeros(units), np.zeros(units)
    by_model, by_side = np.empty((units, 2, models)), np.empty((units, 2))
    by_model[:] = 0.0
    for sweep in range(SWEEPS):
        by_side[:] = 0.0
        for unit in range(units):
            for model in range(models):
                share = shares[strata[unit], model] * evidence[unit, model]
                by_model[unit, sides[model], model] = share
                by_side[unit, sides[model]] += share
        odds, weights = _step_state(state, by_side, matrix, directions, starts, points, random)
        draws[sweep // THINNING] = state

        users = np.zeros(priors.shape)
        for subject in range(len(weights)):
            point = pick(weights[subject], weights[subject].sum() * random.random())
            for unit in range(starts[subject], starts[subject + 1]):
                inside = odds[unit, point] * by_side[unit, 1]
                probability = inside / (inside + by_side[unit, 0])
                own[unit] += probability / SWEEPS
                scores[unit] += (probability - 1 + 1 / (1 + odds[unit, point])) / SWEEPS
                side = int(random.random() < probability)
                model = pick(by_model[unit, side], by_side[unit, side] * random.random())
                users[2 * strata[unit] + side, model] += 1
        _draw_shares(shares, count, users, sides, priors, random)
    return draws, scores, own


@kernel
def _step_state(
    state: Floats,
    by_side: Floats,
    matrix: Floats,
    directions: Floats,
    starts: Integers,
    points: Floats,
    random: Generator,
) -> tuple[Floats, Floats]:
    """Make a Metropolis move for each of its numbers. Return its odds and weights, as below."""
    units, columns = matrix.shape
    held, odds, weights = _log_posterior(state, by_side, matrix, starts, points)
    for move in range(columns + (len(points) > 1)):
        proposed = state.copy()
        if move < columns:
            step = any_step(3, 20, random) / math.sqrt(units)
            proposed[:-1] += step * directions[int(random.random() * len(directions))]
        else:
            proposed[-1] = abs(state[-1] + any_step(0.3, 3, random))
        found, new_odds, new_weights = _log_posterior(proposed, by_side, matrix, starts, points)
        if accepts(found - held, random):
            state[:], held, odds, weights = proposed, found, new_odds, new_weights
    return odds, weights


@kernel
def _log_posterior(
    state: Floats, by_side: Floats, matrix: Floats, starts: Integers, points: Floats
) -> tuple[float, Floats, Floats]:
    """Also return each unit's odds of the family, and each subject's likelihood, at each point."""
    spread, columns = state[-1], matrix.shape[1]
    # So that the coefficients, and their prior, are about the population whatever the spread.
    steepening = math.sqrt(1 + _FLATTENING * spread**2)
    factors = np.exp(spread * points)
    odds, weights = np.empty((len(matrix), len(points))), np.ones((len(starts) - 1, len(points)))
    total = -((spread / SPREAD_SCALE) ** 2) / 2
    for column in range(columns):
        total -= (state[column] / COEFFICIENT_SCALE) ** 2 / 2
    for subject in range(len(weights)):
        for unit in range(starts[subject], starts[subject + 1]):
            predictor = 0.0
            for column in range(columns):
                predictor += matrix[unit, column] * state[column]
            typical = math.exp(steepening * predictor)
            for point in range(len(points)):
                odds[unit, point] = hers = typical * factors[point]
                weights[subject, point] *= (by_side[unit, 0] + hers * by_side[unit, 1]) / (1 + hers)
        likelihood = 0.0
        for point in range(len(points)):
            likelihood += weights[subject, point]
        total += math.log(likelihood)
    return total, odds, weights


@inlined
def _draw_shares(
    shares: Floats, count: Floats, users: Floats, sides: Integers, priors: Floats, random: Generator
) -> None:
    """`users` and `priors` have two rows for each stratum: outside the family, and within it."""
    count[0] = step_count(count[0], users, priors, random)
    for stratum in range(len(shares)):
        totals = np.zeros(2)
        for model, side in enumerate(sides):
            row = 2 * stratum + side
            # The floor is for a side without users, whose draws can all underflow.
            drawn = (
                random.standard_gamma(count[0] * priors[row, model] + users[row, model]) + 1e-300
            )
            shares[stratum, model] = drawn
            totals[side] += drawn
        for model, side in enumerate(sides):
            shares[stratum, model] /= totals[side]
