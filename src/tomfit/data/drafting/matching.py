"""Find the built-in games, with meanings for the table's words, that its outcomes agree with."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np
import pandas as pd

from tomfit.data.cells import in_natural_order
from tomfit.games.catalogue import GAMES, named_game
from tomfit.games.labels import label_key
from tomfit.games.matrix import MOST_ACTIONS, Bimatrix

_MOST_ACTIONS_TO_PERMUTE = 5
_TOLERANCE = 0.01
# The role's word in a table that has no column of roles, and that of the opponent there.
NO_ROLE, OTHER_ROLE = "subject", "opponent"


@dataclass(frozen=True)
class Record:
    """The usual outcome of each pair of moves."""

    kind: str
    # The columns setting, role, own, other and value. Stakes may differ between settings.
    cells: pd.DataFrame


@dataclass(frozen=True)
class Match:
    game: Bimatrix
    # From the table's words to indices into the game.
    actions: dict[str, int]
    roles: dict[str, int]

    @property
    def meaning(self) -> bytes:
        """What it says of the table's words. Matches that say the same are interchangeable."""
        order = np.ix_(*[[self.actions[word] for word in sorted(self.actions)]] * 2)
        seats = [self.game.seats[role] for _, role in sorted(self.roles.items())]
        tables = [(seat.scaled_payoffs[order], seat.scaled_other_payoffs[order]) for seat in seats]
        return np.array(tables).tobytes()

    def agrees_with(self, record: Record) -> bool:
        for (_, role), cells in record.cells.groupby(["setting", "role"]):
            seat = self.game.seats[self.roles[role]]
            own, other = (cells[side].map(self.actions).to_numpy() for side in ("own", "other"))
            payoffs, values = seat.scaled_payoffs[own, other], cells["value"].to_numpy()
            lead = np.sign((payoffs - seat.scaled_other_payoffs[other, own]).round(9))
            if record.kind == "payoff":
                agrees = np.allclose(_stretched(payoffs), _stretched(values), atol=_TOLERANCE)
            else:
                agrees = np.array_equal(values, lead if record.kind == "result" else lead > 0)
            if not agrees:
                return False
        return True


def _stretched(values: np.ndarray) -> np.ndarray:
    return (values - values.min()) / (np.ptp(values) or 1)


def possible_matches(words: set[str], roles: Sequence[str], are_partners: bool) -> Iterator[Match]:
    """Yield each way to read some words as the actions and roles of a game, the likelier first."""
    games = [game for game in GAMES.values() if game.seats[0].actions == game.seats[1].actions]
    games += [named_game(f"mod_{len(words)}")] if 2 < len(words) <= MOST_ACTIONS else []
    for game in games:
        if len(game.seats[0].actions) != len(words):
            continue
        if game.is_symmetric:
            seatings = [dict.fromkeys(roles, 0)]
        elif are_partners and len(roles) < 2:
            seatings = []
        else:
            seatings = [dict(zip(roles, order, strict=False)) for order in ((0, 1), (1, 0))]
        for actions in _meanings(words, game):
            yield from (Match(game, actions, seating) for seating in seatings)


def by_name(words: set[str], game: Bimatrix) -> dict[str, int] | None:
    """Match words with the actions that they spell or begin, such as "r" or "scissor"."""
    names = [label_key(action) for action in game.seats[0].actions]
    found = {
        word: index
        for word in in_natural_order(words)
        for index, name in enumerate(names)
        if word == name or (not name.isdecimal() and name.startswith(word))
    }
    return found if len(set(found.values())) == len(words) == len(names) else None


def _meanings(words: set[str], game: Bimatrix) -> Iterator[dict[str, int]]:
    named, ordered = by_name(words, game), in_natural_order(words)
    if named:
        yield named
    # A word spelled out cannot mean another action. A letter or a number can.
    if named and not all(len(word) == 1 or word.isdecimal() for word in words):
        return
    indices = range(len(words))
    can_permute = len(words) <= _MOST_ACTIONS_TO_PERMUTE
    for order in permutations(indices) if can_permute else [indices]:
        yield dict(zip(ordered, order, strict=True))
