"""The checked trials of a matrix game, turned back into words."""

import numpy as np
import pandas as pd

from tomfit.data.overview import RESULTS, results_of
from tomfit.data.section import Reading
from tomfit.games.labels import label_key
from tomfit.games.matrix import Bimatrix


def in_words(trials: pd.DataFrame, game: Bimatrix) -> pd.DataFrame:
    roles = trials["role"].to_numpy()

    def moves(column: str, seats: np.ndarray) -> pd.Series:
        # A missed move is -1, and takes the added last.
        names = np.full((2, max(game.seats[0].payoffs.shape) + 1), None)
        for row, seat in zip(names, game.seats, strict=False):
            row[: len(seat.actions)] = seat.actions
        return pd.Series(names[seats, trials[column]], trials.index).convert_dtypes()

    return trials[["subject", "group", "condition", "block", "round"]].assign(
        role=np.array(game.roles)[roles],
        action=moves("action", roles),
        opponent_action=moves("opponent_action", 1 - roles),
    )


def shown_rounds(trials: pd.DataFrame, game: Bimatrix, reading: Reading) -> pd.DataFrame:
    """Give each move with the user's own word for it, and say who wins."""
    theirs = {
        label_key(action): word
        for word, actions in reading.actions.items()
        for action in actions
        if label_key(action) != label_key(word)
    }

    def shown(action: object) -> str:
        if pd.isna(action):
            return "(missed)"
        return (
            f"{theirs[label_key(action)]} = {action}"
            if label_key(action) in theirs
            else str(action)
        )

    rounds = in_words(trials, game)
    columns = ["round"] if game.is_symmetric else ["round", "role"]
    moves = rounds[["action", "opponent_action"]].astype(object).map(shown)
    return rounds[columns].join(moves).assign(winner=np.array(RESULTS)[results_of(trials, game)])
