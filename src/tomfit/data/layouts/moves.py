"""Moves that stand in another column for each role, or on the row of the next round."""

from dataclasses import replace

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from tomfit.arrays import Flags, Integers
from tomfit.data.cells import EMPTY, BadCell, is_empty, round_number, translate
from tomfit.data.header import move_key
from tomfit.data.layouts.rounds import consecutive_rows, shared_stretch
from tomfit.data.section import Reading
from tomfit.data.table import Table, located_through
from tomfit.errors import TomfitError, listed
from tomfit.games.labels import label_key


def with_moves_by_role(table: Table, reading: Reading, kept: Flags) -> Table:
    """Take her move from her role's column, or from the only one that is filled."""
    action = reading.columns.action
    keys = [move_key(number) for number in range(len(action))]
    cells = union_categoricals([table.frame[key] for key in keys])
    missed = EMPTY | set(map(label_key, reading.missing))
    is_move = np.array(
        [translate(table, key, lambda text: label_key(text) not in missed) for key in keys], bool
    )

    def moves_in(columns: Integers) -> pd.Categorical:
        return cells[columns * len(table) + np.arange(len(table))]

    if isinstance(action, dict):
        own, played = np.zeros(len(table), dtype=np.int64), kept & is_move.any(axis=0)
        own[played] = _columns_of_roles(table, reading, [*action], played)
        if "pair" not in table.frame and reading.columns.form.feedback not in table.frame:
            if not is_move[:, kept].all(axis=0).any():
                raise TomfitError(
                    f"{table.name}: no row has the moves of both roles.\n"
                    "If each player has her own row, set data.columns.pair."
                )
            table = table.with_columns(opponent_action=moves_in(1 - own))
        return table.with_columns(action=moves_in(own))
    for row in np.flatnonzero(kept & (is_move.sum(axis=0) > 1))[:1]:
        raise table.error(
            row,
            "action",
            "more than one of these holds a move.\nIf one is a filler, add it to data.missing. "
            "Otherwise say which column is whose: action: {ROLE: COLUMN, ROLE: COLUMN}.",
        )
    return table.with_columns(action=moves_in(is_move.argmax(axis=0)))


def _columns_of_roles(table: Table, reading: Reading, roles: list[str], rows: Flags) -> Integers:
    """A column may be named for the game's role, or for the table's word for it."""
    positions = {label_key(role): number for number, role in enumerate(roles)}
    for word, role in reading.roles.items():
        if label_key(role) in positions:
            positions.setdefault(label_key(word), positions[label_key(role)])

    def position(role: str) -> int:
        if label_key(role) not in positions:
            raise BadCell(
                f'the role "{role}" has no column of moves.\n'
                f"Name it in data.columns.action, which has: {listed(roles)}."
            )
        return positions[label_key(role)]

    if "role" in table.frame:
        return translate(table, "role", position, np.flatnonzero(rows))
    if label_key(reading.role) not in positions:
        raise TomfitError(
            f"{table.name}: nothing says in which of the roles {listed(roles)} she played.\n"
            "Set data.columns.role, or give one of them in data.role."
        )
    return np.full(rows.sum(), position(str(reading.role)))


def with_previous_moves_shifted(table: Table, kept: Flags) -> Table:
    """Move each of the opponent's moves back to its own round. Her last one is not recorded."""
    keys = ["subject", *shared_stretch(table)]
    stretches = table.frame.groupby(keys, observed=True).ngroup().to_numpy()
    # A row that the filter drops still has the move before it, unless its round is in doubt.
    is_numbered = translate(table, "round", lambda text: label_key(text).isdecimal()).astype(bool)
    rows = np.flatnonzero(kept | (is_numbered & ~is_empty(table, "opponent_action")))
    stretches, rounds = stretches[rows], translate(table, "round", round_number, rows)
    is_repeated = pd.MultiIndex.from_arrays([stretches, rounds]).duplicated()
    is_sure = kept[rows] | ~np.isin(stretches, stretches[is_repeated])
    rows, stretches, rounds = rows[is_sure], stretches[is_sure], rounds[is_sure]
    earlier, later = consecutive_rows(stretches, rounds)
    sources = np.full(len(table), -1)
    sources[rows[earlier]] = rows[later]
    moves = table.frame["opponent_action"].array.take(sources, allow_fill=True)
    return replace(
        table.with_columns(opponent_action=moves),
        moved={"opponent_action": located_through(sources, table.locate)},
    ).with_note(
        "The opponent's moves were taken from the following round's row, so her last move in "
        "each block counts as missed."
    )
