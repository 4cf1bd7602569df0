"""Summaries of a Dirichlet distribution."""

import numpy as np
from scipy.special import betaincinv, gammainc, gammainccinv, gammaincinv, gammaln

from tomfit.arrays import Floats
from tomfit.inference.intervals import TAILS

_TAIL = 1e-15
_POINTS = 600


def interval(counts: Floats) -> tuple[Floats, Floats]:
    if len(counts) == 1:
        return np.ones(1), np.ones(1)
    lower, upper = (betaincinv(counts, counts.sum() - counts, tail) for tail in TAILS)
    return lower, upper


def exceedance(counts: Floats) -> Floats:
    """Return each component's probability of being the largest. The counts sum to 1 or more.

    The components are normalised gamma variables, so this is one gamma density times the others'
    distribution functions, integrated in log x over just the range in which the largest falls.
    """
    low = max(gammaincinv(counts, _TAIL).max(), _TAIL)
    log_x, step = np.linspace(
        np.log(low), np.log(gammainccinv(counts, _TAIL).max()), _POINTS, retstep=True
    )
    x, shape = np.exp(log_x), counts[:, None]
    log_below = np.log(gammainc(shape, x))
    log_density = shape * log_x - x - gammaln(shape)
    shares = np.exp(log_density + log_below.sum(axis=0) - log_below).sum(axis=1) * step
    return shares / shares.sum()
