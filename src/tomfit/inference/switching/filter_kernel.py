"""The passes through one unit's table of rounds x cells."""

import math

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.compiled import inlined, kernel

# No move counts as less likely than this, so that one that no cell can play leaves numbers.
FLOOR = 1e-70
# The product of so many probabilities, begun above the least, cannot underflow.
_FACTORS = 3
_LEAST = 1e-90
# Old counts can be worth so much more than new ones that a draw's share would underflow.
_LEAST_DRAW = 1e-200


@kernel
def filter_rounds(
    table: Floats,
    prior: Floats,
    starts: Integers,
    widths: Integers,
    latest: Integers,
    rates: Floats,
    is_backward: bool,
) -> tuple[Floats, Floats]:
    """Filter among the strategies whose cells begin at `starts`, for each rate of switching.

    Return rates x rounds x strategies, and rates x rounds. The first is the probability of the
    moves that the pass has been through, and of the strategy in this round. Backward, that is given
    a draw just before the round. It has been divided by the second's entries for the rounds passed
    before.

    A draw lands in a strategy's `latest` stretch of `widths` cells, if it has several. Backward,
    the same step serves, but every cell can lead to a draw, and only that stretch can follow one.
    """
    rounds, strategies = len(table), len(widths)
    joint, scales = np.empty((len(rates), rounds, strategies)), np.zeros((len(rates), rounds))
    weights = np.zeros((len(rates), len(prior)))
    for step in range(rounds):
        at, before = (rounds - 1 - step, rounds - step) if is_backward else (step, step - 1)
        for index, rate in enumerate(rates):
            kept, drawn = 0.0, 1 / strategies
            if step:
                kept = (1 - rate) / scales[index, before]
                drawn *= rate * max(joint[index, before].sum() / scales[index, before], _LEAST_DRAW)
            own, move = weights[index], table[at]
            for strategy, width in enumerate(widths):
                first = starts[strategy]
                stop = min(first + (latest[at] + 1) * width, starts[strategy + 1])
                old, new = slice(first, stop - width), slice(stop - width, stop)
                in_old = _step(own[old], prior[old], move[old], kept, drawn * is_backward)
                in_new = _step(own[new], prior[new], move[new], kept, drawn)
                joint[index, at, strategy] = in_new if is_backward else in_old + in_new
                scales[index, at] += in_old + in_new
    return joint, scales


@inlined
def _step(weights: Floats, prior: Floats, move: Floats, kept: float, drawn: float) -> float:
    for cell in range(len(weights)):
        weights[cell] = (kept * weights[cell] + drawn * prior[cell]) * max(move[cell], FLOOR)
    return _sum(weights)


@kernel
def steady_log_likelihoods(table: Floats) -> Floats:
    """Return each cell's log-likelihood for all rounds.

    The filter at a rate of 0 would lose for good a cell that once fell far behind.
    """
    logs, products = np.zeros(table.shape[1]), np.ones(table.shape[1])
    for step, move in enumerate(table):
        for cell in range(len(products)):
            products[cell] *= max(move[cell], FLOOR)
        if step % _FACTORS == 0:
            for cell in range(len(products)):
                if products[cell] < _LEAST:
                    logs[cell] += math.log(products[cell])
                    products[cell] = 1.0
    return logs + np.log(products)


@inlined
def _sum(values: Floats) -> float:
    """Add in four runs, which need not wait for each other, and in a fixed order."""
    first = second = third = fourth = 0.0
    fours = len(values) // 4
    for four in range(fours):
        first += values[4 * four]
        second += values[4 * four + 1]
        third += values[4 * four + 2]
        fourth += values[4 * four + 3]
    for value in values[4 * fours :]:
        first += value
    return (first + second) + (third + fourth)
