"""Integrate rows of a smooth log-likelihood by the midpoint rule, and estimate the rule's error."""

import math

import numpy as np

from tomfit.arrays import Floats
from tomfit.compiled import inlined, kernel
from tomfit.strategies.vector_math import LOG2_E, exp2

# Keeps a hopelessly coarse row's error finite.
_MOST_NATS = 300.0
# The estimates below are leading terms, not bounds.
_SAFETY = 1.5


def midpoint_errors(table: Floats) -> Floats:
    """Estimate the relative error of each row's mean, and leave the table as it is."""
    return integrate_rows(table.copy(), False)[2]


@kernel
def integrate_rows(table: Floats, corrects_ends: bool) -> tuple[Floats, Floats, Floats]:
    """Return each row's log mean, its maximum and the mean's relative error.

    The log-likelihoods become weights, in place. The rule errs where the prior cuts the
    likelihood off, which can be corrected, and at a peak that is too narrow.
    """
    rows, points = table.shape
    log_mean, log_max = np.empty(rows), np.empty(rows)
    missed, doubts, errors = np.zeros(rows), np.zeros(rows), np.zeros(rows)
    for row in range(rows):
        peak, top = 0, table[row, 0]
        for point in range(1, points):
            if table[row, point] > top:
                peak, top = point, table[row, point]
        log_max[row] = top
        for point in range(points):
            table[row, point] = table[row, point] - top if top > -np.inf else 0.0
        if points >= 3:
            for outer, inwards in ((0, 1), (points - 1, -1)):
                term, doubt = _end_term(table, row, outer, inwards)
                doubts[row] += doubt if corrects_ends else abs(term)
                if corrects_ends and doubt < abs(term):
                    missed[row] += term
            errors[row] = _aliasing(table, row, min(max(peak, 1), points - 2))
    flat = table.ravel()
    for index in range(len(flat)):
        flat[index] = exp2(flat[index] * LOG2_E)
    for row in range(rows):
        total = 0.0
        for point in range(points):
            total += table[row, point]
        for point in range(points):
            table[row, point] *= 1 / total
        total += missed[row]
        log_mean[row] = log_max[row] + math.log(total / points)
        errors[row] = _SAFETY * (errors[row] + doubts[row] / total)
    return log_mean, log_max, errors


@inlined
def _end_term(table: Floats, row: int, outer: int, inwards: int) -> tuple[float, float]:
    """Return the mass that the rule misses at one end, and how far that figure may be off.

    It is Euler and Maclaurin's term, for a parabola through the three nearest log-likelihoods.
    """
    first, second = table[row, outer], table[row, outer + inwards]
    third = table[row, outer + 2 * inwards]
    bend = 2 * second - first - third
    log_height = first + (first - second) / 2 - 3 * bend / 8
    if not log_height > -20:
        return 0.0, 0.0
    slope = first - second - bend
    # The square of the slope takes in the next term, as far as the fall is exponential.
    scale = math.exp(min(log_height, _MOST_NATS)) / (24 + 0.7 * slope * slope)
    twist = bend
    if table.shape[1] > 3:
        twist -= 2 * third - second - table[row, outer + 3 * inwards]
    # What the parabola gets wrong of the slope and the height, and the series' later terms.
    doubt = abs(twist) * (1 + abs(slope) / 3) + abs(slope) * (abs(bend) + abs(slope) / 4) / 10
    return scale * slope, scale * doubt


@inlined
def _aliasing(table: Floats, row: int, peak: int) -> float:
    """Return a Gaussian's aliasing, times how far its top can hide between two points."""
    bend = 2 * table[row, peak] - table[row, peak - 1] - table[row, peak + 1]
    if not bend > 1:
        return 0.0
    return 2 * math.exp(min(bend / 8, _MOST_NATS) - 2 * math.pi**2 / bend)
