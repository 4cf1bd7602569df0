"""Decide which rows count, and give each its opponent's move."""

import numpy as np
import pandas as pd

from tomfit.arrays import Flags, Integers
from tomfit.data.cells import EMPTY, distinct_texts, translate
from tomfit.data.header import covariate_key, filter_key
from tomfit.data.section import Reading
from tomfit.data.spellings import one_spelling
from tomfit.data.table import Table
from tomfit.errors import TomfitError, listed, suggestion
from tomfit.games.labels import folded, label_key

NO_ROW = -1


def playable_rows(table: Table, reading: Reading) -> Table:
    covariates = map(covariate_key, reading.covariates)
    for column in ("subject", "group", "condition", "block", "pair", *covariates):
        table = _with_one_spelling(table, column) if column in table.frame else table
    for column in sorted({"group", "condition", "block"} & set(table.frame)):
        if odd := [
            text for text in distinct_texts(table, column) if text and text.casefold() in EMPTY
        ]:
            table = table.with_note(f'"{odd[0]}" was taken as the name of a {column}.')
    everyone = distinct_texts(table, "subject")
    kept = _passes_filters(table, reading)
    if not kept.all():
        table = table.with_note(f"The row filter left out {(~kept).sum():,} of {len(kept):,} rows.")
    alone = None
    if "pair" in table.frame and reading.columns.form.pair_gives_feedback:
        if "opponent" in reading.players:
            raise TomfitError(
                f"{table.name}: each player has her own row, so all are fitted as subjects.\n"
                "Take opponent out of players."
            )
        table, alone = _with_partners(table, kept)
    if reading.columns.is_wide:
        unplayed = (
            kept & _is_empty(table, "action") & _is_empty(table, reading.columns.form.feedback)
        )
        if unplayed.any():
            table = table.with_note(f"{unplayed.sum():,} rounds were empty, and count as unplayed.")
        kept &= ~unplayed
    if alone is not None:
        table = _with_absences_checked(table, alone & kept, kept)
    table = table if kept.all() else table.take(np.flatnonzero(kept))
    if gone := sorted(everyone - distinct_texts(table, "subject") - {""}):
        table = table.with_note(f"No rounds remain of these subjects: {listed(gone, 50)}.")
    return table


def _with_one_spelling(table: Table, column: str) -> Table:
    # In a notebook, the user's own code tells "a" from "A".
    names, note = one_spelling(table.frame[column], column, ignore_case=table.is_file)
    return table.with_columns(**{column: names}).with_note(note) if note else table


def _passes_filters(table: Table, reading: Reading) -> Flags:
    kept = np.ones(len(table), dtype=bool)
    for setting, filters in (("keep", reading.keep), ("drop", reading.drop)):
        for heading, values in filters.items():
            column = filter_key(heading) if filter_key(heading) in table.frame else "round"
            present, chosen = distinct_texts(table, column), set()
            for value in values:
                # The name 007 must not catch 7 as well, but 1 may catch 1.0.
                same = {text for text in present if folded(text) == folded(value.strip())}
                same = same or {text for text in present if label_key(text) == label_key(value)}
                if not same:
                    raise TomfitError(
                        f'{table.name}: no row has "{value}" in the column "{heading}". '
                        f"{suggestion(value, sorted(present))}\nMend it in data.{setting}."
                    )
                chosen |= same
            kept &= translate(table, column, chosen.__contains__) == (setting == "keep")
    return kept


def _is_empty(table: Table, column: str) -> Flags:
    return translate(table, column, lambda text: text.casefold() in EMPTY).astype(bool)


def partner_rows(meetings: Integers, present: Flags) -> Integers:
    """Return the other row of each numbered meeting at which two rows are present, or NO_ROW.

    >>> partner_rows(np.array([0, 1, 0, 1]), np.array([True, True, True, False])).tolist()
    [2, -1, 0, -1]
    """
    rows, count = np.arange(len(meetings)), len(meetings)
    crowds = np.bincount(meetings[present], minlength=count)
    sums = np.bincount(meetings[present], rows[present], count).astype(np.int64)
    return np.where(present & (crowds[meetings] == 2), sums[meetings] - rows, NO_ROW)


def _with_partners(table: Table, kept: Flags) -> tuple[Table, Flags]:
    """Copy each partner's name, action and role. Also say which rows have no partner's row."""
    frame = table.frame
    numbers: dict[str, int] = {}
    rounds = translate(
        table, "round", lambda text: numbers.setdefault(label_key(text), len(numbers))
    )
    keys = [frame[key] for key in ("pair", "condition", "block") if key in frame]
    meeting = frame.groupby([*keys, rounds], sort=False, observed=True, dropna=False).ngroup()
    meeting, paired = meeting.to_numpy(), ~_is_empty(table, "pair")
    for row in np.flatnonzero(kept & ~paired & ~_is_empty(table, "action"))[:1]:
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
    met = frame.assign(partner=subjects[partners])[kept & ~alone]
    blocks = [key for key in ("subject", "condition", "block") if key in frame]
    if (met.groupby(blocks, observed=True)["partner"].nunique() > 1).any():
        table = table.with_note("Partners change within blocks, and are fitted as one opponent.")
    return table.with_columns(**theirs), alone


def _with_absences_checked(table: Table, alone: Flags, kept: Flags) -> Table:
    pairs = pd.factorize(table.frame["pair"], use_na_sentinel=False)[0]
    never_met = ~np.isin(pairs, pairs[kept & ~alone]) & ~_is_empty(table, "action")
    for row in np.flatnonzero(alone & never_met)[:1]:
        raise table.error(
            row,
            "pair",
            "no other player shares a round with this one.\n"
            "Partners need the same pair, condition, block and round.",
        )
    if not alone.any():
        return table
    return table.with_note(
        f"{alone.sum():,} rows have no partner's row, so her move counts as missed "
        f"(first at {table.locate(int(alone.argmax()))})."
    )
