"""The proposal of importance sampling: a mixture of Gaussians, fitted to weighted points.

Points are axes x points, in coordinates where the prior is a standard normal. Sums over points are
made in kernels, since BLAS would let their last bits depend on the number of cores.
"""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy.special import ndtri

from tomfit.arrays import Floats, Integers
from tomfit.compiled import kernel
from tomfit.strategies.vector_math import LOG2_E, exp2

# This share of each Gaussian's points is spread twice as wide, which gives it heavy tails.
_WIDE_SHARE = 0.15
# The prior stays in the mixture, so that no weight exceeds the likelihood over this share.
_PRIOR_SHARE = 0.05
# Effective points for each Gaussian and axis.
_POINTS_AN_AXIS = 8
_TRAINING_POINTS_A_GAUSSIAN = 200
_EM_STEPS = 8
_INFLATION = 1.1
_NEGLIGIBLE = 1e-6
_POINTS_IN_CACHE = 4096


@dataclass(frozen=True)
class Mixture:
    shares: Floats
    means: Floats
    covariances: Floats

    @cached_property
    def _roots(self) -> Floats:
        return np.linalg.cholesky(self.covariances).astype(float)

    @cached_property
    def _whitening(self) -> Floats:
        return np.linalg.inv(self._roots).astype(float)

    def draw(self, count: int, seed: int) -> Floats:
        """Return so many points, a power of two. Each seed scrambles the Sobol points anew."""
        picks, normals = _sobol(self.means.shape[1], count, seed)
        borders = np.outer(self.shares, [1 - _WIDE_SHARE, _WIDE_SHARE]).cumsum()[:-1]
        gaussian, is_wide = np.divmod(np.searchsorted(borders, picks), 2)
        offsets = np.einsum("nij,nj->ni", self._roots[gaussian], normals) * (1 + is_wide[:, None])
        return np.ascontiguousarray((self.means[gaussian] + offsets).T)

    def densities(self, points: Floats) -> Floats:
        """Return Gaussians x points: what each adds to the mixture's density."""
        return _densities(points, self.shares, self.means, self._whitening)

    def density(self, points: Floats) -> Floats:
        parts = np.array_split(points, 1 + points.shape[1] // _POINTS_IN_CACHE, axis=1)
        return np.concatenate([self.densities(part.copy()).sum(axis=0) for part in parts])


def prior_mixture(axes: int) -> Mixture:
    return Mixture(np.ones(1), np.zeros((1, axes)), np.eye(axes)[None])


def log_prior(points: Floats) -> Floats:
    return -((points**2).sum(axis=0) + len(points) * math.log(2 * math.pi)) / 2


def effective_count(weights: Floats) -> float:
    return weights.sum() ** 2 / (weights**2).sum()


def evenly_drawn(weights: Floats, count: int) -> Integers:
    """Resample systematically: each index comes up in proportion to its weight."""
    totals = weights.cumsum()
    return np.searchsorted(totals, (np.arange(count) + 0.5) / count * totals[-1])


def fitted_mixture(points: Floats, weights: Floats, most_gaussians: int) -> Mixture:
    axes, effective = len(points), effective_count(weights)
    training = evenly_drawn(weights, _TRAINING_POINTS_A_GAUSSIAN * most_gaussians)
    kept, counts = np.unique(training, return_counts=True)
    points, weights = points.take(kept, axis=1), counts / len(training)
    gaussians = int(np.clip(effective / (_POINTS_AN_AXIS * axes), 1, most_gaussians))
    memberships = _around_centres(points, weights, gaussians)
    for _ in range(_EM_STEPS):
        memberships = _matching(points, memberships * weights, effective).densities(points)
        memberships /= memberships.sum(axis=0)
    found, prior = _matching(points, memberships * weights, effective), prior_mixture(axes)
    return Mixture(
        np.append((1 - _PRIOR_SHARE) * found.shares, _PRIOR_SHARE),
        np.concatenate([found.means, prior.means]),
        np.concatenate([_INFLATION * found.covariances, prior.covariances]),
    )


def _around_centres(points: Floats, weights: Floats, count: int) -> Floats:
    """Return clusters x points, 1 where a point belongs. Centres are chosen as in k-means++."""
    distances = np.empty((count, len(weights)))
    chances = weights
    for cluster in range(count):
        centre = points[:, evenly_drawn(chances, 1)]
        distances[cluster] = ((points - centre) ** 2).sum(axis=0)
        chances = weights * distances[: cluster + 1].min(axis=0)
    return (distances.argmin(axis=0) == np.arange(count)[:, None]).astype(float)


def _matching(points: Floats, weights: Floats, effective: float) -> Mixture:
    """Return a Gaussian for each row of weights. One with few points leans on the others' shape."""
    axes = len(points)
    shares, means, covariances = _moments(
        points.T.copy(), weights[weights.max(axis=1) > _NEGLIGIBLE]
    )
    # A few points say nothing of the directions that they do not span.
    typical = (shares[:, None, None] * covariances).sum(axis=0) + np.eye(axes) / effective**2
    leaning = (axes / (axes + effective * shares))[:, None, None]
    return Mixture(shares / shares.sum(), means, covariances + leaning * (typical - covariances))


@lru_cache(maxsize=64)
def _sobol(axes: int, count: int, seed: int) -> tuple[Floats, Floats]:
    """Return a uniform number for each point, and points x axes of normal ones."""
    # This takes longer to import than most studies take to fit.
    from scipy.stats import qmc

    shares = qmc.Sobol(1 + axes, seed=seed).random(count).clip(min=1e-10)
    return shares[:, 0], ndtri(shares[:, 1:])


@kernel
def _densities(points: Floats, shares: Floats, means: Floats, whitening: Floats) -> Floats:
    axes, count = points.shape
    found, whitened = np.zeros((len(shares), count)), np.empty(count)
    wide_height = _WIDE_SHARE / 2.0**axes
    for gaussian in range(len(shares)):
        row, height = found[gaussian], shares[gaussian]
        for axis in range(axes):
            height *= whitening[gaussian, axis, axis] / math.sqrt(2 * math.pi)
            whitened[:] = 0.0
            for other in range(axis + 1):
                factor, mean = whitening[gaussian, axis, other], means[gaussian, other]
                for point in range(count):
                    whitened[point] += factor * (points[other, point] - mean)
            for point in range(count):
                row[point] += whitened[point] * whitened[point]
        for point in range(count):
            # The floor keeps products clear of subnormal numbers, which are slow.
            wide = exp2(max(-row[point] * (LOG2_E / 8), -200.0))
            row[point] = height * wide * (wide_height + (1 - _WIDE_SHARE) * wide * wide * wide)
    return found


@kernel
def _moments(rows: Floats, weights: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the total, mean and covariance of the points (as rows) under each row of weights."""
    count, axes = rows.shape
    totals, means = np.zeros(len(weights)), np.zeros((len(weights), axes))
    covariances = np.zeros((len(weights), axes, axes))
    for gaussian in range(len(weights)):
        mean, covariance = means[gaussian], covariances[gaussian]
        for point in range(count):
            weight = weights[gaussian, point]
            if weight > _NEGLIGIBLE:
                totals[gaussian] += weight
                for axis in range(axes):
                    weighted = weight * rows[point, axis]
                    mean[axis] += weighted
                    for other in range(axis + 1):
                        covariance[axis, other] += weighted * rows[point, other]
        for axis in range(axes):
            mean[axis] /= totals[gaussian]
            for other in range(axis + 1):
                moment = covariance[axis, other] / totals[gaussian] - mean[axis] * mean[other]
                covariance[axis, other] = covariance[other, axis] = moment
    return totals, means, covariances
