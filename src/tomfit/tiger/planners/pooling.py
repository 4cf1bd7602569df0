"""Keep level 2's belief bounded: the one approximation of note.

The beliefs that the partner may hold multiply at each step. Where there are too many, those that
are alike give way to their mean, which takes all their weight. Nothing is dropped.
"""

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.compiled import kernel

# A variance below this is rounding.
_SAME = 1e-15


@kernel
def pooled(places: Floats, weights: Floats, most: int) -> tuple[Floats, Floats]:
    """Return at most `most` rows of places, and their weights for each side of the tiger.

    All start in one pool. The pool with the largest weighted sum of squares along any coordinate
    is cut at its mean there, until there are enough or each holds a single place.
    """
    order = np.arange(len(places))
    firsts, stops = np.zeros(most, dtype=np.int64), np.full(most, len(places))
    means, totals = np.empty((most, places.shape[1])), np.empty((most, 2))
    spreads, axes = np.zeros(most), np.zeros(most, dtype=np.int64)
    squares = np.empty(places.shape[1])
    spreads[0], axes[0] = _measure(places, weights, order, means[0], totals[0], squares)
    count = 1
    while count < most:
        pool = 0
        for other in range(1, count):
            if spreads[other] > spreads[pool]:
                pool = other
        if spreads[pool] == 0:
            break
        cut, axis = firsts[pool], axes[pool]
        for at in range(firsts[pool], stops[pool]):
            if places[order[at], axis] <= means[pool, axis]:
                order[at], order[cut] = order[cut], order[at]
                cut += 1
        if cut == firsts[pool] or cut == stops[pool]:
            spreads[pool] = 0
            continue
        firsts[count], stops[count], stops[pool] = cut, stops[pool], cut
        for half in (pool, count):
            members = order[firsts[half] : stops[half]]
            spreads[half], axes[half] = _measure(
                places, weights, members, means[half], totals[half], squares
            )
        count += 1
    return means[:count], totals[:count]


@kernel
def _measure(
    places: Floats, weights: Floats, members: Integers, mean: Floats, total: Floats, squares: Floats
) -> tuple[float, int]:
    """Write a pool's mean and weights. Return its largest sum of squares, and the coordinate."""
    total[0], total[1] = 0.0, 0.0
    for axis in range(len(mean)):
        mean[axis], squares[axis] = 0.0, 0.0
    for member in members:
        total[0] += weights[member, 0]
        total[1] += weights[member, 1]
        weight = weights[member, 0] + weights[member, 1]
        for axis in range(len(mean)):
            mean[axis] += weight * places[member, axis]
            squares[axis] += weight * places[member, axis] ** 2
    weight, largest, widest = total[0] + total[1], 0.0, 0
    share = 1 / weight
    for axis in range(len(mean)):
        mean[axis] *= share
        variance = squares[axis] * share - mean[axis] ** 2
        if variance > largest:
            largest, widest = variance, axis
    return (weight * largest if largest > _SAME else 0.0), widest
