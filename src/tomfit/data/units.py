"""From checked trials to the units that are fitted: one player in one condition."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tomfit.arrays import Integers
from tomfit.data.section import Player
from tomfit.data.treatments import seats_of
from tomfit.data.trials import BLOCK, UNIT, continues
from tomfit.play.histories import MOVE, Histories

# The columns that say which population a unit belongs to.
POPULATION = ["player", "group", "condition"]


@dataclass(frozen=True)
class Units:
    # A row for each unit: player, subject, group, condition.
    names: pd.DataFrame
    histories: Histories


def first_rows(trials: pd.DataFrame) -> pd.DataFrame:
    return trials[~continues(trials, UNIT)]


def unit_names(trials: pd.DataFrame, player: Player) -> pd.DataFrame:
    """An opponent goes by the name of the subject she faced."""
    firsts = first_rows(trials)
    names = {key: np.asarray(firsts[key]) for key in ["subject", "group", "condition"]}
    return pd.DataFrame({"player": player, **names})


def block_layout(trials: pd.DataFrame) -> tuple[Integers, Integers, Integers]:
    """Return the `unit_starts`, `block_starts` and `block_seats` of the subjects' histories."""
    block_starts = np.flatnonzero(~continues(trials, BLOCK))
    unit_rows = np.flatnonzero(~continues(trials, UNIT))
    return (
        np.append(np.searchsorted(block_starts, unit_rows), len(block_starts)),
        np.append(block_starts, len(trials)),
        seats_of(trials.iloc[block_starts]),
    )


def moves_in(trials: pd.DataFrame, *columns: str) -> list[Integers]:
    return [trials[column].to_numpy(dtype=MOVE, copy=True) for column in columns]
