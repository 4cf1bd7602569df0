"""What was recorded of the Tiger Task, and the part of it that a player's strategy gets."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from tomfit.arrays import Floats, Integers
from tomfit.data.units import block_layout, moves_in
from tomfit.play.histories import Histories
from tomfit.tiger.rules import LISTEN, UNKNOWN, Rules, Step, Task, packed_choice
from tomfit.tiger.strategies.beliefs import PARTNER_OPENS


class Record(NamedTuple):
    """One player's steps, as the experimenter knows them. Any entry may be UNKNOWN."""

    # UNKNOWN is a time-out, in which she listened without choosing to.
    action: Integers
    growl: Integers
    creak: Integers
    # Its side during the step, before any reset.
    tiger: Integers
    partner_action: Integers
    prediction: Integers

    @property
    def done(self) -> Integers:
        return np.where(self.action == UNKNOWN, LISTEN, self.action)

    def perceived(self, rules: Rules) -> Integers:
        """Return the packed steps."""
        sees = (self.done != LISTEN) & rules.is_experiment
        tiger, other = (
            np.where(sees, values, UNKNOWN) for values in (self.tiger, self.partner_action)
        )
        return Step(self.done, self.growl, self.creak, tiger, other).packed()


def opening_rates(actions: Integers, owners: Integers, count: int) -> Floats:
    """Return the share of each owner's known actions that open a door, or NaN if she has none."""
    known = np.bincount(owners, actions != UNKNOWN, count)
    opened = np.bincount(owners, (actions != UNKNOWN) & (actions != LISTEN), count)
    return np.divide(opened, known, out=np.full(count, np.nan), where=known > 0)


def as_histories(
    game: Task,
    unit_starts: Integers,
    block_starts: Integers,
    contexts: Integers,
    record: Record,
    pairs: Integers | None = None,
) -> Histories:
    """`pairs` numbers each block's pair, where a unit may meet several partners."""
    units = np.repeat(np.arange(len(unit_starts) - 1), np.diff(unit_starts))
    keys = [units, contexts, *([] if pairs is None else [pairs])]
    met = np.unique(keys, axis=1, return_inverse=True)[1].ravel()
    rates = opening_rates(record.partner_action, np.repeat(met, np.diff(block_starts)), len(met))
    predictions = np.where(game.scores_predictions, record.prediction, UNKNOWN)
    return Histories(
        game.seats,
        unit_starts,
        block_starts,
        contexts,
        packed_choice(record.action, predictions),
        record.perceived(game.rules),
        {PARTNER_OPENS: rates[met]},
    )


def record_of(trials: pd.DataFrame) -> Record:
    return Record(*moves_in(trials, *Record._fields))


def recorded_histories(trials: pd.DataFrame, game: Task) -> Histories:
    unit_starts, block_starts, contexts = block_layout(trials)
    pairs = pd.factorize(trials["pair"])[0][block_starts[:-1]]
    return as_histories(game, unit_starts, block_starts, contexts, record_of(trials), pairs)
