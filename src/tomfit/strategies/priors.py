"""Priors, each given by its quantile function.

Random draws are laid out in quantiles, where every prior is flat. So are grids, but for the normal.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv, ndtri

from tomfit.arrays import Floats


@dataclass(frozen=True)
class Uniform:
    low: float
    high: float

    def __str__(self) -> str:
        return f"uniform on ({self.low:g}, {self.high:g})"

    def quantile(self, share: Floats) -> Floats:
        return self.low + share * (self.high - self.low)


@dataclass(frozen=True)
class LogUniform:
    low: float
    high: float

    def __str__(self) -> str:
        return f"log-uniform on ({self.low:g}, {self.high:g})"

    def quantile(self, share: Floats) -> Floats:
        return self.low * (self.high / self.low) ** share


@dataclass(frozen=True)
class Normal:
    mean: float
    deviation: float

    def __str__(self) -> str:
        return f"normal with mean {self.mean:g} and SD {self.deviation:g}"

    def quantile(self, share: Floats) -> Floats:
        return self.mean + self.deviation * ndtri(share)


@dataclass(frozen=True)
class Beta:
    """A beta distribution, with a mass of `ends` at 0 and as much again at 1."""

    a: float
    b: float
    ends: float = 0.0

    def __str__(self) -> str:
        ends = f" with a mass of {self.ends:g} at each end" if self.ends else ""
        return f"beta({self.a:g}, {self.b:g}){ends}"

    def quantile(self, share: Floats) -> Floats:
        inner = np.clip((share - self.ends) / (1 - 2 * self.ends), 0, 1)
        return betaincinv(self.a, self.b, inner)


@dataclass(frozen=True)
class Fixed:
    value: float

    def __str__(self) -> str:
        return f"fixed at {self.value:g}"

    def quantile(self, share: Floats) -> Floats:
        return np.full(np.shape(share), float(self.value))


@dataclass(frozen=True)
class OneOf:
    values: tuple[float, ...]

    def __str__(self) -> str:
        return f"equal over {', '.join(f'{value:g}' for value in self.values)}"

    def quantile(self, share: Floats) -> Floats:
        places = np.minimum(share * len(self.values), len(self.values) - 1).astype(int)
        return np.array(self.values, dtype=float)[places]


Prior = Uniform | LogUniform | Normal | Beta | Fixed | OneOf

# Data can pull a parameter far into a normal's tail, which its own quantiles would hardly cover.
_GRID_SPREAD = 2.5


def grid_prior(prior: Prior) -> Prior:
    """Return the distribution in whose quantiles the grid is even."""
    return (
        Normal(prior.mean, _GRID_SPREAD * prior.deviation) if isinstance(prior, Normal) else prior
    )


def grid_stretch(prior: Prior) -> float:
    """Return how many times as wide as the prior that distribution is."""
    return _GRID_SPREAD if isinstance(prior, Normal) else 1.0


def grid_log_weight(prior: Prior, share: Floats) -> Floats:
    """Return the prior's log density at these coordinates of the grid."""
    if not isinstance(prior, Normal):
        return np.zeros(len(share))
    return np.log(_GRID_SPREAD) - (_GRID_SPREAD**2 - 1) * ndtri(share) ** 2 / 2
