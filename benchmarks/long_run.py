"""A reference for one player's evidence, which shares no code with tomfit's integrators or replay.

Particles are annealed from the prior to the posterior by Metropolis moves. Student's t kernels
around some of them then serve as the proposal of plain importance sampling.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import gammaln, logsumexp, ndtr, softmax

PARTICLES = 4096
MOVES = 4
KERNELS = 240
NEIGHBOURS = 200
FREEDOM = 4
PRIOR_SHARE = 0.1
BATCH = 8192
# While its standard error is larger, a run starts again with more kernels.
STANDARD_ERROR = 0.02
MOST_ATTEMPTS = 4


class Reference(NamedTuple):
    log_evidence: float
    standard_error: float
    max_log_likelihood: float
    # Parameters x (mean, lower, upper).
    posteriors: np.ndarray


def long_run(definition, priors, seat, own, other, draws=150_000, seed=0):
    """`definition` is a strategy's module. Points are the probits of the priors' quantiles."""
    random, best = np.random.default_rng(seed), []

    def values_at(points):
        shares = ndtr(points.T).clip(1e-15, 1 - 1e-15)
        return {name: priors[name].quantile(row) for name, row in zip(priors, shares, strict=True)}

    def log_likelihood(points):
        found = _replay(definition, values_at(points), len(points), seat, own, other)
        best.append((found.max(), points[found.argmax()].copy()))
        return found

    warm, cold = _anneal(log_likelihood, len(priors), random)
    kernels = [_kernels(warm, KERNELS // 4, random)]
    for _ in range(MOST_ATTEMPTS):
        kernels.append(_kernels(cold, KERNELS, random))
        centres, roots = (np.concatenate(part) for part in zip(*kernels, strict=True))
        batches = [_draw(centres, roots, random) for _ in range(draws // BATCH)]
        log_weights = np.concatenate([log_likelihood(points) + ratio for points, ratio in batches])
        drawn, weights = np.concatenate([points for points, _ in batches]), softmax(log_weights)
        standard_error = np.sqrt((weights**2).sum() - 1 / len(weights))
        if standard_error < STANDARD_ERROR:
            break
        cold = random.choice(drawn, PARTICLES, p=weights)
        heights = log_likelihood(cold)
        for _ in range(5 * MOVES):
            _move(log_likelihood, cold, heights, 1, random)
    values = values_at(drawn).values()
    tails = {"q": [0.05, 0.95], "weights": weights, "method": "inverted_cdf"}
    for scale in np.geomspace(1, 0.02, 12):
        steps = cold[random.integers(PARTICLES, size=(2, 1024))]
        log_likelihood(max(best, key=lambda pair: pair[0])[1] + scale * (steps[0] - steps[1]))
    return Reference(
        logsumexp(log_weights, b=1 / len(weights)),
        standard_error,
        max(height for height, _ in best),
        np.array([[weights @ column, *np.quantile(column, **tails)] for column in values]),
    )


def _replay(definition, parameters, lanes, seat, own, other):
    state, total = definition.start(seat, parameters, lanes), np.zeros(lanes)
    for action, seen in zip(own, other, strict=True):
        values = definition.value(state, seat, parameters)
        if "temperature" in parameters:
            gaps = (values[1 - action] - values[action]) / parameters["temperature"]
            total -= np.maximum(gaps, 0) + np.log(1 + np.exp(-np.abs(gaps)))
        else:
            total += np.log(values[action])
        moves = np.full(lanes, action), np.full(lanes, seen)
        state = definition.learn(state, seat, parameters, *moves)
    return total


def _anneal(log_likelihood, axes, random):
    """Return the particles one step before the posterior, and at it."""
    points, power = random.standard_normal((4 * PARTICLES, axes)), 0.0
    heights = log_likelihood(points)

    def surplus(step):
        return 1 / (softmax(step * heights) ** 2).sum() - PARTICLES / 3

    while power < 1:
        warm = points[:PARTICLES].copy()
        step = 1 - power if surplus(1 - power) > 0 else brentq(surplus, 0, 1 - power)
        kept = random.choice(len(points), PARTICLES, p=softmax(step * heights))
        points, heights, power = points[kept], heights[kept], power + step
        for _ in range(MOVES):
            _move(log_likelihood, points, heights, power, random)
    return warm, points


def _move(log_likelihood, points, heights, power, random):
    """Make a Metropolis move in place, by the difference between two other particles."""
    jumps = points[random.permutation(PARTICLES)] - points[random.permutation(PARTICLES)]
    moved = points + jumps * np.exp(random.uniform(-2.5, 0, (PARTICLES, 1)))
    found = log_likelihood(moved)
    gain = power * (found - heights) + (points**2 - moved**2).sum(axis=1) / 2
    accepted = gain > -random.exponential(size=PARTICLES)
    points[accepted], heights[accepted] = moved[accepted], found[accepted]


def _kernels(particles, count, random):
    centres = particles[random.choice(len(particles), count, replace=False)]
    whitening = np.linalg.inv(np.linalg.cholesky(np.cov(particles.T)))
    roots, distinct = [], np.unique(particles, axis=0)
    for centre in centres:
        offsets = distinct - centre
        near = offsets[np.argsort(((offsets @ whitening.T) ** 2).sum(axis=1))[:NEIGHBOURS]]
        roots.append(np.linalg.cholesky(near.T @ near / NEIGHBOURS))
    return centres, np.array(roots)


def _draw(centres, roots, random):
    """Return points, and the log of the prior's density over the proposal's at each."""
    axes, chosen = centres.shape[1], random.integers(len(centres), size=BATCH)
    normal = random.standard_normal((BATCH, axes))
    spread = np.sqrt(FREEDOM / random.chisquare(FREEDOM, (BATCH, 1)))
    points = centres[chosen] + spread * np.einsum("nij,nj->ni", roots[chosen], normal)
    points = np.where(random.random((BATCH, 1)) < PRIOR_SHARE, normal, points)
    constant = gammaln((FREEDOM + axes) / 2) - gammaln(FREEDOM / 2)
    constant -= axes / 2 * np.log(FREEDOM * np.pi) + np.log(len(centres))
    density, columns = np.zeros(BATCH), points.T.copy()
    for centre, inverse in zip(centres, np.linalg.inv(roots), strict=True):
        distances = ((inverse @ (columns - centre[:, None])) ** 2).sum(axis=0)
        density += inverse.diagonal().prod() / (1 + distances / FREEDOM) ** ((FREEDOM + axes) / 2)
    log_prior = -(points**2).sum(axis=1) / 2 - axes / 2 * np.log(2 * np.pi)
    log_kernels = np.log((1 - PRIOR_SHARE) * density) + constant
    return points, log_prior - np.logaddexp(log_kernels, np.log(PRIOR_SHARE) + log_prior)
