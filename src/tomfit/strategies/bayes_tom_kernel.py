"""The arithmetic of Bayesian theory of mind, lane by lane. `bayes_tom` does the recursion.

Arrays of a simulated opponent's parameters are parameters x lanes: log volatility, logit dilution
if any, log temperature, bias.
"""

import math

import numpy as np

from tomfit.arrays import Floats
from tomfit.compiled import inlined, kernel
from tomfit.strategies.biased_logistic import FLOOR

_STEP = 1e-4


@inlined
def _squash(log_odds: float) -> float:
    return FLOOR + (1 - 2 * FLOOR) / (1 + np.exp(-log_odds))


@inlined
def _clamp(log_odds: float) -> float:
    """Leave log-odds nearly as they are, but within about 20.7 of zero."""
    probability = _squash(log_odds)
    return math.log(probability / (1 - probability))


@inlined
def _step(mean: float) -> float:
    return _STEP * mean if abs(mean) >= 1 else _STEP


@inlined
def _spread(variances: Floats, gradient: Floats, lane: int) -> float:
    """Return the variance of a simulated opponent's log-odds."""
    total = 0.0
    for index in range(len(variances)):
        total += variances[index, lane] * gradient[index, lane] ** 2
    return total


@kernel
def predict_from_mean(mean: Floats, variance: Floats) -> Floats:
    second = np.empty(len(mean))
    for lane in range(len(mean)):
        second[lane] = _squash(mean[lane] / math.sqrt(1 + 0.36 * variance[lane]))
    return second


@kernel
def predict_from_opponent(odds: Floats, variances: Floats, gradient: Floats) -> Floats:
    spread = np.empty(len(odds))
    for lane in range(len(odds)):
        spread[lane] = _spread(variances, gradient, lane)
    return predict_from_mean(odds, spread)


@kernel
def track_mean(
    mean: Floats, variance: Floats, log_volatility: Floats, other: Floats
) -> tuple[Floats, Floats]:
    """Update level 0's belief about the other's log-odds."""
    new_mean, new_variance = np.empty(len(mean)), np.empty(len(mean))
    for lane in range(len(mean)):
        expected, wider = _squash(mean[lane]), variance[lane] + np.exp(log_volatility[lane])
        new_variance[lane] = 1 / (1 / wider + expected * (1 - expected))
        new_mean[lane] = _clamp(mean[lane] + new_variance[lane] * (other[lane] - expected))
    return new_mean, new_variance


@kernel
def level_likelihood(odds: Floats, variances: Floats, gradient: Floats, other: Floats) -> Floats:
    """VBA's approximation of exp(E[log likelihood]) of the other's move."""
    likelihood = np.empty(len(odds))
    for lane in range(len(odds)):
        spread, towards = _spread(variances, gradient, lane), odds[lane] * (2 * other[lane] - 1)
        shrunk = (towards - 0.319 * spread**0.781) / math.sqrt(1 + 0.205 * spread**0.870)
        likelihood[lane] = 1 / (1 + np.exp(-shrunk))
    return likelihood


@kernel
def track_parameters(
    means: Floats,
    variances: Floats,
    odds: Floats,
    gradient: Floats,
    belief: Floats,
    log_volatility: Floats,
    other: Floats,
) -> tuple[Floats, Floats]:
    """Update the belief about a simulated opponent's parameters. Only her volatility drifts."""
    new_means, new_variances = np.empty_like(means), np.empty_like(means)
    for lane in range(len(odds)):
        expected = _squash(odds[lane])
        for index in range(len(means)):
            wider = variances[index, lane] + (np.exp(log_volatility[lane]) if index == 0 else 0.0)
            slope = gradient[index, lane]
            variance = 1 / (1 / wider + belief[lane] * expected * (1 - expected) * slope**2)
            change = belief[lane] * variance * slope * (other[lane] - expected)
            new_means[index, lane] = _clamp(means[index, lane] + change)
            new_variances[index, lane] = variance
    return new_means, new_variances


@kernel
def nudged(means: Floats) -> Floats:
    """Return the learning parameters at their means, and again with each one nudged."""
    learning = len(means) - 2
    variants = np.empty((learning + 1, learning, means.shape[1]))
    for variant in range(learning + 1):
        for index in range(learning):
            for lane in range(means.shape[1]):
                mean = means[index, lane]
                variants[variant, index, lane] = mean + _step(mean) * (variant == index + 1)
    return variants


@kernel
def odds_and_gradient(advantages: Floats, means: Floats) -> tuple[Floats, Floats]:
    """Return an opponent's log-odds and their forward differences, from each `nudged` advantage."""
    odds, gradient = np.empty(means.shape[1]), np.empty_like(means)
    for lane in range(len(odds)):
        advantage, log_temperature, bias = advantages[0, lane], means[-2, lane], means[-1, lane]
        rate = np.exp(-log_temperature)
        odds[lane] = _clamp(advantage * rate + bias)
        for index in range(len(means)):
            step = _step(means[index, lane])
            if index < len(means) - 2:
                moved = advantages[index + 1, lane] * rate + bias
            elif index == len(means) - 2:
                moved = advantage * np.exp(-log_temperature - step) + bias
            else:
                moved = advantage * rate + bias + step
            gradient[index, lane] = (_clamp(moved) - odds[lane]) / step
    return odds, gradient
