"""The tables that judge one design, from its simulated players' stored fits."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from tomfit.fingerprints import fingerprint
from tomfit.inference.evidence.result import Evidence
from tomfit.inference.group.selector import Selector
from tomfit.pipeline.config import Config
from tomfit.pipeline.recovery.designs import Design
from tomfit.pipeline.recovery.settings import EvidenceKind
from tomfit.pipeline.store import Series, batches
from tomfit.play.streams import Streams
from tomfit.validation.classification import BINS, Scorecard, parameter_recovery, proportion
from tomfit.validation.pools import Pool, frequencies_when_pure, frequency_errors

# So many of each generator's players serve for simulated groups and for parameter recovery.
POOL_PLAYERS = 2000
_PURE_STUDIES = 10
_BATCH = 10_000


@dataclass(frozen=True)
class Assessment:
    """One design under one reading and one kind of evidence."""

    config: Config
    design: Design
    facts: dict[str, object]
    scorecard: Scorecard
    pool: Pool
    largest_error: float

    @property
    def truths(self) -> list[int | None]:
        return _truths(self.design)

    def random(self, *purpose: object) -> np.random.Generator:
        return np.random.default_rng(int(fingerprint(self.config.seed, purpose), 16))


def assess(config: Config, design: Design, keys: list[dict[str, Any]]) -> Iterator[Assessment]:
    """Stream through the players. `keys` names each generator's series in the store."""
    generators, truths = design.generators, _truths(design)
    for reading, kind in design.judgements():
        scorecard, pooled, largest_error = Scorecard(len(generators), len(config.names)), [], 0.0
        for index, generator in enumerate(generators):
            for players in batches(range(design.study.players), _BATCH):
                fits = [Series(key).read(players) for key in keys[index]["fits"][reading]]
                scores = np.column_stack([_score(fit, kind) for fit in fits]).clip(min=-1e300)
                luck = Streams(config.seed, generator.label, players).uniform("ties", 1)[:, 0]
                scorecard.add(index, truths[index], scores, luck)
                largest_error = max(largest_error, *(fit["error"].max() for fit in fits))
                pooled += [scores[:POOL_PLAYERS].copy()] if players.start == 0 else []
        pool = Pool(pooled, Selector(config.bms.prior))
        yield Assessment(
            config, design, design.facts(reading, kind), scorecard, pool, largest_error
        )


def _truths(design: Design) -> list[int | None]:
    columns = {name: index for index, name in enumerate(design.models.names)}
    return [columns.get(generator.strategy.name) for generator in design.generators]


def _score(fit: dict[str, np.ndarray], kind: EvidenceKind) -> np.ndarray:
    columns = ("log_evidence", "error", "max_log_likelihood", "free_parameters")
    log_evidence, error, best, free = (fit[name] for name in columns)
    evidence = Evidence(log_evidence, error, best, free, {})
    scores = {"bic": -evidence.bic(fit["rounds"]) / 2, "aic": -evidence.aic / 2}
    return (scores | {"marginal": log_evidence, "max_likelihood": best})[kind]


def classification_tables(one: Assessment) -> dict[str, pd.DataFrame]:
    config, generators, card = one.config, one.design.generators, one.scorecard
    counts = pd.DataFrame(card.confusion, [each.label for each in generators], config.names)
    family_of = {name: family for family, names in config.families.items() for name in names}
    true_families = [family_of.get(each.strategy.name, each.strategy.family) for each in generators]
    families = (
        counts.groupby(true_families, sort=False).sum().T.groupby(family_of, sort=False).sum().T
    )
    without = counts[[not each.strategy.has_theory_of_mind for each in generators]]
    without = pd.concat([without, without.sum().to_frame("all").T]) if len(without) else without
    credited = without.loc[:, [each.has_theory_of_mind for each in config.built_strategies]].sum(
        axis=1
    )
    right_family = sum(families.loc[name, name] for name in families.index if name in families)
    strategies = [*config.built_strategies, *one.design.strategies]
    with np.errstate(invalid="ignore"):
        stated, overall = card.stated / card.players, card.stated.sum() / card.players.sum()
    summary = {
        "payoff_scale": config.built_game.payoff_scale
        if any(each.uses_payoff_scale for each in strategies)
        else None,
        "players": card.confusion.sum(),
        **proportion("accuracy", card.right.sum(), card.players.sum()),
        "stated_probability": overall,
        "family_accuracy": right_family / card.confusion.sum(),
        "largest_error": one.largest_error,
    }
    calibration = {
        "bin_lower": np.arange(BINS) / BINS,
        "players": card.players.astype(int),
        "stated": stated,
        **proportion("observed", card.right, card.players),
    }
    false_credit = {
        "generator": without.index,
        "players": without.sum(axis=1),
        "credited": credited,
    }
    return {
        "designs": pd.DataFrame(
            [one.facts | {key: np.asarray(value).item() for key, value in summary.items()}]
        ),
        "confusion": _both_directions(counts),
        "family_confusion": _both_directions(families),
        "calibration": pd.DataFrame(calibration).query("players > 0"),
        "false_credit": pd.DataFrame(
            false_credit | proportion("share", credited, without.sum(axis=1))
        ),
    }


def _both_directions(counts: pd.DataFrame) -> pd.DataFrame:
    table = (
        counts.rename_axis(index="generator", columns="fitted")
        .stack()
        .rename("count")
        .reset_index()
    )
    by_true, by_fitted = (
        table.groupby(key)["count"].transform("sum") for key in ("generator", "fitted")
    )
    return table.assign(
        **proportion("fitted_given_true", table["count"], by_true),
        **proportion("true_given_fitted", table["count"], by_fitted),
    )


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
    studies, names = one.design.study.studies, one.config.names
    labels = pd.Index([each.label for each in one.design.generators], name="generator")
    errors, pure = [pd.DataFrame()], [pd.DataFrame()]
    for subjects in sizes if studies else []:
        found = frequencies_when_pure(
            one.pool, subjects, _PURE_STUDIES, one.random("pure", subjects)
        )
        table = (
            pd.DataFrame(found, labels, pd.Index(names, name="fitted")).stack().rename("frequency")
        )
        pure.append(table.reset_index().assign(subjects=subjects))
        if any(truth is not None for truth in one.truths):
            columns = frequency_errors(
                one.pool, one.truths, subjects, studies, one.random("mixed", subjects)
            )
            errors.append(
                pd.DataFrame({"strategy": names, **columns}).assign(
                    subjects=subjects, studies=studies
                )
            )
    return {"group_recovery": pd.concat(errors), "recovered_frequencies": pd.concat(pure)}
