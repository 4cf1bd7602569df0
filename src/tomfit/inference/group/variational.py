"""The variational posterior, which SPM and VBA compute."""

import numpy as np
from scipy.special import digamma, gammaln, logsumexp, softmax

from tomfit.arrays import Floats, Integers
from tomfit.inference.group import dirichlet
from tomfit.inference.group.result import GroupFit, by_family, relative_to_null

# Weak data converges slowly, and a loose rule then stops far from the fixed point.
_LEAST_MOVE = 1e-10
MOST_ITERATIONS = 200_000
_SMALL_COUNT = 0.01


def variational_fit(log_evidence: Floats, prior: Floats, families: Integers) -> GroupFit:
    """Fit subjects x models, given each model's prior count and family."""
    evidence = relative_to_null(log_evidence, prior)
    # Small unequal counts can trap the iteration in the models that they favour at first.
    starts = [prior, np.ones(len(prior))] if np.ptp(prior) else [prior]
    counts, assignments, converged = max(
        (_iterate(evidence, prior, start) for start in starts),
        key=lambda result: _free_energy(evidence, prior, result[0]),
    )
    summed = by_family(counts, families)
    return GroupFit(
        summed / summed.sum(),
        *dirichlet.interval(summed),
        dirichlet.exceedance(summed),
        by_family(assignments, families),
        _free_energy(evidence, prior, counts),
        converged,
        frequency_error=np.zeros(len(summed)),
        exceedance_error=np.zeros(len(summed)),
        log_bayes_factor_error=0.0,
    )


def _iterate(evidence: Floats, prior: Floats, counts: Floats) -> tuple[Floats, Floats, bool]:
    scaled, least_move = np.exp(evidence), _LEAST_MOVE * max(1.0, len(evidence) / 100)
    for _ in range(MOST_ITERATIONS):
        logs = digamma(counts)
        # Two matrix products do the work, unless tiny counts would underflow in them.
        if counts.min() > _SMALL_COUNT:
            weights = np.exp(logs)
            totals = weights * ((1 / (scaled @ weights)) @ scaled)
        else:
            totals = softmax(evidence + logs, axis=1).sum(axis=0)
        counts, earlier = prior + totals, counts
        if converged := bool(np.abs(counts - earlier).max() < least_move):
            break
    return counts, softmax(evidence + logs, axis=1), converged


def _free_energy(evidence: Floats, prior: Floats, counts: Floats) -> float:
    expected_log = digamma(counts) - digamma(counts.sum())
    divergence = _log_beta(prior) - _log_beta(counts) + (counts - prior) @ expected_log
    return float(logsumexp(evidence + expected_log, axis=1).sum() - divergence)


def _log_beta(counts: Floats) -> float:
    return float(gammaln(counts).sum() - gammaln(counts.sum()))
