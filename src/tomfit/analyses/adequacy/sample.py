"""The players whose rounds are gone through again: everyone, unless the study is large."""

from collections.abc import Iterable

import pandas as pd

from tomfit.data.trials import UNIT
from tomfit.fingerprints import fingerprint
from tomfit.study.game import Game

# In rounds times actions, for all of one side's populations together.
_MOST_WORK = 240_000


def sampled_trials(
    shards: Iterable[pd.DataFrame], evidence: pd.DataFrame, game: Game
) -> pd.DataFrame:
    """Keep those who have a move in this side's evidence, in the order of their names' hashes."""
    units = evidence[evidence["rounds"] > 0].drop_duplicates(UNIT)
    units = units.sort_values("subject", key=lambda names: names.map(fingerprint))
    populations = units.groupby(["group", "condition"])
    allowance = _MOST_WORK / max(len(seat.actions) for seat in game.seats) / populations.ngroups
    earlier = populations["rounds"].cumsum() - units["rounds"]
    kept = pd.MultiIndex.from_frame(units.loc[earlier < allowance, UNIT])
    parts = [trials[pd.MultiIndex.from_frame(trials[UNIT]).isin(kept)] for trials in shards]
    return pd.concat(parts).sort_values("subject", kind="stable", ignore_index=True)
