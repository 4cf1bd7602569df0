"""Cues: the recent moves that a player goes by.

`recent` has a row for each of four moves: her last, the other's last, her last but one and the
other's last but one. They are from complete rounds of the block, and -1 before there are such.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tomfit.arrays import Integers
from tomfit.games.matrix import Bimatrix, Seat
from tomfit.games.symmetry import has_symmetry, relations, structure
from tomfit.strategies.strategy import Parameter, one_of


class Cue(NamedTuple):
    # Of `recent`.
    rows: tuple[int, ...]
    words: str


CUES = {
    1: Cue((0,), "her own last move"),
    2: Cue((1,), "the other's last move"),
    3: Cue((0, 1), "both last moves"),
    4: Cue((0, 2), "her own last two moves"),
    5: Cue((1, 3), "the other's last two moves"),
    6: Cue((0, 1, 2), "both last moves and her own before that"),
    7: Cue((0, 1, 2, 3), "both players' last two moves"),
}
RECENT_MOVES = 4


def cue_parameters(game: Bimatrix, cues: int) -> dict[str, Parameter]:
    """Return the choice among the first so many cues, and whether situations are pooled."""
    forms = (0, 1) if any(map(has_symmetry, game.seats[::2])) else (0,)
    return {"cue": one_of(*range(1, cues + 1)), "pooled": one_of(*forms)}


def relations_in(game: Bimatrix) -> Callable[[Seat], Integers]:
    """Give a seat's two tables of how any pair of actions relate: plain, and pooled.

    Plainly, each pair is of its own kind. Roles that share their actions share those kinds, and so
    do treatments. Pooled kinds are shared by the treatments whose payoffs have one structure.
    """
    named = dict.fromkeys(
        (frozenset(seat.actions), action) for seat in game.seats for action in seat.actions
    )
    numbers = {key: number for number, key in enumerate(named)}
    structures = [*dict.fromkeys(map(structure, game.seats[::2]))] if game.treatments else []

    @lru_cache(maxsize=2 * len(game.seats))
    def tables(seat: Seat) -> Integers:
        own, other = frozenset(seat.actions), frozenset(seat.other_actions)
        names = np.array(
            [numbers[own, action] for action in seat.actions]
            + [numbers[other, action] for action in seat.other_actions]
        )
        plain = names[:, None] * len(numbers) + names
        if not has_symmetry(seat):
            # Another treatment may have a symmetry, and that must not change the evidence here.
            return np.array([plain, plain])
        earlier = structures.index(structure(seat)) if structures else 0
        return np.array([plain, len(numbers) ** 2 + earlier * plain.size + relations(seat)])

    return tables
