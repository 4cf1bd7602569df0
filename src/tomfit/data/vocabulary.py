"""What the table's words for roles and actions mean in the game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tomfit.arrays import Integers
from tomfit.data.cells import EMPTY, BadCell, translate
from tomfit.data.section import Reading
from tomfit.data.table import Table
from tomfit.errors import TomfitError, listed
from tomfit.games.definition import Definition
from tomfit.games.labels import Label, label_key
from tomfit.games.matrix import Bimatrix
from tomfit.play.histories import MISSED, MOVE
from tomfit.settings.faults import SettingError, blaming


def check_vocabulary(reading: Reading, game: Definition) -> None:
    """Refuse a mapping to a role or an action that the game lacks."""
    roles = {("data", "roles", word): role for word, role in reading.roles.items()}
    for place, role in ({("data", "role"): reading.role} if reading.role else roles).items():
        with blaming(*place):
            game.role_index(role)
    for key, targets in (("roles", reading.roles), ("actions", reading.actions)):
        if len(targets) > 1 and len({label_key(target) for target in targets.values()}) == 1:
            raise SettingError(("data", key), "All these words have one meaning. Check each.")
    actions = {label_key(action): action for seat in game.seats for action in seat.actions}
    for word, meanings in reading.actions.items():
        keys = set(map(label_key, meanings))
        if keys - set(actions) or any(
            len(keys & set(map(label_key, seat.actions))) > 1 for seat in game.seats
        ):
            raise SettingError(
                ("data", "actions", word),
                f"Give one action of {game.name}, or one for each role: "
                f"{listed(actions.values())}.",
            )


@dataclass(frozen=True)
class Words:
    meanings: Mapping[str, int]
    refusal: str

    def __call__(self, text: str) -> int:
        if label_key(text) not in self.meanings:
            raise BadCell(f'"{text}" {self.refusal}')
        return self.meanings[label_key(text)]


def meanings_of(names: Sequence[Label], words: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """A name that the user has a word for is no longer accepted: there, 0 may mean a time-out."""
    own = {label_key(name): index for index, name in enumerate(names)}
    theirs = {
        label_key(word): own[label_key(name)]
        for word, some in words.items()
        for name in some
        if label_key(name) in own
    }
    if set(own) == {"0", "1"}:
        own |= {"false": own["0"], "true": own["1"]}
    return {key: index for key, index in own.items() if index not in theirs.values()} | theirs


def read_roles(table: Table, reading: Reading, game: Bimatrix) -> Integers:
    if "role" not in table.frame:
        if game.is_symmetric or (reading.role and "pair" not in table.frame):
            return np.full(len(table), game.role_index(reading.role or game.roles[0]), np.int8)
        remedy = "Set data.columns.role to" if table.is_file else 'Give the name "role" to'
        remedy += " the column that holds the subject's role"
        if table.is_file and "pair" not in table.frame:
            remedy += ", or give one role for all rows in data.role"
        raise TomfitError(
            f'{table.name}: there is no column "role", and the roles of {game.name} differ '
            f"({listed(game.roles)}).\n{remedy}."
        )
    if reading.role:
        raise TomfitError(
            f'{table.name}: it has a column "role", but data.role fixes the role.\n'
            "Remove data.role, or set data.columns.role to null."
        )
    meanings = meanings_of(game.roles, {word: [role] for word, role in reading.roles.items()})
    remedy = "Say which it means in data.roles" if table.is_file else "Use those names"
    words = Words(meanings, f"is not a role of {game.name} ({listed(meanings)}).\n{remedy}.")
    roles = translate(table, "role", words)
    if "opponent_role" in table.frame and not game.is_symmetric:
        theirs = translate(table, "opponent_role", lambda text: meanings.get(label_key(text), -1))
        for row in np.flatnonzero(roles == theirs)[:1]:
            problem = f"both partners are the {game.roles[roles[row]]}.\nGive each her own role."
            raise table.error(row, "role", problem)
    return roles.astype(np.int8)


def read_moves(
    table: Table, column: str, roles: Integers, reading: Reading, game: Bimatrix
) -> Integers:
    moves = np.empty(len(roles), dtype=MOVE)
    # The role of the first row goes first, so that a fault on every row is reported at the top.
    for role in pd.unique(roles):
        seat, rows = game.seats[role], np.flatnonzero(roles == role)
        actions = meanings_of(seat.actions, reading.actions)
        aliases = {"false", "true"} - set(map(label_key, [*seat.actions, *reading.actions]))
        accepted = listed(key for key in actions if key not in aliases)
        owner = game.name if seat.actions == seat.other_actions else f"the {game.roles[role]}"
        remedy = (
            "add it to data.missing. If it is your word for an action, add it to data.actions"
            if table.is_file
            else "make it NaN"
        )
        words = Words(
            dict.fromkeys(EMPTY, MISSED)
            | actions
            | dict.fromkeys(map(label_key, reading.missing), MISSED),
            f"is not an action of {owner} ({accepted}).\nIf it marks a missed move, {remedy}.",
        )
        moves[rows] = translate(table, column, words, rows)
    return moves
