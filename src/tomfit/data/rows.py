"""Decide which rows count, and give each its round and both moves."""

import numpy as np

from tomfit.arrays import Flags
from tomfit.data.cells import EMPTY, distinct_texts, in_natural_order, is_empty, translate
from tomfit.data.header import covariate_key, filter_key
from tomfit.data.layouts.moves import with_moves_by_role, with_previous_moves_shifted
from tomfit.data.layouts.partners import with_absences_checked, with_partners
from tomfit.data.layouts.rounds import with_rounds_by_role, with_rows_numbered
from tomfit.data.section import Reading
from tomfit.data.spellings import one_spelling
from tomfit.data.table import Table
from tomfit.errors import TomfitError, listed, suggestion
from tomfit.games.labels import folded, label_key

_NAMES = ("subject", "group", "condition", "block", "supergame", "pair")


def playable_rows(table: Table, reading: Reading) -> Table:
    columns = reading.columns
    for column in (*_NAMES, *map(covariate_key, reading.covariates)):
        table = _with_one_spelling(table, column) if column in table.frame else table
    everyone = distinct_texts(table, "subject")
    kept = _passes_filters(table, reading)
    if not kept.all():
        table = table.with_note(f"The row filter left out {(~kept).sum():,} of {len(kept):,} rows.")
    if "action" not in table.frame:
        table = with_moves_by_role(table, reading, kept)
    is_by_pair = "pair" in table.frame and columns.form.pair_gives_feedback
    if "round" in table.frame:
        table, kept = _within_trial_loop(table, kept, None if is_by_pair else columns.form.feedback)
    elif is_by_pair or columns.previous_opponent_action:
        # These rows are matched with others by their number, so a round that is dropped counts too.
        is_play = ~is_empty(table, "action")
        if not is_by_pair:
            is_play |= ~is_empty(table, "opponent_action")
        table = with_rows_numbered(table, kept | is_play)
    else:
        table = with_rows_numbered(table, kept)
    if is_by_pair:
        if "opponent" in reading.players:
            raise TomfitError(
                f"{table.name}: each player has her own row, so all are fitted as subjects.\n"
                "Take opponent out of players."
            )
        table, alone = with_partners(table, kept)
    if columns.previous_opponent_action:
        table = with_previous_moves_shifted(table, kept)
    for key in sorted(set(columns.in_headings) - {"round"}):
        names = listed(in_natural_order(distinct_texts(table, key)), 30)
        table = table.with_note(f"The headings name these {key}s: {names}.")
    if columns.in_headings:
        unplayed = kept & is_empty(table, "action") & is_empty(table, columns.form.feedback)
        if unplayed.any():
            table = table.with_note(f"{unplayed.sum():,} rounds were empty, and count as unplayed.")
        kept &= ~unplayed
    if is_by_pair:
        table = with_absences_checked(table, alone & kept, kept, columns.round is not None)
    table = table if kept.all() else table.take(np.flatnonzero(kept))
    if "supergame" in table.frame:
        table = with_rounds_by_role(table)
    return _with_names_noted(table, everyone)


def _with_one_spelling(table: Table, column: str) -> Table:
    # In a notebook, the user's own code tells "a" from "A".
    names, note = one_spelling(table.frame[column], column, ignore_case=table.is_file)
    return table.with_columns(**{column: names}).with_note(note) if note else table


def _passes_filters(table: Table, reading: Reading) -> Flags:
    kept = np.ones(len(table), dtype=bool)
    for setting, filters in (("keep", reading.keep), ("drop", reading.drop)):
        for heading, values in filters.items():
            column = filter_key(heading) if filter_key(heading) in table.frame else heading
            present, chosen = distinct_texts(table, column), set()
            for value in values:
                # The name 007 must not catch 7 as well, but 1 may catch 1.0.
                same = {text for text in present if folded(text) == folded(value.strip())}
                same = same or {text for text in present if label_key(text) == label_key(value)}
                same = same or {text for text in present if not value and text.casefold() in EMPTY}
                if not same and (value or setting == "keep"):
                    raise TomfitError(
                        f'{table.name}: no row has "{value}" in the column "{heading}". '
                        f"{suggestion(value, sorted(present))}\nMend it in data.{setting}."
                    )
                chosen |= same
            kept &= translate(table, column, chosen.__contains__) == (setting == "keep")
    return kept


def _within_trial_loop(table: Table, kept: Flags, feedback: str | None) -> tuple[Table, Flags]:
    """Leave out instructions and the like. A key may have been pressed there, but no one played."""
    outside = kept & is_empty(table, "round")
    if outside.any() and feedback:
        outside &= is_empty(table, feedback)
    elif outside.any():
        outside &= is_empty(table, "pair") | is_empty(table, "action")
    if not outside.any():
        return table, kept
    note = (
        f"{outside.sum():,} rows have no round and no play, and were left out as outside the "
        f"trials (first at {table.locate(int(outside.argmax()))})."
    )
    return table.with_note(note), kept & ~outside


def _with_names_noted(table: Table, everyone: set[str]) -> Table:
    for column in sorted({"group", "condition", "block"} & set(table.frame)):
        names = distinct_texts(table, column)
        if odd := sorted(name for name in names if name and name.casefold() in EMPTY):
            table = table.with_note(f'"{odd[0]}" was taken as the name of a {column}.')
    if gone := sorted(everyone - distinct_texts(table, "subject") - {""}):
        table = table.with_note(f"No rounds remain of these subjects: {listed(gone, 50)}.")
    return table
