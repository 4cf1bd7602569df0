"""Check a table of trials against a game."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from tomfit.arrays import Flags, Integers
from tomfit.data.cells import EMPTY, BadCell, labels, round_number, translate
from tomfit.data.section import Reading
from tomfit.data.table import Table
from tomfit.errors import TomfitError, listed
from tomfit.games.labels import label_key
from tomfit.games.matrix import MatrixGame
from tomfit.play.histories import MISSED, MOVE

# The label of a group, condition or block in a table that has no such column.
ALL = "all"
UNIT = ["subject", "condition"]
BLOCK = [*UNIT, "block"]


def check_trials(table: Table, reading: Reading, game: MatrixGame) -> pd.DataFrame:
    """Return the trials in playing order, with roles and moves as indices into the game.

    The index holds each row's position in the table.
    """
    if table.frame.empty:
        raise TomfitError(f"{table.name}: the table has no rows.\nGive it a row for each round.")
    same = pd.Categorical.from_codes(np.zeros(len(table.frame), dtype=np.int8), [ALL])
    trials = pd.DataFrame(
        {key: labels(table, key) if key in table.frame else same for key in ["group", *BLOCK]}
    )
    trials["round"] = translate(table, "round", round_number)
    trials["role"] = roles = _roles(table, reading, game)
    trials["action"] = _moves(table, "action", roles, reading, game)
    trials["opponent_action"] = _moves(table, "opponent_action", 1 - roles, reading, game)
    trials = trials.sort_values([*BLOCK, "round"], kind="stable")
    _check_structure(table, trials)
    return trials


def continues(trials: pd.DataFrame, columns: list[str]) -> Flags:
    """Say of each row whether it has the same values in these columns as the row before."""
    same = np.arange(len(trials)) > 0
    for column in columns:
        cells = trials[column]
        codes = (cells.cat.codes if cells.dtype == "category" else cells).to_numpy()
        same[1:] &= codes[1:] == codes[:-1]
    return same


def _roles(table: Table, reading: Reading, game: MatrixGame) -> Integers:
    if "role" not in table.frame:
        if game.is_symmetric:
            return np.zeros(len(table.frame), dtype=np.int8)
        remedy = "Set data.columns.role to" if table.is_file else 'Give the name "role" to'
        raise TomfitError(
            f'{table.name}: there is no column "role", and the roles of {game.name} differ '
            f"({listed(game.roles)}).\n{remedy} the column that holds the subject's role."
        )
    known = {label_key(role): index for index, role in enumerate(game.roles)}
    known |= {label_key(word): game.role_index(role) for word, role in reading.roles.items()}

    def meaning(text: str) -> int:
        if label_key(text) not in known:
            remedy = "Say which it means in data.roles" if table.is_file else "Use those names"
            raise BadCell(
                f'"{text}" is not a role of {game.name} ({listed(game.roles)}).\n{remedy}.'
            )
        return known[label_key(text)]

    return translate(table, "role", meaning).astype(np.int8)


def _moves(
    table: Table, column: str, roles: Integers, reading: Reading, game: MatrixGame
) -> Integers:
    def reader(role: int) -> Callable[[str], int]:
        actions = game.seats[role].actions
        known = dict.fromkeys(EMPTY, MISSED)
        known |= {label_key(action): index for index, action in enumerate(actions)}
        known |= dict.fromkeys(map(label_key, reading.missing), MISSED)
        shared = actions == game.seats[1 - role].actions
        owner = game.name if shared else f"the role {game.roles[role]}"
        remedy = "add it to data.missing" if table.is_file else "make it NaN"

        def meaning(text: str) -> int:
            if label_key(text) not in known:
                raise BadCell(
                    f'"{text}" is not an action of {owner} ({listed(actions)}).\n'
                    f"If it marks a missed move, {remedy}."
                )
            return known[label_key(text)]

        return meaning

    moves = np.empty(len(roles), dtype=MOVE)
    # The role of the first row goes first, so that a fault on every row is reported at the top.
    for role in pd.unique(roles):
        rows = np.flatnonzero(roles == role)
        moves[rows] = translate(table, column, reader(role), rows)
    return moves


def _check_structure(table: Table, trials: pd.DataFrame) -> None:
    def refuse(faulty: Flags, column: str, problem: str) -> None:
        if faulty.any():
            at = int(np.argmax(faulty))
            row, earlier = trials.index[at], table.locate(trials.index[at - 1])
            details = {"earlier": earlier, "round": trials["round"].iloc[at]}
            raise table.error(
                row, column, problem.format(**details, who=trials["subject"].iloc[at])
            )

    block = "data.columns.block" if table.is_file else 'the column "block"'
    refuse(
        continues(trials, [*BLOCK, "round"]),
        "round",
        'subject "{who}" already has a round {round} ({earlier}).\n'
        f"If the rounds restart in each block, let {block} tell the blocks apart; "
        "otherwise remove one of the rows.",
    )
    refuse(
        continues(trials, BLOCK) & ~continues(trials, ["role"]),
        "role",
        'the role of subject "{who}" differs from the round before ({earlier}).\n'
        f"A role lasts for a whole block: let {block} change when the role does.",
    )
    refuse(
        continues(trials, ["subject"]) & ~continues(trials, ["group"]),
        "group",
        'subject "{who}" is also in another group ({earlier}).\n'
        "Give different people different names; what varies within a person is a condition.",
    )
