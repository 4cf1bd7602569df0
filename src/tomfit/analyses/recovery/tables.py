"""The tables that judge one design."""

import numpy as np
import pandas as pd

from tomfit.analyses.job import Job
from tomfit.analyses.recovery.assessment import Assessment, assessments
from tomfit.analyses.recovery.classification import BINS, parameter_recovery, proportion
from tomfit.analyses.recovery.pools import (
    frequencies_when_pure,
    frequency_errors,
    seconds_a_subject,
)
from tomfit.analyses.recovery.realism import challenger_credit, fitted_accuracy
from tomfit.analyses.recovery.schemas import SCHEMAS, SWITCHING_RECOVERY
from tomfit.analyses.recovery.settings import RecoverySettings
from tomfit.store.run import Case

PURE_STUDIES = 10


def assess(job: Job) -> None:
    """Run the rule `assess`, which judges one design by its simulated players."""
    parts: dict[str, list[pd.DataFrame]] = {name: [] for name in SCHEMAS}
    for judged in assessments(job):
        tables = _classification_tables(judged) | _group_tables(judged, job.case["subjects"])
        tables["parameter_recovery"] = _parameter_table(judged)
        tables[SWITCHING_RECOVERY] = (
            judged.detections.table(judged.design.labels) if judged.detections else pd.DataFrame()
        )
        for name, table in tables.items():
            parts[name].append(table.assign(design=judged.facts["design"]))
    job.write({name: pd.concat(tables) for name, tables in parts.items()}, SCHEMAS)


def _classification_tables(judged: Assessment) -> dict[str, pd.DataFrame]:
    labels = [generator.label for generator in judged.design.generators]
    counts = pd.DataFrame(judged.scorecard.confusion, labels, judged.config.names)
    families = _both_directions(_by_family(judged, counts))
    return {
        "designs": _design_row(judged, families),
        "confusion": _both_directions(counts),
        "family_confusion": families,
        "calibration": _calibration(judged),
        "false_credit": _false_credit(judged, counts),
        "challenger_credit": challenger_credit(judged),
    }


def _by_family(judged: Assessment, counts: pd.DataFrame) -> pd.DataFrame:
    family_of = {name: family for family, names in judged.config.families.items() for name in names}
    strategies = [generator.strategy for generator in judged.design.generators]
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


def _design_row(judged: Assessment, families: pd.DataFrame) -> pd.DataFrame:
    card, config = judged.scorecard, judged.config
    strategies = [*config.built_strategies, *judged.design.strategies]
    has_scale = any(strategy.uses_payoff_scale for strategy in strategies)
    right_family = families.query("generator == fitted")["count"].sum()
    # A generator whose family was not fitted can be neither right nor wrong.
    known = families.loc[families["generator"].isin(families["fitted"]), "count"].sum()
    return pd.DataFrame([judged.facts]).assign(
        payoff_scale=config.built_game.payoff_scale if has_scale else None,
        players=card.confusion.sum(),
        **proportion("accuracy", card.right.sum(keepdims=True), card.players.sum()),
        **fitted_accuracy(judged),
        stated_probability=card.stated.sum() / (card.players.sum() or np.nan),
        family_accuracy=right_family / (known or np.nan),
        largest_error=card.largest_error,
    )


def _calibration(judged: Assessment) -> pd.DataFrame:
    card = judged.scorecard
    bins = np.flatnonzero(card.players)
    return pd.DataFrame(
        {
            "bin_lower": bins / BINS,
            "players": card.players[bins].astype(int),
            "stated": card.stated[bins] / card.players[bins],
            **proportion("observed", card.right[bins], card.players[bins]),
        }
    )


def _false_credit(judged: Assessment, counts: pd.DataFrame) -> pd.DataFrame:
    without = counts[
        [not generator.strategy.has_theory_of_mind for generator in judged.design.generators]
    ]
    if without.empty:
        return pd.DataFrame()
    without = pd.concat([without, without.sum().to_frame("all").T])
    of_mind = [strategy.has_theory_of_mind for strategy in judged.config.built_strategies]
    credited, players = without.to_numpy()[:, of_mind].sum(axis=1), without.to_numpy().sum(axis=1)
    columns = {"generator": without.index, "players": players, "credited": credited}
    return pd.DataFrame(columns | proportion("share", credited, players))


def _parameter_table(judged: Assessment) -> pd.DataFrame:
    rows = []
    for generator, players in zip(judged.design.generators, judged.of("design"), strict=True):
        if players.posteriors is None:
            continue
        stored = players.posteriors.read(range(len(players.scores)))
        for name in generator.strategy.quantities:
            columns = (stored[f"{part} {name}"] for part in ("true", "mean", "lower", "upper"))
            labels = {"generator": generator.label, "parameter": name}
            rows.append(labels | parameter_recovery(*columns))
    return pd.DataFrame(rows)


def _group_tables(judged: Assessment, sizes: list[int]) -> dict[str, pd.DataFrame]:
    studies, names, pool = judged.design.study.studies, judged.config.names, judged.pool
    labels = [generator.label for generator in judged.design.generators]
    errors, pure = [pd.DataFrame()], [pd.DataFrame()]
    for size in sizes if studies else []:
        found = frequencies_when_pure(pool, size, PURE_STUDIES, judged.random("pure", size))
        pure.append(_long(pd.DataFrame(found, labels, names), "frequency").assign(subjects=size))
        if any(truth is not None for truth in judged.truths):
            columns = frequency_errors(
                pool, judged.truths, size, studies, judged.random("mixed", size)
            )
            errors.append(
                pd.DataFrame(columns).assign(strategy=names, subjects=size, studies=studies)
            )
    return {"group_recovery": pd.concat(errors), "recovered_frequencies": pd.concat(pure)}


def assessing_seconds(config: RecoverySettings, case: Case) -> float:
    """Estimate the CPU time of `assess`, most of which goes to the simulated groups."""
    design = config.designs[case["design"]]
    if not design.study.studies:
        return 0.0
    groups = design.study.studies + PURE_STUDIES * len(design.generators)
    subjects = groups * sum(case["subjects"]) * len(design.judgements())
    return subjects * seconds_a_subject(config.bms.prior, len(config.names))
