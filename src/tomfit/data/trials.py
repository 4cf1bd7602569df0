"""Check a table of trials against a game."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from tomfit.arrays import Flags
from tomfit.data.cells import labels, round_number, translate
from tomfit.data.section import Reading
from tomfit.data.table import Table
from tomfit.data.vocabulary import read_moves, read_roles
from tomfit.errors import TomfitError
from tomfit.games.matrix import Bimatrix

# The label of a group, condition or block in a table that has no such column.
ALL = "all"
UNIT = ["subject", "condition"]
BLOCK = [*UNIT, "block"]


@dataclass(frozen=True)
class Trials:
    # In playing order, with roles and moves as indices into the game. The index holds each row's
    # position among the rows that count.
    frame: pd.DataFrame
    notes: list[str]
    # By subject, a number that she shares with her partners. It is empty if no pairs are known.
    pairs: dict[str, int] = field(default_factory=dict)
    # By subject and condition. They are kept apart from the frame, so that no fit depends on them.
    covariates: pd.DataFrame = field(default_factory=pd.DataFrame)
    # Whether each unit's blocks are in the order of play. Otherwise their names sort them.
    has_block_order: bool = False
    # What gave that order, in words, and whether it was the user's column or list.
    order_sources: list[str] = field(default_factory=list)
    is_order_stated: bool = False


def unit_in_words(row: pd.Series) -> str:
    where = "" if row["condition"] == ALL else f' in condition "{row["condition"]}"'
    return f'subject "{row["subject"]}"{where}'


def numbered_rounds(table: Table) -> pd.DataFrame:
    """Return the columns that say whose round each row is, and which."""
    if not len(table):
        raise TomfitError(f"{table.name}: the table has no rows.\nGive it a row for each round.")
    same = pd.Categorical.from_codes(np.zeros(len(table.frame), dtype=np.int8), [ALL])
    trials = pd.DataFrame(
        {key: labels(table, key) if key in table.frame else same for key in ["group", *BLOCK]}
    )
    trials["round"] = translate(table, "round", round_number)
    return trials


def coded_trials(table: Table, reading: Reading, game: Bimatrix) -> pd.DataFrame:
    """Return the table with its roles and moves as indices into the game."""
    trials = numbered_rounds(table)
    trials["role"] = roles = read_roles(table, reading, game)
    trials["action"] = read_moves(table, "action", roles, reading, game)
    trials["opponent_action"] = read_moves(table, "opponent_action", 1 - roles, reading, game)
    return trials


def in_playing_order(table: Table, trials: pd.DataFrame) -> pd.DataFrame:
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
        f"A role lasts for a whole block: let {block} change when the role does. If partners "
        "swap roles each round, list the role's column there too, for a history of each role.",
    )
    refuse(
        continues(trials, ["subject"]) & ~continues(trials, ["group"]),
        "group",
        'subject "{who}" is also in another group ({earlier}).\n'
        "Give different people different names; what varies within a person is a condition.",
    )
