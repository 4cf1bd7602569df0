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


@kernel
def normalise_rows(table: Floats) -> tuple[Floats, Floats]:
    """Turn each row of log-likelihoods into weights, in place; return its log mean and maximum."""
    rows, points = table.shape
    log_mean, log_max = np.empty(rows), np.empty(rows)
    for row in range(rows):
        top = table[row, 0]
        for point in range(1, points):
            top = max(top, table[row, point])
        log_max[row] = top
        for point in range(points):
            table[row, point] = (table[row, point] - top) * LOG2_E if top > -np.inf else 0.0
    flat = table.ravel()
    for index in range(len(flat)):
        flat[index] = exp2(flat[index])
    for row in range(rows):
        total = 0.0
        for point in range(points):
            total += table[row, point]
        log_mean[row] = log_max[row] + math.log(total / points)
        for point in range(points):
            table[row, point] *= 1 / total
    return log_mean, log_max


@inlined
def _edge_error(outer: float, second: float, third: float) -> float:
    """Return the error where the prior cuts the likelihood off, from the three nearest points.

    It is exact for a likelihood that falls exponentially from the edge.
    """
    bend = 2 * second - outer - third
    log_height = outer + (outer - second) / 2 - 3 * bend / 8
    if log_height < -20:
        return 0.0
    slope = abs(outer - second - bend)
    return math.exp(min(log_height, _MOST_NATS)) * slope / (24 + slope * slope)


@kernel
def midpoint_errors(table: Floats) -> Floats:
    """Estimate the relative error of each row's mean: at both edges, and from a too narrow peak."""
    rows, points = table.shape
    errors = np.zeros(rows)
    for row in range(rows):
        peak, top = 0, table[row, 0]
        for point in range(1, points):
            if table[row, point] > top:
                peak, top = point, table[row, point]
        if top == -np.inf:
            continue
        # A floor under the total, which spares an exponential for every point.
        mass = 1.0
        for point in range(points):
            if point != peak:
                mass += max(0.0, 1 + (table[row, point] - top) / 4) ** 4
        edges = _edge_error(table[row, 0] - top, table[row, 1] - top, table[row, 2] - top)
        edges += _edge_error(table[row, -1] - top, table[row, -2] - top, table[row, -3] - top)
        middle = min(max(peak, 1), points - 2)
        bend = 2 * table[row, middle] - table[row, middle - 1] - table[row, middle + 1]
        # A Gaussian's aliasing, times how far its top can hide between two points.
        aliasing = 0.0
        if bend > 1:
            aliasing = 2 * math.exp(min(bend / 8, _MOST_NATS) - 2 * math.pi**2 / bend)
        errors[row] = _SAFETY * (edges / mass + aliasing)
    return errors
