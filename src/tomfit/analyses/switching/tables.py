"""From checked trials to the tables `switching` and `switching_rounds`."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from tomfit.analyses.switching.schemas import SCHEMAS
from tomfit.data.section import Player
from tomfit.data.units import Units
from tomfit.inference.switching.model import SwitchingModel
from tomfit.inference.switching.result import CHANGES_EITHER, CHANGES_STRATEGY, Switches
from tomfit.play.histories import positions_within, starts_of
from tomfit.strategies.strategy import Strategy
from tomfit.study.dask_tasks import compute_switching
from tomfit.study.game import Game
from tomfit.tables import Tables, tidy

NO_MOVES = "no_moves"


def switching_tables(
    game: Game,
    trials: pd.DataFrame,
    player: Player,
    strategies: Sequence[Strategy],
    model: SwitchingModel,
    cores: int,
) -> Tables:
    """Follow one side of the trials, in their order."""
    units = game.units(trials, player)
    found = compute_switching(units.histories, strategies, model, cores)
    names = [strategy.name for strategy in strategies]
    return {
        "switching": _players(trials, units, names, found),
        "switching_rounds": _rounds(trials, units, names, found),
    }


def _players(trials: pd.DataFrame, units: Units, names: list[str], found: Switches) -> pd.DataFrame:
    rounds = units.histories.scored_by_unit
    verdict = np.where(rounds > 0, found.verdict, NO_MOVES)
    at_change = trials.iloc[starts_of(units.histories.unit_lengths)[:-1] + found.change_step]
    change = {
        "from_strategy": pd.array(np.array(names)[found.from_strategy], dtype="string"),
        "to_strategy": pd.array(np.array(names)[found.to_strategy], dtype="string"),
        "change_block": pd.array(at_change["block"], dtype="string"),
        "change_round": pd.array(at_change["round"], dtype="Int64"),
        "such_changes": found.such_changes,
    }
    # For anyone else, the likeliest change would describe noise.
    may_have_changed = pd.Series(np.isin(verdict, [CHANGES_STRATEGY, CHANGES_EITHER]))
    table = units.names.assign(
        verdict=verdict,
        log_bayes_factor=found.log_bayes_factor,
        rate=found.rate,
        switches=found.strategy_changes + found.parameter_changes,
        strategy_changes=found.strategy_changes,
        parameter_changes=found.parameter_changes,
        rounds=rounds,
        **{name: pd.Series(values).where(may_have_changed) for name, values in change.items()},
        log_evidence=found.log_evidence,
        steady_log_evidence=found.steady_log_evidence,
        parameter_change_log_evidence=found.parameter_change_log_evidence,
        strategy_change_log_evidence=found.strategy_change_log_evidence,
    )
    return tidy(SCHEMAS["switching"], table)


def _rounds(trials: pd.DataFrame, units: Units, names: list[str], found: Switches) -> pd.DataFrame:
    labels = trials[["subject", "group", "condition", "block", "round"]].assign(
        player=pd.Categorical(units.names["player"]).take(units.histories.round_units),
        step=1 + positions_within(units.histories.unit_lengths),
    )
    table = labels.iloc[np.arange(len(labels)).repeat(len(names))].assign(
        strategy=pd.Categorical.from_codes(np.tile(np.arange(len(names)), len(labels)), names),
        probability=found.probability.ravel(),
        predicted=found.predicted.ravel(),
        taken_up=found.taken_up.ravel(),
    )
    return tidy(SCHEMAS["switching_rounds"], table)
