"""The random steps that the compiled samplers share."""

import math

from numpy.random import Generator

from tomfit.arrays import Floats
from tomfit.compiled import inlined


@inlined
def pick(shares: Floats, point: float) -> int:
    """Return the share in which a point between 0 and their sum falls."""
    # Counting instead of stopping early: the branch would be mispredicted nearly every time.
    chosen, below = 0, 0.0
    for index in range(len(shares) - 1):
        below += shares[index]
        chosen += below <= point
    return chosen


@inlined
def draw_frequencies(counts: Floats, random: Generator) -> Floats:
    """Replace the counts by a draw from their Dirichlet distribution."""
    for model in range(len(counts)):
        counts[model] = random.standard_gamma(counts[model])
    counts /= counts.sum()
    return counts


@inlined
def accepts(log_ratio: float, random: Generator) -> bool:
    """Decide a Metropolis move."""
    return log_ratio > -random.standard_exponential()


@inlined
def log_uniform(low: float, high: float, random: Generator) -> float:
    return low * math.exp(random.random() * math.log(high / low))


@inlined
def any_step(shortest: float, longest: float, random: Generator) -> float:
    """Draw a step of a random walk. Its scale is drawn too, so nothing needs tuning."""
    return log_uniform(shortest, longest, random) * random.standard_normal()
