"""The variational posterior, which SPM and VBA compute."""

import numpy as np
from scipy.special import digamma, gammaln, logsumexp

from tomfit.arrays import Floats, Integers
from tomfit.inference.group import dirichlet
from tomfit.inference.group.result import GroupFit, by_family, relative_to_null

# Weak data converges slowly, and a loose rule then stops far from the fixed point.
_LEAST_MOVE = 1e-10
MOST_ITERATIONS = 200_000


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
    for _ in range(MOST_ITERATIONS):
        logs = evidence + digamma(counts)
        assignments = np.exp(logs - logs.max(axis=1, keepdims=True))
        assignments /= assignments.sum(axis=1, keepdims=True)
        counts, earlier = prior + assignments.sum(axis=0), counts
        if np.abs(counts - earlier).max() < _LEAST_MOVE * max(1.0, len(evidence) / 100):
            return counts, assignments, True
    return counts, assignments, False


def _free_energy(evidence: Floats, prior: Floats, counts: Floats) -> float:
    expected_log = digamma(counts) - digamma(counts.sum())
    divergence = _log_beta(prior) - _log_beta(counts) + (counts - prior) @ expected_log
    return float(logsumexp(evidence + expected_log, axis=1).sum() - divergence)


def _log_beta(counts: Floats) -> float:
    return float(gammaln(counts).sum() - gammaln(counts.sum()))
