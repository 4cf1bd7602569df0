"""Read simulated players' stored fits as scores, and put them on a scorecard."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from tomfit.analyses.recovery.classification import Scorecard
from tomfit.analyses.recovery.simulation.samples import Sample
from tomfit.analyses.recovery.simulation.sweeps import EvidenceKind
from tomfit.arrays import Floats
from tomfit.inference.evidence.result import Evidence
from tomfit.play.streams import Streams
from tomfit.store.series import Series
from tomfit.store.workloads import Cohort


class Scores(NamedTuple):
    players: range
    # Players x the fitted strategies, and then any challengers.
    values: Floats
    errors: Floats


def read_scores(
    stored: Mapping[str, Series],
    cohort: Cohort,
    players: range,
    confidence: str,
    kind: EvidenceKind,
) -> Scores:
    fits = [
        stored[fit.key].read(players)
        for fit in cohort.fits
        if fit.variant == confidence and not fit.is_posterior
    ]
    values = np.column_stack([_score(fit, kind) for fit in fits]).clip(min=-1e300)
    return Scores(players, values, np.column_stack([fit["error"] for fit in fits]))


def enter(scores: Scores, card: Scorecard, generator: int, sample: Sample, seed: int) -> None:
    """Add some of a generator's players to the card. The challengers' columns take no part."""
    own = card.confusion.shape[1]
    uniforms = tie_breakers(seed, sample, scores.players)
    card.add(generator, truth_of(sample), scores.values[:, :own], uniforms)
    # A sampled strategy that rules her moves out has an infinite error, which would hide the rest.
    card.note_errors(scores.errors[:, :own][~np.isneginf(scores.values[:, :own])])


def tie_breakers(seed: int, sample: Sample, players: range) -> Floats:
    return Streams(seed, sample.generator.label, players).uniform("ties", 1)[:, 0]


def truth_of(sample: Sample) -> int | None:
    """Return the column of the players' own strategy, if it is among the fitted ones."""
    names, name = sample.design.models.names, sample.generator.strategy.name
    return names.index(name) if name in names else None


def _score(fit: dict[str, np.ndarray], kind: EvidenceKind) -> np.ndarray:
    columns = ("log_evidence", "error", "max_log_likelihood", "free_parameters")
    log_evidence, error, best, free = (fit[name] for name in columns)
    evidence = Evidence(log_evidence, error, best, free, {})
    if kind == "bic":
        return -evidence.bic(fit["rounds"]) / 2
    if kind == "aic":
        return -evidence.aic / 2
    return {"marginal": log_evidence, "max_likelihood": best}[kind]
