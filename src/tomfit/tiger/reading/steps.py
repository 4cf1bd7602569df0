"""From a table to checked steps of the Tiger Task."""

import numpy as np
import pandas as pd

from tomfit.data.cells import in_natural_order
from tomfit.data.pairs import pairs_of
from tomfit.data.table import Table
from tomfit.data.trials import ALL, Trials, in_playing_order, numbered_rounds
from tomfit.errors import TomfitError
from tomfit.tiger.reading.partners import meetings_of, with_partners
from tomfit.tiger.reading.section import TigerReading
from tomfit.tiger.reading.sequences import check_sequences, holes
from tomfit.tiger.reading.words import read_contexts, read_record
from tomfit.tiger.rules import LONE, Task


def checked_steps(table: Table, reading: TigerReading, game: Task) -> Trials:
    """Return the steps in playing order, with the fields of a `Record` and the pair."""
    steps = numbered_rounds(table).assign(role=read_contexts(table, reading, game))
    steps = steps.join(read_record(table, reading))
    is_alone = steps["role"] == game.role_index(LONE)
    if "creak" not in table.frame and not is_alone.all():
        raise TomfitError(
            f'{table.name}: there is no column "creak", which pairs need.\n'
            "Name it in data.columns.creak."
        )
    meetings = meetings_of(steps, steps["role"])
    steps = in_playing_order(table, _with_contexts_apart(steps, game).assign(meeting=meetings))
    steps, notes = with_partners(table, steps, game, may_infer=reading.columns.pair is not None)
    check_sequences(table, steps, game)
    return Trials(
        steps.drop(columns="meeting"),
        [*table.notes, *notes, *holes(table, steps, game)],
        pairs_of(steps["subject"], steps["partner"].cat.codes.to_numpy()),
    )


def _with_contexts_apart(steps: pd.DataFrame, game: Task) -> pd.DataFrame:
    """Make the context part of the group if it is between subjects, or else of the condition."""
    contexts = pd.Series(np.array(game.roles)[steps["role"]])
    by_subject = contexts.where(contexts != LONE).groupby(steps["subject"], observed=True)
    if by_subject.nunique().max() > 1:
        return _extended(steps, "condition", contexts)
    steps = _extended(steps, "group", by_subject.transform("first").fillna(LONE))
    if contexts.groupby(steps["subject"], observed=True).nunique().max() > 1:
        return _extended(steps, "condition", contexts.where(contexts == LONE, "paired"))
    return steps


def _extended(steps: pd.DataFrame, column: str, contexts: pd.Series) -> pd.DataFrame:
    own = steps[column].astype(str)
    if (own == ALL).all():
        own = contexts
    elif contexts.groupby(own).nunique().max() > 1:
        own = own + "/" + contexts
    return steps.assign(**{column: pd.Categorical(own, in_natural_order(own.unique()))})
