"""Read simulated players' stored fits as scores, and count them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from tomfit.analyses.recovery.classification import Scorecard, best_strategies
from tomfit.analyses.recovery.detection import Detections
from tomfit.analyses.recovery.simulation.designs import Design
from tomfit.analyses.recovery.simulation.samples import Sample
from tomfit.analyses.recovery.simulation.sweeps import EvidenceKind
from tomfit.arrays import Floats
from tomfit.inference.evidence.result import Evidence
from tomfit.play.streams import Streams
from tomfit.store.series import Series
from tomfit.store.workloads import SWITCHING_MODEL, Cohort


class Scores(NamedTuple):
    players: range
    # Players x the fitted strategies, and then any challengers.
    values: Floats
    errors: Floats
    # What the model of switching made of them, if it was fitted.
    courses: dict[str, np.ndarray] | None


class Cards:
    """All that is counted of a design's players, under one way of judging them."""

    def __init__(self, design: Design) -> None:
        fitted = design.models.built_strategies
        # Switchers have no true strategy, and so no place on the scorecard.
        self.scorecard = Scorecard(len(design.generators), len(fitted))
        self.detections = Detections(len(design.labels), fitted) if design.switchers else None

    @property
    def record(self) -> list[Any]:
        return [self.scorecard.record, self.detections and self.detections.record]

    def merge(self, record: list[Any]) -> None:
        self.scorecard.merge(record[0])
        if self.detections:
            self.detections.merge(record[1])

    def enter(self, scores: Scores, generator: int, sample: Sample, seed: int) -> None:
        """Add some of a generator's players. The challengers' columns take no part."""
        own = len(sample.design.models.names)
        values, uniforms = scores.values[:, :own], tie_breakers(seed, sample, scores.players)
        if sample.purpose == "design":
            self.scorecard.add(generator, truth_of(sample), values, uniforms)
            # A sampled strategy that rules her moves out has an infinite error, hiding the rest.
            self.scorecard.note_errors(scores.errors[:, :own][~np.isneginf(values)])
        if self.detections and scores.courses:
            self.detections.add(generator, scores.courses, best_strategies(values, uniforms))


def read_scores(
    stored: Mapping[str, Series],
    cohort: Cohort,
    players: range,
    confidence: str,
    kind: EvidenceKind,
) -> Scores:
    own = [fit for fit in cohort.fits if fit.variant == confidence and not fit.is_posterior]
    fits = [stored[fit.key].read(players) for fit in own if fit.strategy != SWITCHING_MODEL]
    courses = (stored[fit.key].read(players) for fit in own if fit.strategy == SWITCHING_MODEL)
    values = np.column_stack([_score(fit, kind) for fit in fits]).clip(min=-1e300)
    errors = np.column_stack([fit["error"] for fit in fits])
    return Scores(players, values, errors, next(courses, None))


def tie_breakers(seed: int, sample: Sample, players: range) -> Floats:
    return Streams(seed, sample.generator.label, players).uniform("ties", 1)[:, 0]


def truth_of(sample: Sample) -> int | None:
    """Return the column of the players' own strategy, if it is among the fitted ones."""
    names, own = sample.design.models.names, sample.own_strategy
    return names.index(own.name) if own and own.name in names else None


def _score(fit: dict[str, np.ndarray], kind: EvidenceKind) -> np.ndarray:
    columns = ("log_evidence", "error", "max_log_likelihood", "free_parameters")
    log_evidence, error, best, free = (fit[name] for name in columns)
    evidence = Evidence(log_evidence, error, best, free, {})
    if kind == "bic":
        return -evidence.bic(fit["rounds"]) / 2
    if kind == "aic":
        return -evidence.aic / 2
    return {"marginal": log_evidence, "max_likelihood": best}[kind]
