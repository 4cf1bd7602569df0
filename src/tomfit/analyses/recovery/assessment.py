"""Gather what is needed to judge a design."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tomfit.analyses.job import Job
from tomfit.analyses.recovery.classification import Scorecard
from tomfit.analyses.recovery.detection import Detections
from tomfit.analyses.recovery.pools import Pool
from tomfit.analyses.recovery.reducing import SUMMARY
from tomfit.analyses.recovery.scores import Cards, read_scores, truth_of
from tomfit.analyses.recovery.settings import RecoverySettings
from tomfit.analyses.recovery.simulation.designs import Design
from tomfit.analyses.recovery.simulation.samples import POOL_PLAYERS, Purpose, Sample, samples_of
from tomfit.arrays import Floats
from tomfit.fingerprints import fingerprint
from tomfit.inference.group.selector import Selector
from tomfit.store.series import Series


@dataclass(frozen=True)
class Judged:
    """One sample of players."""

    sample: Sample
    # Of the first of them: players x the fitted strategies, and then any challengers.
    scores: Floats
    # Its parameters' summaries, if its strategy was fitted and has parameters.
    posteriors: Series | None


@dataclass(frozen=True)
class Assessment:
    """One design under one reading of Eq. 8 and one kind of evidence."""

    config: RecoverySettings
    design: Design
    facts: dict[str, object]
    samples: list[Judged]
    # Of its own generators.
    scorecard: Scorecard
    # Of those and its switchers, if it has any.
    detections: Detections | None

    @property
    def truths(self) -> list[int | None]:
        return [truth_of(judged.sample) for judged in self.of("design")]

    @property
    def pool(self) -> Pool:
        return self.pool_of("design", is_checked=False)

    def of(self, purpose: Purpose) -> list[Judged]:
        return [judged for judged in self.samples if judged.sample.purpose == purpose]

    def pool_of(self, purpose: Purpose, is_checked: bool) -> Pool:
        """Checked, it has the challengers' columns too."""
        columns = None if is_checked else len(self.config.names)
        scores = [judged.scores[:, :columns] for judged in self.of(purpose)]
        return Pool(scores, Selector(self.config.bms.prior))

    def random(self, *purpose: object) -> np.random.Generator:
        return np.random.default_rng(int(fingerprint(self.config.seed, purpose), 16))


def assessments(job: Job) -> Iterator[Assessment]:
    """Judge the job's design in each of its ways, reading only each sample's first players."""
    config = job.config
    design = config.designs[job.case["design"]]
    cohorts = job.run.workloads["recover"][job.case["workload"]].cohorts
    stored, scorecards = _merged_summaries(job, design)
    for (confidence, kind), card in zip(design.judgements(), scorecards, strict=True):
        judged = []
        for index, (sample, cohort) in enumerate(zip(samples_of(design), cohorts, strict=True)):
            fits = [fit for fit in cohort.fits if fit.variant == confidence]
            posteriors = next((stored[fit.key] for fit in fits if fit.is_posterior), None)
            first = range(min(sample.players, POOL_PLAYERS))
            scores = read_scores(stored, cohort, first, confidence, kind)
            judged.append(Judged(sample, scores.values, posteriors))
            card.enter(scores, index, sample, config.seed)
        facts = design.facts(confidence, kind)
        yield Assessment(config, design, facts, judged, card.scorecard, card.detections)


def _merged_summaries(job: Job, design: Design) -> tuple[dict[str, Series], list[Cards]]:
    """Return the first players' fits, and the later ones' scorecard for each judgement."""
    pieces: dict[str, set[str]] = {}
    cards = [Cards(design) for _ in design.judgements()]
    for path in job.inputs_named(SUMMARY):
        summary = json.loads(path.read_text())
        for key, names in summary["pieces"].items():
            pieces.setdefault(key, set()).update(names)
        if scoring := job.case["scoring"]:
            for card, record in zip(cards, summary["scorecards"][scoring], strict=True):
                card.merge(record)
    return {key: Series(key, names=names) for key, names in pieces.items()}, cards
