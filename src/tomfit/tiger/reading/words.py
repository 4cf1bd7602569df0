"""What the table's words mean in the Tiger Task."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from tomfit.arrays import Integers
from tomfit.data.cells import EMPTY, translate
from tomfit.data.section import Reading
from tomfit.data.table import Table
from tomfit.data.vocabulary import Words, meanings_of
from tomfit.errors import TomfitError, listed
from tomfit.games.labels import label_key
from tomfit.play.histories import MOVE
from tomfit.tiger.reading.section import TigerReading
from tomfit.tiger.rules import ACTIONS, LISTEN, LONE, SOUNDS, UNKNOWN, Task

_TRUTHS = {"0": 0, "false": 0, "no": 0, "1": 1, "true": 1, "yes": 1} | dict.fromkeys(EMPTY, 0)


def read_contexts(table: Table, reading: Reading, game: Task) -> Integers:
    if "role" in table.frame:
        if reading.role:
            raise TomfitError(
                f"{table.name}: it has a column of contexts, but data.context fixes the context.\n"
                "Remove data.context, or set data.columns.context to null."
            )
        meanings = meanings_of(game.roles, {word: [role] for word, role in reading.roles.items()})
        remedy = "Say which it means in data.contexts, or give its payoffs in tiger.payoffs"
        words = Words(meanings, f"is not a context ({listed(meanings)}).\n{remedy}.")
        return translate(table, "role", words).astype(np.int8)
    if not reading.role and {"creak", "pair", "partner_action"} & set(table.frame):
        remedy = "Set data.columns.context, or give one for all rows in data.context"
        raise TomfitError(
            f'{table.name}: there is no column "context".\n'
            f"{remedy if table.is_file else 'Add it'}: {listed(game.roles)}."
        )
    return np.full(len(table), game.role_index(reading.role or LONE), np.int8)


def read_record(table: Table, reading: TigerReading) -> pd.DataFrame:
    """Return the fields of a `Record`. An absent column is UNKNOWN throughout."""
    sounds = {word: [sound] for word, sound in reading.sounds.items()}
    actions = ACTIONS, reading.actions, "an action", "actions"
    columns: dict[str, tuple[Sequence[str], Mapping[str, Sequence[str]], str, str]] = {
        "action": actions,
        "growl": (SOUNDS[:2], sounds, "a growl", "sounds"),
        "creak": (SOUNDS, sounds, "a creak", "sounds"),
        "tiger": (SOUNDS[:2], sounds, "a side", "sounds"),
        "partner_action": actions,
        "prediction": actions,
    }
    record = pd.DataFrame(UNKNOWN, range(len(table)), list(columns), dtype=MOVE)
    missing = dict.fromkeys([*EMPTY, *map(label_key, reading.missing)], UNKNOWN)
    for column in (column for column in columns if column in table.frame):
        names, words, kind, key = columns[column]
        meanings = meanings_of(names, words)
        remedy = f"Say what it means in data.{key}, or add it to data.missing"
        refusal = f"is not {kind} ({listed(meanings)}).\n"
        refusal += f"{remedy if table.is_file else 'Use those names, or NaN'}."
        # Where no growl came, labs often write their word for silence.
        silence = meanings_of(SOUNDS[2:], sounds) if column == "growl" else {}
        known = dict.fromkeys(silence, UNKNOWN) | missing | meanings
        record[column] = translate(table, column, Words(known, refusal)).astype(MOVE)
    if "timed_out" in table.frame:
        words_for_truth = Words(_TRUTHS, "is neither true nor false.\nWrite 1 or 0.")
        timed_out = translate(table, "timed_out", words_for_truth).astype(bool)
        for row in np.flatnonzero(timed_out & ~record["action"].isin([LISTEN, UNKNOWN]))[:1]:
            problem = "a time-out forces her to listen, but she opened a door.\nMend either cell."
            raise table.error(row, "timed_out", problem)
        record.loc[timed_out, "action"] = UNKNOWN
    return record
