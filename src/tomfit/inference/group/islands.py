"""Independent samples of the posterior, added until their spread shows a small enough error."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
from scipy.special import logsumexp, softmax

from tomfit.arrays import Floats
from tomfit.inference.group.result import GroupFit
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


@dataclass(frozen=True)
class Island:
    log_marginal: float
    # Of the families' frequencies.
    mean: Floats
    draws: Floats
    # Of the draws. They sum to 1.
    weights: Floats


AnyIsland = TypeVar("AnyIsland", bound=Island)


def until_precise(
    island: Callable[[int], AnyIsland], precision: Precision, most: float
) -> tuple[GroupFit, list[AnyIsland]]:
    """Return the fit, which still lacks its assignments, and the islands that it took."""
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
            return replace(fit, converged=bool(excess <= 1)), islands
        wanted = min(len(islands) * np.clip(1.1 * excess**2, 1.25, 4), most)
        islands += [island(number) for number in range(len(islands), int(wanted))]


def island_weights(islands: Sequence[Island]) -> Floats:
    """Weigh the islands by their marginal likelihoods, as if they had been one population."""
    return softmax([island.log_marginal for island in islands])


def draw_weights(islands: Sequence[Island]) -> Floats:
    return (island_weights(islands)[:, None] * [island.weights for island in islands]).ravel()


def _merge(islands: Sequence[Island]) -> GroupFit:
    weights, count = island_weights(islands), len(islands)

    def mean_and_error(values: Floats) -> tuple[Floats, Floats]:
        mean = weights @ values
        # The jackknife, which stays honest when one island outweighs the rest.
        shifts = (weights / np.maximum(1 - weights, 1e-12))[:, None] * (values - mean)
        return mean, np.sqrt((count - 1) * shifts.var(axis=0))

    frequency, frequency_error = mean_and_error(np.array([island.mean for island in islands]))
    leads = [
        np.bincount(island.draws.argmax(axis=1), island.weights, len(frequency))
        for island in islands
    ]
    exceedance, exceedance_error = mean_and_error(np.array(leads))
    lower, upper = np.quantile(
        np.concatenate([island.draws for island in islands]),
        TAILS,
        axis=0,
        weights=draw_weights(islands),
        method="inverted_cdf",
    )
    log_total = logsumexp([island.log_marginal for island in islands])
    return GroupFit(
        frequency,
        lower,
        upper,
        # Rounding can lift a sum of weights above 1.
        exceedance / exceedance.sum(),
        assignments=np.empty((0, len(frequency))),
        log_bayes_factor=float(log_total - np.log(count)),
        converged=False,
        frequency_error=frequency_error,
        exceedance_error=exceedance_error,
        log_bayes_factor_error=float(weights.std(ddof=1) * np.sqrt(count)),
    )
