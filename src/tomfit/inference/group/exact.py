"""The exact posterior and marginal likelihood, by sampling.

Independent islands of particles are added until their spread shows that the Monte Carlo error is
within the targets.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import logsumexp, softmax

from tomfit.arrays import Floats, Integers
from tomfit.inference.group.particles import run_island
from tomfit.inference.group.result import GroupFit, by_family, relative_to_null
from tomfit.inference.intervals import TAILS


@dataclass(frozen=True)
class Precision:
    """The Monte Carlo standard errors to reach."""

    frequency: float = 0.002
    exceedance: float = 0.005
    risk: float = 0.004
    log_bayes_factor: float = np.inf
    # The islands to start with, and the particles in each.
    islands: int = 16
    particles: int = 250


MOST_ISLANDS = 1024
# In particles x subjects x models; about a minute.
_MOST_WORK = 3e9
_DRAWS_A_PARTICLE = 2


@dataclass(frozen=True)
class _Island:
    log_marginal: float
    assignments: Floats
    # Of the families' frequencies.
    mean: Floats
    draws: Floats


def exact_fit(
    log_evidence: Floats,
    prior: Floats,
    is_learned: bool,
    families: Integers,
    seed: int,
    precision: Precision,
) -> GroupFit:
    """A learned prior count multiplies `prior`."""
    # Rounding and sorting make the sampler's path the same for rows in any order and with any
    # constants added.
    rounded = np.round(log_evidence - log_evidence.max(axis=1, keepdims=True), 7)
    canonical = np.lexsort(rounded.T)
    evidence = np.exp(relative_to_null(rounded, prior))
    family_prior = by_family(prior, families)

    def island(number: int) -> _Island:
        random = np.random.default_rng([seed, number])
        order = random.permutation(canonical)
        log_marginal, counts, scales, shares = run_island(
            evidence[order], prior, is_learned, precision.particles, random
        )
        posterior = scales[:, None] * family_prior + by_family(counts, families)
        draws = random.standard_gamma(posterior.repeat(_DRAWS_A_PARTICLE, axis=0))
        assignments = by_family(shares, families)[np.argsort(order)]
        if is_learned:
            mean = (posterior / posterior.sum(axis=1, keepdims=True)).mean(axis=0)
        else:
            # Expected numbers of users vary less than drawn ones.
            expected = family_prior + assignments.sum(axis=0)
            mean = expected / expected.sum()
        return _Island(log_marginal, assignments, mean, draws / draws.sum(axis=1, keepdims=True))

    most = min(MOST_ISLANDS, _MOST_WORK / (precision.particles * evidence.size))
    islands = [island(number) for number in range(precision.islands)]
    while True:
        fit = _merge(islands)
        excess = max(
            fit.frequency_error.max() / precision.frequency,
            fit.exceedance_error.max() / precision.exceedance,
            fit.risk_error / precision.risk,
            fit.log_bayes_factor_error / precision.log_bayes_factor,
        )
        if excess <= 1 or len(islands) + 1 > most:
            return replace(fit, converged=bool(excess <= 1))
        wanted = min(len(islands) * np.clip(1.1 * excess**2, 1.25, 4), most)
        islands += [island(number) for number in range(len(islands), int(wanted))]


def _merge(islands: list[_Island]) -> GroupFit:
    """Weigh the islands by their marginal likelihoods, as if they had been one population."""
    log_marginals = np.array([island.log_marginal for island in islands])
    weights, count = softmax(log_marginals), len(islands)

    def mean_and_error(values: Floats) -> tuple[Floats, Floats]:
        mean = weights @ values
        # The jackknife, which stays honest when one island outweighs the rest.
        shifts = (weights / np.maximum(1 - weights, 1e-12))[:, None] * (values - mean)
        return mean, np.sqrt((count - 1) * shifts.var(axis=0))

    assignments = np.array([island.assignments for island in islands])
    draws = np.array([island.draws for island in islands])
    frequency, frequency_error = mean_and_error(np.array([island.mean for island in islands]))
    leads = draws.argmax(axis=2)[..., None] == np.arange(len(frequency))
    exceedance, exceedance_error = mean_and_error(leads.mean(axis=1))
    lower, upper = np.quantile(
        draws.reshape(-1, len(frequency)),
        TAILS,
        axis=0,
        weights=weights.repeat(draws.shape[1]),
        method="inverted_cdf",
    )
    return GroupFit(
        frequency,
        lower,
        upper,
        exceedance,
        np.tensordot(weights, assignments, axes=1),
        log_bayes_factor=float(logsumexp(log_marginals) - np.log(count)),
        converged=False,
        frequency_error=frequency_error,
        exceedance_error=exceedance_error,
        log_bayes_factor_error=float(weights.std(ddof=1) * np.sqrt(count)),
    )
