"""Refuse steps that cannot have happened under the rules, and note what is missing."""

from functools import partial

import numpy as np
import pandas as pd

from tomfit.arrays import Flags
from tomfit.data.table import Table
from tomfit.data.trials import BLOCK, continues
from tomfit.tiger.play.record import record_of
from tomfit.tiger.rules import LEFT, LISTEN, LONE, RIGHT, UNKNOWN, Task

_OTHER_RULES = "or set tiger.rules to textbook"


def _refuse(table: Table, steps: pd.DataFrame, faulty: Flags, column: str, problem: str) -> None:
    for at in np.flatnonzero(faulty)[:1]:
        earlier = table.locate(steps.index[at - 1])
        others = f" ({faulty.sum():,} rows are like this.)" if faulty.sum() > 1 else ""
        raise table.error(steps.index[at], column, problem.format(earlier=earlier) + others)


def check_no_gaps(table: Table, steps: pd.DataFrame) -> None:
    _refuse(
        table,
        steps,
        continues(steps, BLOCK) & (np.diff(steps["round"], prepend=0) > 1),
        "round",
        "rounds are missing since {earlier}, and her belief depends on them.\n"
        "Give every step a row, a time-out too, or start a new block here.",
    )


def check_sequences(table: Table, steps: pd.DataFrame, game: Task) -> None:
    record, rules, follows = record_of(steps), game.rules, continues(steps, BLOCK)
    is_alone = (steps["role"] == game.role_index(LONE)).to_numpy()

    refuse = partial(_refuse, table, steps)
    check_no_gaps(table, steps)
    lone = "the context is alone, so there is no partner.\nEmpty the cell, or mend the context."
    refuse(is_alone & np.isin(record.creak, [LEFT, RIGHT]), "creak", lone)
    refuse(is_alone & (record.partner_action != UNKNOWN), "partner_action", lone)
    refuse(
        (record.done != LISTEN) & (record.growl != UNKNOWN) & rules.is_experiment,
        "growl",
        "she opened a door, and an opener hears no growl.\n"
        f"A row's hints are those that followed its action. Mend the row, {_OTHER_RULES}.",
    )
    refuse(
        (np.minimum(record.partner_action, record.creak) != UNKNOWN)
        & (rules.creaks[record.partner_action, record.creak] == 0),
        "creak",
        f"her partner opened one door, but the other creaked.\nMend the row, {_OTHER_RULES}.",
    )
    stays = (record.done == LISTEN) & (is_alone | (record.partner_action == LISTEN))
    before = np.roll(np.where(stays, record.tiger, UNKNOWN), 1)
    refuse(
        follows & (np.minimum(before, record.tiger) != UNKNOWN) & (before != record.tiger),
        "tiger",
        "the tiger has changed sides since {earlier}, but no door was opened.\n"
        "Give its side during each step, before any reset.",
    )


def holes(table: Table, steps: pd.DataFrame, game: Task) -> list[str]:
    record = record_of(steps)
    listened, is_paired = record.done == LISTEN, steps["role"] != game.role_index(LONE)
    kinds = {
        "are time-outs: she listened, but it is not scored": record.action == UNKNOWN,
        "have a listener with no growl, which then tells her nothing": listened
        & (record.growl == UNKNOWN),
        "have a listener with no creak, which is not taken for silence": listened
        & is_paired.to_numpy()
        & (record.creak == UNKNOWN),
        "have no action for the partner, whose rate of opening rests on the others": (
            is_paired.to_numpy() & (record.partner_action == UNKNOWN)
        ),
        "are openings with no side for the tiger, so their outcome is unknown": ~listened
        & (record.tiger == UNKNOWN),
    }
    return [
        f"{rows.sum():,} steps {what} (first at {table.locate(steps.index[rows.argmax()])})."
        for what, rows in kinds.items()
        if rows.any()
    ]
