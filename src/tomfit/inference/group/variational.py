"""The variational posterior, which SPM and VBA compute."""

import numpy as np
from scipy.special import digamma, gammaln, logsumexp

from tomfit.arrays import Floats
from tomfit.inference.group import dirichlet
from tomfit.inference.group.result import GroupFit, relative_to_null

# Weak data converges slowly, and a loose rule then stops far from the fixed point.
_LEAST_MOVE = 1e-10
MOST_ITERATIONS = 200_000


def variational_fit(log_evidence: Floats, prior: Floats) -> GroupFit:
    """Fit subjects x models, given each model's prior count."""
    evidence = relative_to_null(log_evidence, prior)
    counts, converged = prior, False
    for _ in range(MOST_ITERATIONS):
        logs = evidence + digamma(counts)
        assignments = np.exp(logs - logs.max(axis=1, keepdims=True))
        assignments /= assignments.sum(axis=1, keepdims=True)
        counts, earlier = prior + assignments.sum(axis=0), counts
        if np.abs(counts - earlier).max() < _LEAST_MOVE * max(1.0, len(evidence) / 100):
            converged = True
            break
    return GroupFit(
        counts / counts.sum(),
        *dirichlet.interval(counts),
        dirichlet.exceedance(counts),
        assignments,
        _free_energy(evidence, prior, counts),
        converged,
    )


def _free_energy(evidence: Floats, prior: Floats, counts: Floats) -> float:
    expected_log = digamma(counts) - digamma(counts.sum())
    divergence = _log_beta(prior) - _log_beta(counts) + (counts - prior) @ expected_log
    return float(logsumexp(evidence + expected_log, axis=1).sum() - divergence)


def _log_beta(counts: Floats) -> float:
    return float(gammaln(counts).sum() - gammaln(counts.sum()))
