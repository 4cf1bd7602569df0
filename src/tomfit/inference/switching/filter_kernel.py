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


@kernel
def filter_rounds(
    table: Floats, prior: Floats, starts: Integers, rates: Floats, is_backward: bool
) -> Floats:
    """Filter among the strategies whose cells begin at `starts`, for each rate of switching.

    Return rates x rounds x strategies: the probability of her move and the strategy together,
    given the rounds that the pass has been through. The chain is the same in both directions.
    """
    rounds, strategies = len(table), len(starts) - 1
    joint = np.empty((len(rates), rounds, strategies))
    weights = np.zeros((len(rates), len(prior)))
    # The weights are left as they are, and divided by their total when they are next used.
    totals = np.ones(len(rates))
    for step in range(rounds):
        at = rounds - 1 - step if is_backward else step
        for index, rate in enumerate(rates):
            kept, drawn = (1 - rate) / totals[index], (rate if step else 1.0) / strategies
            totals[index] = 0.0
            for strategy in range(strategies):
                cells = slice(starts[strategy], starts[strategy + 1])
                own, own_prior, move = weights[index, cells], prior[cells], table[at, cells]
                for cell in range(len(own)):
                    own[cell] = (kept * own[cell] + drawn * own_prior[cell]) * max(
                        move[cell], FLOOR
                    )
                joint[index, at, strategy] = _sum(own)
                totals[index] += joint[index, at, strategy]
    return joint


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
