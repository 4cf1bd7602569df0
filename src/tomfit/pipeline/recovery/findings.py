"""The tables that judge one design."""

from typing import Any

import numpy as np
import pandas as pd

from tomfit.pipeline.recovery.assessment import POOL_PLAYERS, Assessment
from tomfit.pipeline.recovery.designs import Design
from tomfit.pipeline.store import Series
from tomfit.validation.classification import BINS, parameter_recovery, proportion
from tomfit.validation.pools import frequencies_when_pure, frequency_errors

PURE_STUDIES = 10


def classification_tables(one: Assessment) -> dict[str, pd.DataFrame]:
    labels = [generator.label for generator in one.design.generators]
    counts = pd.DataFrame(one.scorecard.confusion, labels, one.config.names)
    families = _both_directions(_by_family(one, counts))
    return {
        "designs": _design_row(one, families),
        "confusion": _both_directions(counts),
        "family_confusion": families,
        "calibration": _calibration(one),
        "false_credit": _false_credit(one, counts),
    }


def _by_family(one: Assessment, counts: pd.DataFrame) -> pd.DataFrame:
    family_of = {name: family for family, names in one.config.families.items() for name in names}
    strategies = [generator.strategy for generator in one.design.generators]
    true = np.array([family_of.get(strategy.name, strategy.family) for strategy in strategies])
    return counts.groupby(true, sort=False).sum().T.groupby(family_of, sort=False).sum().T


def _both_directions(counts: pd.DataFrame) -> pd.DataFrame:
    table = _long(counts, "count")
    by_true = table.groupby("generator")["count"].transform("sum")
    by_fitted = table.groupby("fitted")["count"].transform("sum")
    return table.assign(
        **proportion("fitted_given_true", table["count"], by_true),
        **proportion("true_given_fitted", table["count"], by_fitted),
    )


def _long(matrix: pd.DataFrame, name: str) -> pd.DataFrame:
    named = matrix.rename_axis(index="generator", columns="fitted")
    return named.stack().rename(name).reset_index()


def _design_row(one: Assessment, families: pd.DataFrame) -> pd.DataFrame:
    card, config = one.scorecard, one.config
    strategies = [*config.built_strategies, *one.design.strategies]
    has_scale = any(strategy.uses_payoff_scale for strategy in strategies)
    right_family = families.query("generator == fitted")["count"].sum()
    # A generator whose family was not fitted can be neither right nor wrong.
    judged = families.loc[families["generator"].isin(families["fitted"]), "count"].sum()
    return pd.DataFrame([one.facts]).assign(
        payoff_scale=config.built_game.payoff_scale if has_scale else None,
        players=card.confusion.sum(),
        **proportion("accuracy", card.right.sum(keepdims=True), card.players.sum()),
        stated_probability=card.stated.sum() / (card.players.sum() or np.nan),
        family_accuracy=right_family / (judged or np.nan),
        largest_error=one.largest_error,
    )


def _calibration(one: Assessment) -> pd.DataFrame:
    card = one.scorecard
    bins = np.flatnonzero(card.players)
    return pd.DataFrame(
        {
            "bin_lower": bins / BINS,
            "players": card.players[bins].astype(int),
            "stated": card.stated[bins] / card.players[bins],
            **proportion("observed", card.right[bins], card.players[bins]),
        }
    )


def _false_credit(one: Assessment, counts: pd.DataFrame) -> pd.DataFrame:
    without = counts[[not each.strategy.has_theory_of_mind for each in one.design.generators]]
    if without.empty:
        return pd.DataFrame()
    without = pd.concat([without, without.sum().to_frame("all").T])
    of_mind = [strategy.has_theory_of_mind for strategy in one.config.built_strategies]
    credited, players = without.to_numpy()[:, of_mind].sum(axis=1), without.to_numpy().sum(axis=1)
    columns = {"generator": without.index, "players": players, "credited": credited}
    return pd.DataFrame(columns | proportion("share", credited, players))


def parameter_table(design: Design, reading: str, keys: list[dict[str, Any]]) -> pd.DataFrame:
    rows = []
    for generator, own in zip(design.generators, keys, strict=True):
        if key := own["posteriors"][reading]:
            stored = Series(key).read(range(min(design.study.players, POOL_PLAYERS)))
            for name in generator.strategy.parameters:
                columns = (stored[f"{part} {name}"] for part in ("true", "mean", "lower", "upper"))
                rows.append(
                    {"generator": generator.label, "parameter": name} | parameter_recovery(*columns)
                )
    return pd.DataFrame(rows)


def group_tables(one: Assessment, sizes: list[int]) -> dict[str, pd.DataFrame]:
    studies, names, pool = one.design.study.studies, one.config.names, one.pool
    labels = [generator.label for generator in one.design.generators]
    errors, pure = [pd.DataFrame()], [pd.DataFrame()]
    for size in sizes if studies else []:
        found = frequencies_when_pure(pool, size, PURE_STUDIES, one.random("pure", size))
        pure.append(_long(pd.DataFrame(found, labels, names), "frequency").assign(subjects=size))
        if any(truth is not None for truth in one.truths):
            columns = frequency_errors(pool, one.truths, size, studies, one.random("mixed", size))
            errors.append(
                pd.DataFrame(columns).assign(strategy=names, subjects=size, studies=studies)
            )
    return {"group_recovery": pd.concat(errors), "recovered_frequencies": pd.concat(pure)}
