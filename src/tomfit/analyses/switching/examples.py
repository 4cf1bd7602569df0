"""The few players whom the report draws, with their moves."""

from collections.abc import Iterable, Sequence

import pandas as pd

from tomfit.analyses.switching.tables import NO_MOVES
from tomfit.data.trials import BLOCK
from tomfit.inference.switching.result import NO_CHANGE_FOUND
from tomfit.study.fitted_players import UNIT
from tomfit.study.game import Game


def example_units(players: pd.DataFrame, subjects: Sequence[str]) -> pd.DataFrame:
    """Unless some are named, choose the clearest switcher, a typical one, and a typical other."""
    if subjects:
        return players.loc[players["subject"].isin(subjects), UNIT]
    side = players[players["player"] == players["player"].iloc[0]]
    ranked = side[side["verdict"] != NO_MOVES].sort_values(
        "log_bayes_factor", ascending=False, kind="stable"
    )
    switchers = int((ranked["verdict"] != NO_CHANGE_FOUND).sum())
    places = {0, switchers // 2} if switchers else set()
    if switchers < len(ranked):
        places.add((switchers + len(ranked)) // 2)
    return ranked.iloc[sorted(places)][UNIT]


def example_rounds(
    units: pd.DataFrame, rounds: Iterable[pd.DataFrame], shards: Iterable[pd.DataFrame], game: Game
) -> pd.DataFrame:
    def theirs(parts: Iterable[pd.DataFrame]) -> list[pd.DataFrame]:
        return [part[part["subject"].isin(units["subject"])].copy() for part in parts]

    table = units.merge(pd.concat(theirs(rounds)))
    moves = pd.concat(game.in_words(trials) for trials in theirs(shards))
    moves = moves[[*BLOCK, "round", "action", "opponent_action"]]
    table = table.merge(moves.astype("string").astype({"round": int}))
    is_subject = table["player"] == "subject"
    return table.assign(
        action=table["action"].where(is_subject, table["opponent_action"]),
        other_action=table["opponent_action"].where(is_subject, table["action"]),
    )
