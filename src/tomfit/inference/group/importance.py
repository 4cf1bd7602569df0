"""The exact posterior of many subjects, by importance sampling.

Every draw from the proposal is weighed by the true density, at the cost of one pass over the
subjects. So the proposal decides only how many draws are needed.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from scipy.special import logsumexp, softmax

from tomfit.arrays import Floats, Integers
from tomfit.inference.group.islands import Island, Precision, draw_weights, until_precise
from tomfit.inference.group.proposal import Proposal, build_proposal
from tomfit.inference.group.result import GroupFit, by_family

_PILOT_DRAWS = 250
# The effective share of the draws, below which their weights cannot be trusted to show the error.
_LEAST_EFFICIENCY = 0.25
# So many effective draws give intervals as precise as a particle's two do.
_DRAWS_A_PARTICLE = 1.5
_MOST_ISLANDS = 128
# So many factors of up to 1e9 cannot overflow. A draw whose product underflows has no weight.
_FACTORS = 32
_RESAMPLED = 256


@dataclass(frozen=True)
class _Weighted(Island):
    # Draws x models.
    amounts: Floats


def importance_fit(
    evidence: Floats,
    prior: Floats,
    is_learned: bool,
    families: Integers,
    seed: int,
    precision: Precision,
) -> GroupFit | None:
    """Return None unless the proposal proves close to the posterior, and the targets are met."""
    proposal = build_proposal(evidence, prior, is_learned)
    if proposal is None:
        return None
    mixed = evidence @ proposal.centre
    relative, log_mixed = evidence / mixed[:, None], np.log(mixed).sum()

    def sample(draws: int, random: Generator) -> _Weighted:
        amounts, logs = proposal.draw(draws, random)
        logs += log_mixed + _log_likelihoods(relative, amounts)
        weights = softmax(logs)
        shares = by_family(amounts, families) / amounts.sum(axis=1, keepdims=True)
        return _Weighted(
            logsumexp(logs) - np.log(draws), weights @ shares, shares, weights, amounts
        )

    # A stream that no island has.
    random = np.random.default_rng([seed, _MOST_ISLANDS])
    efficiency = _efficiency(sample(_PILOT_DRAWS, random).weights)
    if not efficiency >= _LEAST_EFFICIENCY:
        return None
    draws = math.ceil(_DRAWS_A_PARTICLE * precision.particles / efficiency)
    fit, islands = until_precise(
        lambda number: sample(draws, np.random.default_rng([seed, number])),
        precision,
        _MOST_ISLANDS,
    )
    weights = draw_weights(islands)
    # A rare heavy draw may have escaped the pilot.
    if not (fit.converged and _efficiency(weights) >= max(_LEAST_EFFICIENCY, efficiency / 2)):
        return None
    amounts = np.concatenate([island.amounts for island in islands])
    assignments = _assignments(relative, proposal, amounts, weights, random)
    return replace(fit, assignments=by_family(assignments, families))


def _efficiency(weights: Floats) -> float:
    return float(1 / (weights @ weights) / len(weights))


def _log_likelihoods(evidence: Floats, amounts: Floats) -> Floats:
    """Sum the logarithm of the mixed evidence over the subjects, for each draw."""
    by_model, logs = np.ascontiguousarray(amounts.T), np.zeros(len(amounts))
    with np.errstate(divide="ignore", under="ignore"):
        for first in range(0, len(evidence), _FACTORS):
            logs += np.log((evidence[first : first + _FACTORS] @ by_model).prod(axis=0))
    return logs


def _assignments(
    evidence: Floats, proposal: Proposal, amounts: Floats, weights: Floats, random: Generator
) -> Floats:
    """Return each subject's posterior over the models."""
    # All but the outliers' are nearly linear in the amounts. So a few draws are as good as all,
    # once the difference between the two means is made up for.
    few = random.choice(amounts, _RESAMPLED, p=weights)
    points = np.vstack([few, weights @ amounts, few.mean(axis=0)])
    shares = np.append(np.full(_RESAMPLED, 1 / _RESAMPLED), [1, -1])
    assignments = _mean_assignments(evidence, points, shares).clip(min=0)
    outliers, kept = proposal.is_outlier, weights > 0
    assignments[outliers] = _mean_assignments(evidence[outliers], amounts[kept], weights[kept])
    return assignments / assignments.sum(axis=1, keepdims=True)


def _mean_assignments(evidence: Floats, amounts: Floats, weights: Floats) -> Floats:
    by_model, weighted = np.ascontiguousarray(amounts.T), weights[:, None] * amounts
    means = np.empty_like(evidence)
    for first in range(0, len(evidence), _FACTORS):
        some = evidence[first : first + _FACTORS]
        means[first : first + _FACTORS] = some * ((1 / (some @ by_model)) @ weighted)
    return means
