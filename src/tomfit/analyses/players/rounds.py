"""Replay recorded players at their fitted parameters: the source of figures and of regressors."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from tomfit.analyses.players.settings import BEST, SWITCHING
from tomfit.analyses.switching import SwitchingSettings
from tomfit.arrays import Floats, Integers
from tomfit.data.section import Player
from tomfit.inference.switching.averaging import averaged_by_round
from tomfit.inference.switching.cells import Cells
from tomfit.play.histories import Histories
from tomfit.play.replay import round_by_round
from tomfit.strategies.strategy import Strategy
from tomfit.study.fitted_players import UNIT, at_values, posterior_means
from tomfit.study.game import Game
from tomfit.study.models import Models


def example_units(absolute_fit: pd.DataFrame, subjects: Sequence[str]) -> pd.DataFrame:
    """Choose whom to draw, each with her best strategy."""
    if subjects:
        return absolute_fit[absolute_fit["subject"].isin(subjects)]
    fits = absolute_fit[absolute_fit["verdict"] != "no_moves"]
    ranked = fits[fits["player"] == fits["player"].iloc[0]].sort_values(
        "gain_over_chance", ascending=False, kind="stable"
    )
    return ranked.iloc[sorted({0, len(ranked) // 2})]


def regressor_units(absolute_fit: pd.DataFrame, strategies: Sequence[str]) -> pd.DataFrame:
    named = [
        absolute_fit.assign(strategy=name) if name != BEST else absolute_fit for name in strategies
    ]
    return pd.concat(named).drop_duplicates([*UNIT, "strategy"])


def replayed(
    trials: pd.DataFrame, units: pd.DataFrame, parameters: pd.DataFrame, models: Models
) -> Iterator[pd.DataFrame]:
    """Yield the rounds of those `units` who are in these trials, for each player and strategy."""
    owners = pd.MultiIndex.from_frame(trials[UNIT[1:]])
    for (player, name), chosen in units.groupby(["player", "strategy"], sort=False):
        rows = trials[owners.isin(pd.MultiIndex.from_frame(chosen[UNIT[1:]]))]
        if len(rows):
            strategy = models.built_strategies[models.names.index(name)]
            fitted = parameters[(parameters["player"] == player) & (parameters["strategy"] == name)]
            yield _rounds(rows, models.built_game, player, strategy, fitted)


def _rounds(
    trials: pd.DataFrame, game: Game, player: Player, strategy: Strategy, fitted: pd.DataFrame
) -> pd.DataFrame:
    units, others = game.units(trials, player), game.other_actions(trials, player)
    players = at_values(units, strategy, posterior_means(units, strategy, fitted))
    columns = round_by_round(units.histories, players.strategy, players.parameters, others)
    return _labelled(trials, game, player, units.histories, others, strategy.name, columns)


def averaged_rounds(
    trials: pd.DataFrame, player: Player, settings: SwitchingSettings
) -> pd.DataFrame:
    """Return the rounds of one side, averaged over the strategies among which she may switch."""
    game, model = settings.built_game, settings.switching_model
    histories, others = game.histories(trials, player), game.other_actions(trials, player)
    cells = Cells(settings.switching_strategies, model.cells)
    parts = averaged_by_round(histories, cells, np.array(model.rates), others)
    table = pd.concat(map(pd.DataFrame, parts))
    # Roles bring their own columns, whose order must not depend on who comes first.
    names = [*table.columns[:2], *sorted(table.columns[2:])]
    columns = {name: table[name].to_numpy() for name in names}
    return _labelled(trials, game, player, histories, others, SWITCHING, columns)


def _labelled(
    trials: pd.DataFrame,
    game: Game,
    player: Player,
    histories: Histories,
    others: Integers,
    strategy: str,
    columns: Mapping[str, Floats],
) -> pd.DataFrame:
    seats = histories.round_seats
    own = game.seats[0].action_in(histories.actions)

    def named(moves: Integers, side: str) -> pd.Series:
        # A missed move is -1, and so takes the last entry.
        words = [[*map(str, getattr(seat, side)), None] for seat in game.seats]
        return pd.Series(
            [words[seat][move] for seat, move in zip(seats, moves, strict=True)], dtype="string"
        )

    # Not from the seats: blocks that are joined may have had the two roles of a symmetric game.
    roles = trials["role"].to_numpy()
    labels = trials[["subject", "group", "condition", "block", "round"]].reset_index(drop=True)
    table = labels.assign(
        strategy=strategy,
        role=np.array(game.roles)[roles if player == "subject" else 1 - roles],
        action=named(own, "actions"),
        other_action=named(others, "other_actions"),
        chance=1 / np.array([len(seat.actions) for seat in game.seats])[seats],
        **columns,
    )
    table.insert(0, "player", player)
    return table
