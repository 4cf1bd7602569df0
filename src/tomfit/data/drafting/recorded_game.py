"""Write a game out from the payoffs that a table records."""

import numpy as np
import pandas as pd

from tomfit.data.cells import in_natural_order
from tomfit.data.drafting.matching import NO_ROLE, Match, Record
from tomfit.data.drafting.play import Play
from tomfit.games.catalogue import GAMES

_PENNIES, _HANDS = GAMES["matching_pennies"], GAMES["rock_paper_scissors"]


def payoff_tables(play: Play, payoffs: dict[str, Record]) -> dict[str, pd.DataFrame]:
    """Return the whole payoff table of each role for which one is recorded."""
    if not payoffs:
        return {}
    cells = pd.concat([record.cells for record in payoffs.values()]).drop_duplicates()
    if cells.duplicated(["role", "own", "other"]).any():
        return {}
    tables = {}
    for role, own in cells.groupby("role"):
        table = own.pivot(index="own", columns="other", values="value")
        table = table.loc[in_natural_order(table.index), in_natural_order(table.columns)]
        if table.notna().all(axis=None) and {*table.index, *table.columns} == play.actions:
            tables[str(role)] = table
    return tables


def written(table: pd.DataFrame) -> list[list[float]]:
    return table.to_numpy().tolist()


def as_recorded(
    play: Play, payoffs: dict[str, Record], named: Match | None
) -> dict[str, object] | None:
    """Write the game out, if both players' payoffs are known."""
    tables = payoff_tables(play, payoffs)
    if not tables or (named and named.game is _PENNIES):
        return None
    first, *others = tables.values()
    is_square = [*first.index] == [*first.columns]
    if others and is_square and first.equals(others[0]):
        return {"actions": [*first.index], "payoffs": written(first)}
    if others and [*others[0].index, *others[0].columns] == [*first.columns, *first.index]:
        return {
            "actions": {role: [*table.index] for role, table in tables.items()},
            "payoffs": {role: written(table) for role, table in tables.items()},
        }
    is_everyones = play.partners is not None and [*tables] == [NO_ROLE]
    if is_square and not others and (is_everyones or _is_a_cycle(first, named)):
        return {"actions": [*first.index], "payoffs": written(first)}
    return None


def _is_a_cycle(table: pd.DataFrame, named: Match | None) -> bool:
    """Say whether it is rock-paper-scissors with other stakes, such as 3, 0 and -1."""
    values = table.to_numpy()
    if len(values) != 3 or len(np.unique(values)) != 3:
        return False
    wins = np.sign(values - values[0, 0])
    if named:
        order = [named.actions[word] for word in table.index]
        return np.array_equal(wins, _HANDS.seats[0].payoffs[np.ix_(order, order)])
    return np.array_equal(wins, -wins.T) and not wins.sum(axis=0).any()
