"""The arithmetic of Bayesian theory of mind, lane by lane. `bayes_tom` does the recursion.

Arrays of a simulated opponent's parameters are parameters x lanes: log volatility, logit dilution
if any, log temperature, bias. Lanes are the innermost loop, so that it vectorises.
"""

import math

import numpy as np

from tomfit.arrays import Floats
from tomfit.compiled import inlined, kernel
from tomfit.strategies.biased_logistic import FLOOR
from tomfit.strategies.vector_math import exp, log_of_large

_STEP = 1e-4
# A smaller variance changes nothing.
_LEAST_SPREAD = 1e-30


@inlined
def _squash(log_odds: float) -> float:
    return FLOOR + (1 - 2 * FLOOR) / (1 + exp(-log_odds))


@inlined
def _clamp(log_odds: float) -> float:
    """Return the log-odds of `_squash`: nearly as they were, but within about 20.7 of zero."""
    against = exp(-abs(log_odds))
    odds = (1 - FLOOR + FLOOR * against) / (FLOOR + (1 - FLOOR) * against)
    return math.copysign(log_of_large(odds), log_odds)


@inlined
def _step(mean: float) -> float:
    return _STEP * mean if abs(mean) >= 1 else _STEP


@inlined
def _spread(variances: Floats, gradient: Floats) -> Floats:
    """Return the variance of a simulated opponent's log-odds."""
    total = np.zeros(variances.shape[1])
    for index in range(len(variances)):
        for lane in range(len(total)):
            total[lane] += variances[index, lane] * gradient[index, lane] ** 2
    return total


@kernel
def predict_from_mean(mean: Floats, variance: Floats) -> Floats:
    second = np.empty(len(mean))
    for lane in range(len(mean)):
        second[lane] = _squash(mean[lane] / math.sqrt(1 + 0.36 * variance[lane]))
    return second


@kernel
def predict_from_opponent(odds: Floats, variances: Floats, gradient: Floats) -> Floats:
    return predict_from_mean(odds, _spread(variances, gradient))


@kernel
def track_mean(
    mean: Floats, variance: Floats, log_volatility: Floats, other: Floats
) -> tuple[Floats, Floats]:
    """Update level 0's belief about the other's log-odds."""
    new_mean, new_variance = np.empty(len(mean)), np.empty(len(mean))
    for lane in range(len(mean)):
        expected, wider = _squash(mean[lane]), variance[lane] + exp(log_volatility[lane])
        new_variance[lane] = wider / (1 + wider * expected * (1 - expected))
        new_mean[lane] = mean[lane] + new_variance[lane] * (other[lane] - expected)
    for lane in range(len(mean)):
        new_mean[lane] = _clamp(new_mean[lane])
    return new_mean, new_variance


@kernel
def level_likelihood(odds: Floats, variances: Floats, gradient: Floats, other: Floats) -> Floats:
    """VBA's approximation of exp(E[log likelihood]) of the other's move."""
    spread, likelihood = _spread(variances, gradient), np.empty(len(odds))
    for lane in range(len(odds)):
        log_spread = log_of_large(max(spread[lane] / _LEAST_SPREAD, 1.0)) + math.log(_LEAST_SPREAD)
        towards = odds[lane] * (2 * other[lane] - 1) - 0.319 * exp(0.781 * log_spread)
        shrunk = towards / math.sqrt(1 + 0.205 * exp(0.870 * log_spread))
        likelihood[lane] = 1 / (1 + exp(-shrunk))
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
    new_means, new_variances = np.empty_like(means), variances.copy()
    information, surprise = np.empty(len(odds)), np.empty(len(odds))
    for lane in range(len(odds)):
        expected = _squash(odds[lane])
        information[lane] = belief[lane] * expected * (1 - expected)
        surprise[lane] = belief[lane] * (other[lane] - expected)
    for lane in range(len(odds)):
        new_variances[0, lane] += exp(log_volatility[lane])
    for index in range(len(means)):
        for lane in range(len(odds)):
            wider, slope = new_variances[index, lane], gradient[index, lane]
            variance = wider / (1 + wider * information[lane] * slope**2)
            new_means[index, lane] = means[index, lane] + variance * slope * surprise[lane]
            new_variances[index, lane] = variance
        for lane in range(len(odds)):
            new_means[index, lane] = _clamp(new_means[index, lane])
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
    lanes, advantage, log_temperature, bias = means.shape[1], advantages[0], means[-2], means[-1]
    rate, odds, gradient = np.empty(lanes), np.empty(lanes), np.empty_like(means)
    for lane in range(lanes):
        rate[lane] = exp(-log_temperature[lane])
    for lane in range(lanes):
        odds[lane] = _clamp(advantage[lane] * rate[lane] + bias[lane])
    for index, moved in enumerate(gradient):
        if index < len(means) - 2:
            for lane in range(lanes):
                moved[lane] = advantages[index + 1, lane] * rate[lane] + bias[lane]
        elif index == len(means) - 2:
            for lane in range(lanes):
                lower_rate = exp(-log_temperature[lane] - _step(log_temperature[lane]))
                moved[lane] = advantage[lane] * lower_rate + bias[lane]
        else:
            for lane in range(lanes):
                moved[lane] = advantage[lane] * rate[lane] + bias[lane] + _step(bias[lane])
        for lane in range(lanes):
            moved[lane] = (_clamp(moved[lane]) - odds[lane]) / _step(means[index, lane])
    return odds, gradient
