"""Do subjects keep their model between two conditions more often than chance would have it?

With a probability that is the persistence, a subject draws one model for both conditions, from the
frequencies of either. Otherwise she draws one for each, from its own frequencies. So neither
condition comes first.

With even odds the conditions have the same frequencies. Were they always learned apart, keeping a
model would be the only way to explain why they are alike, and that would pass for persistence.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from tomfit.arrays import Floats
from tomfit.compiled import inlined, kernel
from tomfit.inference.chains import (
    DRAWS,
    SWEEPS,
    THINNING,
    Batch,
    Effort,
    monte_carlo_error,
    run_chains,
)
from tomfit.inference.intervals import TAILS
from tomfit.inference.learned_count import log_marginal, step_count
from tomfit.inference.steps import accepts, any_step, draw_frequencies, pick

_EFFORT = Effort(effective_draws=1000, most_batches=400)
_STEPS = 3


@dataclass(frozen=True)
class Persistence:
    mean: float
    lower: float
    upper: float
    # The Monte Carlo standard error of the mean.
    error: float
    converged: bool
    # By subject, up to a factor: how far she pulls the mean.
    influences: Floats


def fit_persistence(first: Floats, second: Floats, seed: int) -> Persistence:
    """Both conditions have the log-evidence of the same subjects x models."""
    # Rounding and sorting make the sampler's path the same for any order of subjects or conditions.
    both = [np.round(logs - logs.max(axis=1, keepdims=True), 7) for logs in (first, second)]
    both.sort(key=lambda logs: np.sort(logs, axis=None).tolist())
    order = np.lexsort(np.hstack(both).T)
    evidence = np.exp(np.stack(both)[:, order], order="C")
    _, subjects, models = evidence.shape

    def chain(random: Generator) -> Iterator[Batch]:
        frequencies, count = np.full((2, models), 1 / models), np.ones(1)
        persistence = random.random()
        while True:
            draws, scores = _run_batch(evidence, persistence, frequencies, count, random)
            persistence = draws[-1]
            yield {"persistence": draws, "scores": scores[None]}

    sample, converged = run_chains(chain, "persistence", subjects, seed, _EFFORT)
    draws = sample["persistence"]
    lower, upper = np.quantile(draws, TAILS)
    influences = sample["scores"].mean(axis=(0, 1))[np.argsort(order)]
    error = float(monte_carlo_error(draws))
    return Persistence(draws.mean(), lower, upper, error, converged, influences)


@kernel
def _run_batch(
    evidence: Floats, persistence: float, frequencies: Floats, count: Floats, random: Generator
) -> tuple[Floats, Floats]:
    """Return draws of the persistence, and the mean slope of each subject's log-likelihood in it.

    Each condition's frequencies, and their prior count, move in place.
    """
    _, subjects, models = evidence.shape
    draws, scores = np.empty(DRAWS), np.zeros(subjects)
    users = np.empty((2, models))
    # By subject, each model's probability: of being drawn for either condition alone, and of
    # being drawn from either condition's frequencies and kept.
    drawn, kept = np.empty((subjects, 2, models)), np.empty((subjects, 2 * models))
    totals, if_kept, if_free = np.empty((subjects, 2)), np.empty(subjects), np.empty(subjects)
    for sweep in range(SWEEPS):
        totals[:], if_kept[:] = 0.0, 0.0
        for subject in range(subjects):
            for side in range(2):
                for model in range(models):
                    share = frequencies[side, model] * evidence[side, subject, model]
                    drawn[subject, side, model] = share
                    totals[subject, side] += share
                    share *= evidence[1 - side, subject, model] / 2
                    kept[subject, side * models + model] = share
                    if_kept[subject] += share
            if_free[subject] = totals[subject, 0] * totals[subject, 1]
        persistence = _step_persistence(persistence, if_kept, if_free, random)
        draws[sweep // THINNING] = persistence

        users[:] = 0.0
        for subject in range(subjects):
            likelihood = persistence * if_kept[subject] + (1 - persistence) * if_free[subject]
            scores[subject] += (if_kept[subject] - if_free[subject]) / likelihood / SWEEPS
            if random.random() * likelihood < persistence * if_kept[subject]:
                side, model = divmod(
                    pick(kept[subject], if_kept[subject] * random.random()), models
                )
                users[side, model] += 1
            else:
                for side in range(2):
                    point = totals[subject, side] * random.random()
                    users[side, pick(drawn[subject, side], point)] += 1
        _draw_both_frequencies(frequencies, count, users, random)
    return draws, scores


@kernel
def _draw_both_frequencies(
    frequencies: Floats, count: Floats, users: Floats, random: Generator
) -> None:
    weights, pooled = np.ones(users.shape), (users[0] + users[1]).reshape(1, -1)
    log_odds = log_marginal(count[0], pooled, weights) - log_marginal(count[0], users, weights)
    are_same = random.logistic() < log_odds
    count[0] = step_count(count[0], pooled if are_same else users, weights, random)
    if are_same:
        frequencies[:] = draw_frequencies(count[0] + pooled[0], random)
    else:
        for side in range(2):
            frequencies[side] = draw_frequencies(count[0] + users[side], random)


@inlined
def _step_persistence(
    persistence: float, if_kept: Floats, if_free: Floats, random: Generator
) -> float:
    """Who keeps her model is summed out, since that would hold the persistence in place."""
    for _ in range(_STEPS):
        proposed = persistence + any_step(1 / math.sqrt(len(if_kept)), 1.0, random)
        if 0 < proposed < 1:
            log_ratio = 0.0
            for subject in range(len(if_kept)):
                free, gain = if_free[subject], if_kept[subject] - if_free[subject]
                log_ratio += math.log((free + proposed * gain) / (free + persistence * gain))
            if accepts(log_ratio, random):
                persistence = proposed
    return persistence
