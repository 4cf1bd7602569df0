"""What was read of a matrix game, in a few numbers."""

import numpy as np
import pandas as pd

from tomfit.arrays import Flags, Integers
from tomfit.data.treatments import seats_of
from tomfit.data.trials import BLOCK, continues
from tomfit.games.matrix import Bimatrix
from tomfit.play.histories import MISSED

# Who wins a round.
RESULTS = ("", "subject", "opponent", "tie")
_INCOMPLETE, _WON, _LOST, _TIED = range(4)


def overview(trials: pd.DataFrame, game: Bimatrix) -> pd.DataFrame:
    """Return a row for each group, condition and role. A gap counts as a round that both missed."""
    by_kind = _blocks(trials, game).groupby(["group", "condition", "role"], observed=True)
    counts = ["blocks", "rounds", "missed", "opponent_missed", "won", "lost", "complete"]
    table = by_kind[counts].sum()
    table.insert(0, "subjects", by_kind["subject"].nunique())
    complete = table.pop("complete")
    table = table.assign(won=table["won"] / complete, lost=table["lost"] / complete).reset_index()
    return table.assign(role=np.array(game.roles)[table["role"]])


def _blocks(trials: pd.DataFrame, game: Bimatrix) -> pd.DataFrame:
    """Count each block's rounds of each kind. That leaves few rows for pandas to group."""
    starts = np.flatnonzero(~continues(trials, BLOCK))
    lengths = np.diff(starts, append=len(trials))
    firsts, numbers = trials.iloc[starts], trials["round"].to_numpy()
    rounds = numbers[starts + lengths - 1].astype(np.int64) - numbers[starts] + 1
    gaps = rounds - lengths
    own, other = trials["action"].to_numpy(), trials["opponent_action"].to_numpy()
    outcomes = _outcomes(game)[seats_of(firsts).repeat(lengths), own, other]

    def count(is_counted: Flags) -> Integers:
        return np.add.reduceat(is_counted, starts, dtype=np.int64)

    return firsts[["group", "condition", "role", "subject"]].assign(
        blocks=1,
        rounds=rounds,
        missed=count(own == MISSED) + gaps,
        opponent_missed=count(other == MISSED) + gaps,
        won=count(outcomes == _WON),
        lost=count(outcomes == _LOST),
        complete=count(outcomes != _INCOMPLETE),
    )


def results_of(trials: pd.DataFrame, game: Bimatrix) -> Integers:
    """Return each round's place in RESULTS."""
    return _outcomes(game)[seats_of(trials), trials["action"], trials["opponent_action"]]


def _outcomes(game: Bimatrix) -> Integers:
    """Return seats x her action x the other's. A missed move is -1, and takes the added last."""
    size = max(game.seats[0].payoffs.shape) + 1
    outcomes = np.full((len(game.seats), size, size), _INCOMPLETE, dtype=np.int8)
    for table, seat in zip(outcomes, game.seats, strict=True):
        lead = seat.scaled_payoffs - seat.scaled_other_payoffs.T
        own, other = lead.shape
        table[:own, :other] = np.select([lead > 1e-9, lead < -1e-9], [_WON, _LOST], _TIED)
    return outcomes
