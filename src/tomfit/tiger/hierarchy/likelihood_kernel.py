"""The ordered logit's log-likelihood and its gradient, in which sampling spends its time."""

import math

import numpy as np

from tomfit.arrays import Floats
from tomfit.compiled import inlined, kernel
from tomfit.strategies.vector_math import LOG2_E, exp2, log_of_large
from tomfit.tiger.hierarchy.model import (
    CENTRE,
    FIRST_COEFFICIENT,
    LOG_HALF_WIDTH,
    LOG_SLOPE,
    Cells,
)


@inlined
def _softplus_and_logistic(x: float) -> tuple[float, float]:
    small = exp2(-abs(x) * LOG2_E)
    return max(x, 0.0) + log_of_large(1 + small), (1.0 if x > 0 else small) / (1 + small)


@kernel
def _score(leans: Floats, log_cuts: Floats, counts: Floats) -> Floats:
    """Return each cell's log-likelihood, and overwrite the two inputs with its derivatives."""
    scores = np.empty(len(leans))
    lefts, listens, rights = counts[0], counts[1], counts[2]
    for cell in range(len(leans)):
        small = exp2(-abs(log_cuts[cell]) * LOG2_E)
        cut = 1 / small if log_cuts[cell] > 0 else small
        to_left, to_right = -leans[cell] - cut, leans[cell] - cut
        left_cost, left = _softplus_and_logistic(to_left)
        right_cost, right = _softplus_and_logistic(to_right)
        # P(listen) = (1 - P(left)) (1 - P(right)) / narrowness.
        narrowness = 1 / (1 - exp2(-2 * cut * LOG2_E))
        scores[cell] = (
            lefts[cell] * (to_left - left_cost)
            + rights[cell] * (to_right - right_cost)
            - listens[cell] * (left_cost + right_cost + log_of_large(narrowness))
        )
        by_left = lefts[cell] - (lefts[cell] + listens[cell]) * left
        by_right = rights[cell] - (rights[cell] + listens[cell]) * right
        leans[cell] = by_right - by_left
        log_cuts[cell] = cut * (2 * listens[cell] * (narrowness - 1) - by_left - by_right)
    return scores


@kernel
def log_likelihood(parameters: Floats, cells: Cells) -> tuple[float, Floats]:
    """Return the total, and its gradient in the shape of `parameters`: [unit, parameter]."""
    # Three passes, so that the costly middle one is a single long loop, which vectorises.
    leans, log_cuts = np.empty(len(cells.beliefs)), np.empty(len(cells.beliefs))
    affected = log_cuts if cells.changes_width else leans
    beliefs, predictors = cells.beliefs, cells.predictors
    for unit in range(len(parameters)):
        # Unsigned, so that Numba does not check each index for being negative.
        start, stop = np.uint64(cells.starts[unit]), np.uint64(cells.starts[unit + 1])
        slope, centre = math.exp(parameters[unit, LOG_SLOPE]), parameters[unit, CENTRE]
        log_cut = parameters[unit, LOG_SLOPE] + parameters[unit, LOG_HALF_WIDTH]
        for cell in range(start, stop):
            leans[cell], log_cuts[cell] = slope * (beliefs[cell] - centre), log_cut
        for predictor in range(len(predictors)):
            coefficient = parameters[unit, FIRST_COEFFICIENT + predictor]
            for cell in range(start, stop):
                affected[cell] += coefficient * predictors[predictor, cell]

    scores = _score(leans, log_cuts, cells.counts)

    total, gradient = 0.0, np.empty_like(parameters)
    for unit in range(len(parameters)):
        start, stop = np.uint64(cells.starts[unit]), np.uint64(cells.starts[unit + 1])
        slope, centre = math.exp(parameters[unit, LOG_SLOPE]), parameters[unit, CENTRE]
        by_lean = by_slope = by_log_cut = 0.0
        for cell in range(start, stop):
            total += scores[cell]
            by_lean += leans[cell]
            by_slope += leans[cell] * (beliefs[cell] - centre)
            by_log_cut += log_cuts[cell]
        gradient[unit, LOG_SLOPE] = slope * by_slope + by_log_cut
        gradient[unit, CENTRE] = -slope * by_lean
        gradient[unit, LOG_HALF_WIDTH] = by_log_cut
        for predictor in range(len(predictors)):
            by_coefficient = 0.0
            for cell in range(start, stop):
                by_coefficient += affected[cell] * predictors[predictor, cell]
            gradient[unit, FIRST_COEFFICIENT + predictor] = by_coefficient
    return total, gradient
