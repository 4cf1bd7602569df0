"""Run Markov chains until their draws are precise enough."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.random import Generator

from tomfit.arrays import Floats

# A batch has so many sweeps, and keeps a draw after every few of them.
SWEEPS, THINNING = 400, 4
DRAWS = SWEEPS // THINNING
# In sweeps x units, over all chains: some minutes.
_MOST_WORK = 5e8

# What a chain gives for each batch, by name. The first axis of each array is the draw.
Batch = dict[str, Floats]


@dataclass(frozen=True)
class Effort:
    effective_draws: float = 400
    chains: int = 4
    # Of each chain, warm-up included.
    least_batches: int = 5
    most_batches: int = 200


# For results that are averaged over many simulated studies.
ROUGH = Effort(effective_draws=0, chains=1)


def run_chains(
    chain: Callable[[Generator], Iterator[Batch]],
    watched: str,
    units: int,
    seed: int,
    effort: Effort,
) -> tuple[Batch, bool]:
    """Return the arrays as chains x draws x ..., and whether the watched one reached the target."""
    running = [chain(np.random.default_rng([seed, number])) for number in range(effort.chains)]
    batches: list[list[Batch]] = [[] for _ in running]

    def joined(name: str) -> Floats:
        # The first fifth is warm-up.
        kept = (own[len(own) // 5 :] for own in batches)
        return np.array([np.concatenate([batch[name] for batch in own]) for own in kept])

    most = min(effort.most_batches, int(_MOST_WORK / (effort.chains * SWEEPS * units)))
    wanted = effort.least_batches
    while True:
        for own, source in zip(batches, running, strict=True):
            own.extend(islice(source, wanted - len(own)))
        lack = effort.effective_draws / effective_draws(joined(watched)).min()
        if lack <= 1 or wanted >= most:
            return {name: joined(name) for name in batches[0][0]}, bool(lack <= 1)
        wanted = min(int(wanted * np.clip(lack, 1.25, 2)), most)


def effective_draws(draws: Floats) -> Floats:
    """Return what each quantity's draws (chains x draws x ...) are worth in independent ones.

    This is the estimate of Vehtari et al. (2021), in which chains or halves that disagree count
    as correlation.
    """
    length = draws.shape[1] // 2
    halves = np.concatenate([draws[:, :length], draws[:, -length:]])
    means = halves.mean(axis=1, keepdims=True)
    power = np.abs(np.fft.rfft(halves - means, 2 * length, axis=1)) ** 2
    covariance = np.fft.irfft(power.mean(axis=0), axis=0)[: length // 2 * 2] / length
    variance = covariance[0] + means[:, 0].var(axis=0, ddof=1)
    correlation = 1 - (covariance[0] - covariance) / np.maximum(variance, np.finfo(float).tiny)
    pairs = np.minimum.accumulate(correlation[::2] + correlation[1::2], axis=0).clip(min=0)
    return len(halves) * length / np.maximum(2 * pairs.sum(axis=0) - 1, 1)


def monte_carlo_error(draws: Floats) -> Floats:
    """Return the standard error of each quantity's mean."""
    return draws.std(axis=(0, 1)) / np.sqrt(effective_draws(draws))
