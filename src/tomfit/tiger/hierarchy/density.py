"""The posterior density, in coordinates in which it is close to a standard normal.

Each parameter of a unit is normal around its context's mean, and correlated with her partner's.
A pair's *average* and *half-difference* are then independent, so these are what is sampled: the
average in the first partner's row, the half-difference in the second's.

A centred hierarchy samples badly where subjects hardly differ, a non-centred one where the data
pin each subject down, and one fit usually has parameters of both kinds. So each is measured from
where it would lie, given the mean and spread, if its likelihood were a normal curve: the *guide*.
That is only a change of variables. A poor guide slows the sampler but leaves the posterior exact.

A position is [row, parameter], flattened. Its rows are the contexts' means, the spread, the
partners' correlation, and the units.
"""

import math
from typing import NamedTuple

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.compiled import inlined, kernel
from tomfit.tiger.hierarchy.likelihood_kernel import log_likelihood
from tomfit.tiger.hierarchy.model import NO_PARTNER, Cells

# The share of its prior's scale below which a spread is sampled as a logarithm.
_SPREAD_UNIT = 0.1


class Population(NamedTuple):
    contexts: Integers
    partners: Integers
    priors: Floats
    # The guide's log-likelihood of x is pull * x - precision * x**2 / 2. As [unit, parameter].
    pulls: Floats
    precisions: Floats


@kernel
def to_pairs(by_unit: Floats, partners: Integers) -> Floats:
    """Give each pair's first row the sum of its two rows, and its second their difference."""
    mixed = by_unit.copy()
    for unit, partner in enumerate(partners):
        if partner != NO_PARTNER:
            sign = 1.0 if unit < partner else -1.0
            for k in range(by_unit.shape[1]):
                mixed[unit, k] = by_unit[partner, k] + sign * by_unit[unit, k]
    return mixed


@inlined
def _side(unit: int, partner: int) -> int:
    """Return 1 for a pair's average, -1 for its half-difference, and 0 for a lone player."""
    return 0 if partner == NO_PARTNER else 1 if unit < partner else -1


@inlined
def _conditional(
    population: Population, group: Floats, unit: int, k: int
) -> tuple[float, float, float, float]:
    """Return a row's prior mean and deviation, the prior's weight, and the guide's tug."""
    side = _side(unit, population.partners[unit])
    mean = group[population.contexts[unit], k] if side >= 0 else 0.0
    deviation = group[-2, k] * (math.sqrt((1 + side * group[-1, k]) / 2) if side else 1.0)
    precision = population.precisions[unit, k]
    weight = 1 / (1 + deviation**2 * precision)
    tug = deviation * weight * (population.pulls[unit, k] - precision * mean)
    return mean, deviation, weight, tug


@kernel
def parameters_at(position: Floats, population: Population) -> tuple[Floats, Floats]:
    """Return the group's rows (means, spread, correlation) and the units' parameters."""
    priors, units = population.priors, len(population.contexts)
    rows = position.reshape(-1, len(priors))
    first_unit = len(rows) - units
    group, mixed = np.empty((first_unit, len(priors))), np.empty((units, len(priors)))
    for k in range(len(priors)):
        for context in range(first_unit - 2):
            group[context, k] = priors[k, 0] + priors[k, 1] * rows[context, k]
        # Softplus: under an exponential, the half-normal's tail is a wall at which NUTS diverges.
        group[-2, k] = priors[k, 2] * _SPREAD_UNIT * np.logaddexp(0.0, rows[first_unit - 2, k])
        group[-1, k] = math.tanh(rows[first_unit - 1, k])
        for unit in range(units):
            mean, deviation, weight, tug = _conditional(population, group, unit, k)
            score = tug + math.sqrt(weight) * rows[first_unit + unit, k]
            mixed[unit, k] = mean + deviation * score
    return group, to_pairs(mixed, population.partners)


@kernel
def log_density(position: Floats, population: Population, cells: Cells) -> tuple[float, Floats]:
    """Return the log posterior, up to a constant, and its gradient."""
    priors, units = population.priors, len(population.contexts)
    group, parameters = parameters_at(position, population)
    total, by_parameter = log_likelihood(parameters, cells)
    by_mixed = to_pairs(by_parameter, population.partners)

    rows = position.reshape(-1, len(priors))
    gradient, first_unit = np.zeros_like(rows), len(group)
    for k in range(len(priors)):
        by_log_spread, correlation = 0.0, group[-1, k]
        for unit in range(units):
            _, deviation, weight, tug = _conditional(population, group, unit, k)
            noise = math.sqrt(weight) * rows[first_unit + unit, k]
            # In prior deviations from the prior mean.
            score = tug + noise
            total += (math.log(weight) - score**2) / 2

            by_score = by_mixed[unit, k] * deviation - score
            gradient[first_unit + unit, k] = by_score * math.sqrt(weight)
            by_log_deviation = (
                by_mixed[unit, k] * deviation * score
                + by_score * (tug * (2 * weight - 1) - noise * (1 - weight))
                - (1 - weight)
            )
            by_log_spread += by_log_deviation
            side = _side(unit, population.partners[unit])
            if side:
                gradient[first_unit - 1, k] += by_log_deviation * (side - correlation) / 2
            if side >= 0:
                held_back = by_score * deviation * weight * population.precisions[unit, k]
                by_mean = by_mixed[unit, k] - held_back
                gradient[population.contexts[unit], k] += by_mean * priors[k, 1]

        for context in range(first_unit - 2):
            total -= rows[context, k] ** 2 / 2
            gradient[context, k] -= rows[context, k]

        spread, raw = group[-2, k] / priors[k, 2], rows[first_unit - 2, k]
        total -= spread**2 / 2 + np.logaddexp(0.0, -raw)
        rising = 1 / (1 + math.exp(-raw))
        by_spread = by_log_spread / spread - spread
        gradient[first_unit - 2, k] = by_spread * _SPREAD_UNIT * rising + 1 - rising

        # A density of 1 - correlation**2, and the same again for the tanh.
        total += 2 * math.log1p(-(correlation**2))
        gradient[first_unit - 1, k] -= 4 * correlation
    return total, gradient.ravel()
