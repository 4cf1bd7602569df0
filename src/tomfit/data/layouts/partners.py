"""A row for each player: the opponent's move is on her partner's row."""

import numpy as np
import pandas as pd

from tomfit.arrays import Flags, Integers
from tomfit.data.cells import is_empty, translate
from tomfit.data.layouts.rounds import shared_stretch
from tomfit.data.table import Table
from tomfit.games.labels import label_key

NO_ROW = -1


def partner_rows(meetings: Integers, present: Flags) -> Integers:
    """Return the other row of each numbered meeting at which two rows are present, or NO_ROW.

    >>> partner_rows(np.array([0, 1, 0, 1]), np.array([True, True, True, False])).tolist()
    [2, -1, 0, -1]
    """
    rows, count = np.arange(len(meetings)), len(meetings)
    crowds = np.bincount(meetings[present], minlength=count)
    sums = np.bincount(meetings[present], rows[present], count).astype(np.int64)
    return np.where(present & (crowds[meetings] == 2), sums[meetings] - rows, NO_ROW)


def with_partners(table: Table, kept: Flags) -> tuple[Table, Flags]:
    """Copy each partner's name, action and role. Also say which rows have no partner's row."""
    frame = table.frame
    numbers: dict[str, int] = {}
    rounds = translate(
        table, "round", lambda text: numbers.setdefault(label_key(text), len(numbers))
    )
    keys = [frame[key] for key in ("pair", *shared_stretch(table))]
    meeting = frame.groupby([*keys, rounds], sort=False, observed=True, dropna=False).ngroup()
    meeting, paired = meeting.to_numpy(), ~is_empty(table, "pair")
    for row in np.flatnonzero(kept & ~paired & ~is_empty(table, "action"))[:1]:
        raise table.error(row, "pair", "the pair is empty.\nFill it in on every row.")

    def crowd(rows: Flags) -> Integers:
        return np.bincount(meeting[rows], minlength=len(meeting))[meeting]

    # A partner whom the filter drops was still there to be seen.
    present = paired & (kept | (crowd(paired) == 2))
    for row in np.flatnonzero(present & (crowd(present) > 2))[:1]:
        others = np.flatnonzero(present & (meeting == meeting[row]))[1:]
        raise table.error(
            row,
            "pair",
            f"{len(others) + 1} rows share this pair and round (also {table.locate(others[-1])})."
            "\nIf pairs are numbered anew in each session, list both columns under pair; "
            "if rounds restart, name the block's column.",
        )
    partners = partner_rows(meeting, present)
    alone = partners == NO_ROW
    theirs = {
        f"opponent_{key}": frame[key].array.take(partners, allow_fill=True)
        if frame[key].dtype == "category"
        else frame[key].reindex(partners).to_numpy()
        for key in ("action", "role")
        if key in frame
    }
    # One who is alone stands in for her partner.
    theirs["partner"] = frame["subject"].array[np.where(alone, np.arange(len(frame)), partners)]
    subjects = pd.factorize(frame["subject"])[0]
    blocks = ["subject", *shared_stretch(table)]
    met = frame[blocks].assign(partner=subjects[partners])[kept & ~alone]
    if (met.groupby(blocks, observed=True)["partner"].nunique() > 1).any():
        table = table.with_note("Partners change within blocks, and are fitted as one opponent.")
    return table.with_columns(**theirs), alone


def with_absences_checked(table: Table, alone: Flags, kept: Flags, has_rounds: bool) -> Table:
    pairs = pd.factorize(table.frame["pair"], use_na_sentinel=False)[0]
    never_met = ~np.isin(pairs, pairs[kept & ~alone]) & ~is_empty(table, "action")
    for row in np.flatnonzero(alone & never_met)[:1]:
        raise table.error(
            row,
            "pair",
            "no other player shares a round with this one.\n"
            "Partners need the same pair, condition, block and round.",
        )
    if not alone.any():
        return table
    if not has_rounds:
        raise table.error(
            int(alone.argmax()),
            "pair",
            "she has more rows than her partner, so their order cannot say which belong together."
            "\nAdd the missing row, or a column of rounds.",
        )
    return table.with_note(
        f"{alone.sum():,} rows have no partner's row, so her move counts as missed "
        f"(first at {table.locate(int(alone.argmax()))})."
    )
