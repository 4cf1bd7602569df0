"""What was read of a matrix game, in a few numbers."""

import numpy as np
import pandas as pd

from tomfit.data.trials import BLOCK, continues
from tomfit.games.matrix import Bimatrix
from tomfit.play.histories import MISSED


def overview(trials: pd.DataFrame, game: Bimatrix) -> pd.DataFrame:
    """Return a row for each group, condition and role. A gap counts as a round that both missed."""
    same_block = continues(trials, BLOCK)
    gaps = np.where(same_block, np.diff(trials["round"], prepend=0) - 1, 0)
    own, other = trials["action"].to_numpy(), trials["opponent_action"].to_numpy()
    lead = np.full(len(trials), np.nan)
    for role, seat in enumerate(game.seats):
        rows = (trials["role"] == role).to_numpy() & (own != MISSED) & (other != MISSED)
        lead[rows] = (seat.scaled_payoffs - seat.scaled_other_payoffs.T)[own[rows], other[rows]]
    counted = trials[["group", "condition", "role", "subject"]].assign(
        blocks=~same_block,
        rounds=1 + gaps,
        missed=(own == MISSED) + gaps,
        opponent_missed=(other == MISSED) + gaps,
        won=np.where(np.isnan(lead), np.nan, lead > 1e-9),
        lost=np.where(np.isnan(lead), np.nan, lead < -1e-9),
    )
    sums = dict.fromkeys(["blocks", "rounds", "missed", "opponent_missed"], "sum")
    table = counted.groupby(["group", "condition", "role"], observed=True).agg(
        {"subject": "nunique", **sums, "won": "mean", "lost": "mean"}
    )
    table = table.reset_index().rename(columns={"subject": "subjects"})
    return table.assign(role=np.array(game.roles)[table["role"]])
