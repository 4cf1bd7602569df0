"""The log-likelihood of `recency` on a grid of its two weights.

With values measured from those of the move played, its probability is 1 over 1 plus the other
actions' odds. Those are a product of one factor for each weight, so a grid needs few exponentials.
"""

import math
from collections.abc import Mapping

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.compiled import inlined, kernel
from tomfit.strategies.vector_math import LOG2_E, exp2, log_of_large

# The logarithm of the largest float is 709.
_MOST_NATS = 690
# Rounds that share each load and store of the products.
_GROUP = 4


class RecencyScore:
    def __init__(self, points: Mapping[str, Floats], lanes: int) -> None:
        self._own, rows = np.unique(points["own_weight"], return_inverse=True)
        self._reply, columns = np.unique(points["reply_weight"], return_inverse=True)
        self._places = rows * len(self._reply) + columns
        self._total = np.zeros((lanes, len(self._own) * len(self._reply)))

    def add(self, values: Floats, actions: Integers) -> None:
        _subtract_denominators(values, actions, self._own, self._reply, self._total)

    def total(self) -> Floats:
        return self._total.take(self._places, axis=1)


@inlined
def _fill_odds(
    values: Floats,
    actions: Integers,
    lane: int,
    first: int,
    side: int,
    weights: Floats,
    odds: Floats,
) -> None:
    """Fill in one weight's factors, as (a group's rounds x other actions) x the weight's points."""
    options = values.shape[1] // 2
    for gap in range(len(odds)):
        step, rival = first + gap // (options - 1), gap % (options - 1)
        played = actions[step, lane] if step < len(values) else -1
        if played < 0:
            odds[gap] = 0.0
            continue
        start, option = side * options, rival + (rival >= played)
        lead = LOG2_E * (values[step, start + option, lane] - values[step, start + played, lane])
        for point in range(len(weights)):
            odds[gap, point] = exp2(weights[point] * lead)


@inlined
def _multiply_for_two(own: Floats, reply: Floats, products: Floats) -> None:
    for row in range(len(products)):
        a, b, c, d = own[0, row], own[1, row], own[2, row], own[3, row]
        for column in range(products.shape[1]):
            early = (1 + a * reply[0, column]) * (1 + b * reply[1, column])
            late = (1 + c * reply[2, column]) * (1 + d * reply[3, column])
            products[row, column] *= early * late


@inlined
def _multiply_for_three(own: Floats, reply: Floats, products: Floats) -> None:
    for row in range(len(products)):
        for gap in (0, 4):
            a, b, c, d = own[gap, row], own[gap + 1, row], own[gap + 2, row], own[gap + 3, row]
            for column in range(products.shape[1]):
                early = 1 + a * reply[gap, column] + b * reply[gap + 1, column]
                late = 1 + c * reply[gap + 2, column] + d * reply[gap + 3, column]
                products[row, column] *= early * late


@inlined
def _multiply(own: Floats, reply: Floats, sums: Floats, products: Floats) -> None:
    rivals = len(own) // _GROUP
    for row in range(len(products)):
        for gap in range(len(own)):
            factor, step = own[gap, row], np.uint64(gap // rivals)
            for column in range(products.shape[1]):
                sums[step, column] += factor * reply[gap, column]
        for column in range(products.shape[1]):
            early, late = sums[0, column] * sums[1, column], sums[2, column] * sums[3, column]
            products[row, column] *= early * late
        sums[:] = 1.0


@kernel
def _subtract_denominators(
    values: Floats, actions: Integers, own_weights: Floats, reply_weights: Floats, total: Floats
) -> None:
    rounds, rivals = len(values), values.shape[1] // 2 - 1
    nats = np.abs(own_weights).max() + np.abs(reply_weights).max() + math.log(rivals + 1)
    # So many rounds can be multiplied up before a logarithm must be taken.
    stride = _GROUP * int(_MOST_NATS / (_GROUP * nats))
    own = np.empty((_GROUP * rivals, len(own_weights)))
    reply = np.empty((_GROUP * rivals, len(reply_weights)))
    sums = np.ones((_GROUP, len(reply_weights)))
    products = np.ones((len(own_weights), len(reply_weights)))
    flat = products.ravel()
    for lane in range(len(total)):
        for start in range(0, rounds, stride):
            for first in range(start, min(start + stride, rounds), _GROUP):
                _fill_odds(values, actions, lane, first, 0, own_weights, own)
                _fill_odds(values, actions, lane, first, 1, reply_weights, reply)
                if rivals == 1:
                    _multiply_for_two(own, reply, products)
                elif rivals == 2:
                    _multiply_for_three(own, reply, products)
                else:
                    _multiply(own, reply, sums, products)
            for point in range(len(flat)):
                total[lane, point] -= log_of_large(flat[point])
                flat[point] = 1.0
