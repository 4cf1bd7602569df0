"""The exact posterior and marginal likelihood, by sampling.

Sequential Monte Carlo serves any data. For many subjects importance sampling is far cheaper, so
it is tried first.
"""

from dataclasses import dataclass, replace

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.inference.group.importance import importance_fit
from tomfit.inference.group.islands import Island, Precision, island_weights, until_precise
from tomfit.inference.group.particles import run_island
from tomfit.inference.group.result import GroupFit, by_family, relative_to_null

MANY_SUBJECTS = 500
MOST_ISLANDS = 1024
# In particles x subjects x models; about a minute.
_MOST_WORK = 3e9
_DRAWS_A_PARTICLE = 2


@dataclass(frozen=True)
class _Particles(Island):
    assignments: Floats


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
    evidence = np.exp(relative_to_null(rounded, prior))[canonical]
    problem = evidence, prior, is_learned, families, seed, precision
    fit = None
    if len(evidence) >= MANY_SUBJECTS and not _leaves_nothing_to_chance(rounded):
        fit = importance_fit(*problem)
    fit = fit or _sequential_fit(*problem)
    return replace(fit, assignments=fit.assignments[np.argsort(canonical)])


def _leaves_nothing_to_chance(below_best: Floats) -> bool:
    """Say whether the data are decisive or without information. Particles then make no error."""
    return bool(np.exp(below_best).sum() < len(below_best) + 1 or not below_best.any())


def _sequential_fit(
    evidence: Floats,
    prior: Floats,
    is_learned: bool,
    families: Integers,
    seed: int,
    precision: Precision,
) -> GroupFit:
    family_prior = by_family(prior, families)

    def island(number: int) -> _Particles:
        random = np.random.default_rng([seed, number])
        order = random.permutation(len(evidence))
        log_marginal, counts, scales, shares = run_island(
            evidence[order], prior, is_learned, precision.particles, random
        )
        posterior = scales[:, None] * family_prior + by_family(counts, families)
        draws = random.standard_gamma(posterior.repeat(_DRAWS_A_PARTICLE, axis=0))
        draws /= draws.sum(axis=1, keepdims=True)
        assignments = by_family(shares, families)[np.argsort(order)]
        if is_learned:
            mean = (posterior / posterior.sum(axis=1, keepdims=True)).mean(axis=0)
        else:
            # Expected numbers of users vary less than drawn ones.
            expected = family_prior + assignments.sum(axis=0)
            mean = expected / expected.sum()
        weights = np.full(len(draws), 1 / len(draws))
        return _Particles(log_marginal, mean, draws, weights, assignments)

    most = min(MOST_ISLANDS, _MOST_WORK / (precision.particles * evidence.size))
    fit, islands = until_precise(island, precision, most)
    assignments = [island.assignments for island in islands]
    return replace(fit, assignments=np.tensordot(island_weights(islands), assignments, axes=1))
