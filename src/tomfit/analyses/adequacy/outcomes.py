"""The rounds of a matrix game: in which seat she played them, and how they went for her."""

from collections.abc import Iterator

import numpy as np

from tomfit.arrays import Flags, Integers
from tomfit.games.matrix import Seat
from tomfit.play.histories import Histories
from tomfit.strategies.best_reply import TIE_TOLERANCE

OUTCOMES = ("win", "loss", "tie")


def by_seat(histories: Histories, is_wanted: Flags) -> Iterator[tuple[Seat, Integers]]:
    """Yield each seat, with those of the wanted rounds that were played in it."""
    for index, seat in enumerate(histories.seats):
        assert isinstance(seat, Seat)
        yield seat, np.flatnonzero(is_wanted & (histories.round_seats == index))


def outcome_table(seat: Seat) -> Integers:
    """Return the outcome of each pair of moves, as a place in OUTCOMES.

    A win pays her most, or more than the median of her table; a loss least, or less than that.
    The mean would make a loss of the tie in a game for 3, 0 and -1 points.
    """
    payoffs = seat.scaled_payoffs
    lead = payoffs - np.median(payoffs)
    wins, losses = (lead > TIE_TOLERANCE) | (payoffs == 1), (lead < -TIE_TOLERANCE) | (payoffs == 0)
    return np.select([wins, losses], [0, 1], 2)
