"""From checked trials to the units that are fitted: one player in one condition."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tomfit.arrays import Integers
from tomfit.data.section import Player
from tomfit.data.trials import BLOCK, UNIT, continues
from tomfit.games.catalogue import Game
from tomfit.games.tiger import TigerGame
from tomfit.play.histories import MOVE, Histories
from tomfit.play.tiger_record import Record, as_histories


@dataclass(frozen=True)
class Units:
    # A row for each unit: player, subject, group, condition.
    names: pd.DataFrame
    histories: Histories


def units_of(trials: pd.DataFrame, game: Game, players: Sequence[Player]) -> list[Units]:
    """Return the units of each player. An opponent goes by the name of the subject she faced."""
    block_starts = np.flatnonzero(~continues(trials, BLOCK))
    unit_rows = np.flatnonzero(~continues(trials, UNIT))
    layout = (
        np.append(np.searchsorted(block_starts, unit_rows), len(block_starts)),
        np.append(block_starts, len(trials)),
        trials["role"].to_numpy(dtype=np.int64)[block_starts],
    )

    if isinstance(game, TigerGame):
        pairs = pd.factorize(trials["pair"])[0][block_starts]
        subjects = as_histories(game, *layout, record_of(trials), pairs)
    else:
        own, other = _moves(trials, "action", "opponent_action")
        subjects = Histories(game.seats, *layout, own, other)
    firsts = trials.iloc[unit_rows]
    names = {key: np.asarray(firsts[key]) for key in ["subject", "group", "condition"]}
    sides = {"subject": subjects, "opponent": subjects.from_the_other_side()}
    return [Units(pd.DataFrame({"player": player, **names}), sides[player]) for player in players]


def record_of(trials: pd.DataFrame) -> Record:
    return Record(*_moves(trials, *Record._fields))


def _moves(trials: pd.DataFrame, *columns: str) -> list[Integers]:
    return [trials[column].to_numpy(dtype=MOVE, copy=True) for column in columns]


def others_of(trials: pd.DataFrame, player: Player) -> Integers:
    """Return what the player's opponent or partner did in each round."""
    faced = "opponent_action" if player == "subject" else "action"
    return trials["partner_action" if "partner_action" in trials else faced].to_numpy()
