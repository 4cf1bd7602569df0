"""Which pairs of actions the payoffs cannot tell apart."""

from functools import lru_cache

import numpy as np

from tomfit.arrays import Integers
from tomfit.games.matrix import Seat

# Whole numbers this small give exact sums of products in floating point, in any order.
_LARGEST_WEIGHT = 2**20


@lru_cache(maxsize=4)
def relations(seat: Seat) -> Integers:
    """Number each ordered pair of actions, hers first and then the other's, by how they relate.

    Two pairs get the same number if a renaming that leaves the payoffs unchanged turns one into
    the other. The numbers depend on neither names nor order, and are the same from both seats.

    This is Weisfeiler and Leman's refinement, which never lists the renamings: a coordination
    game of 200 actions has 200! of them.
    """
    ranks = _payoff_ranks(seat)
    numbers, random = _numbered(ranks, ranks.T), np.random.default_rng(0)
    while True:
        # A hash of the ways from one action to the other, through any third.
        there, onward = random.integers(1, _LARGEST_WEIGHT, (2, numbers.max() + 1)).astype(float)
        finer = _numbered(numbers, there[numbers] @ onward[numbers])
        if finer.max() == numbers.max():
            return numbers
        numbers = finer


def has_symmetry(seat: Seat) -> bool:
    """Say whether some renaming of each role's own actions leaves the payoffs unchanged."""
    by_role = np.split(relations(seat).diagonal(), [len(seat.actions)])
    return any(len(set(kinds)) < len(kinds) for kinds in by_role)


def structure(seat: Seat) -> bytes:
    """Return a key that two games share if the numbers of their `relations` mean the same.

    They do if, after some renaming, the payoffs put the outcomes in the same order.
    """
    numbers, ranks = relations(seat), _payoff_ranks(seat)
    _, firsts, counts = np.unique(numbers, return_index=True, return_counts=True)
    return np.array([counts, ranks.ravel()[firsts], ranks.T.ravel()[firsts]]).tobytes()


def _payoff_ranks(seat: Seat) -> Integers:
    """Rank what each action pays against each other one, hers first and then the other's."""
    own, other = seat.payoffs.shape
    # Scaled payoffs are never negative, so these mark the same action and the same player's.
    payoffs = np.block(
        [
            [np.eye(own) - 2, seat.scaled_payoffs],
            [seat.scaled_other_payoffs, np.eye(other) - 2],
        ]
    ).round(12)
    return np.unique(payoffs, return_inverse=True)[1].reshape(payoffs.shape)


def _numbered(first: np.ndarray, second: np.ndarray) -> Integers:
    """Number the distinct pairs of entries, in their sorted order."""
    one, other = (np.unique(table, return_inverse=True)[1] for table in (first, second))
    return np.unique(one * other.size + other, return_inverse=True)[1].reshape(first.shape)
