"""From checked trials to the tables of evidence and parameters."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from tomfit.data.cells import in_natural_order
from tomfit.data.units import Units
from tomfit.strategies.strategy import Strategy
from tomfit.study.dask_tasks import compute_evidence
from tomfit.study.game import Game

_SUMMARIES = ["mean", "lower", "upper"]


def fit_tables(
    game: Game,
    sides: list[Units],
    strategies: list[Strategy],
    tolerance: float | None,
    *,
    with_parameters: bool,
    cores: int,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the evidence and the parameters, each in its final order."""
    evidence, parameters = [], []
    for units in sides:
        rounds = units.histories.scored_by_unit
        chance = game.chance(units.histories)
        fits = compute_evidence(
            units.histories, strategies, tolerance, with_posteriors=with_parameters, cores=cores
        )
        for strategy, fit in zip(strategies, fits, strict=True):
            scale = game.payoff_scale if strategy.uses_payoff_scale else None
            names = units.names.assign(
                strategy=strategy.name, payoff_scale=pd.array([scale] * len(rounds), dtype="string")
            )
            evidence.append(
                names.assign(
                    family=strategy.family,
                    log_evidence=fit.log_evidence,
                    error=fit.error,
                    max_log_likelihood=fit.max_log_likelihood,
                    bic=fit.bic(rounds),
                    aic=fit.aic,
                    chance_log_likelihood=chance,
                    free_parameters=fit.free_parameters,
                    rounds=rounds,
                )
            )
            parameters += [
                names.assign(parameter=name, **dict(zip(_SUMMARIES, summary.T, strict=True)))
                for name, summary in fit.posteriors.items()
            ]
    none = names[:0].assign(parameter="", **dict.fromkeys(_SUMMARIES, 0.0))
    order = [strategy.name for strategy in strategies]
    return in_order(evidence, order), in_order(parameters or [none], order)


def in_order(parts: list[pd.DataFrame], strategies: Sequence[str] = ()) -> pd.DataFrame:
    """Join tables, in an order that does not depend on how they were cut."""
    table = pd.concat(parts, ignore_index=True)
    orders = {
        **({"strategy": strategies} if strategies else {}),
        "condition": in_natural_order(table["condition"].unique()),
        "subject": in_natural_order(table["subject"].unique()),
        "player": ["subject", "opponent"],
    }
    ranks = [pd.Index(order).get_indexer(table[column]) for column, order in orders.items()]
    return table.iloc[np.lexsort(ranks)].reset_index(drop=True)
