"""Go through a design's stored fits, and keep what is needed to judge it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tomfit.analyses.job import Job
from tomfit.analyses.recovery.classification import Scorecard
from tomfit.analyses.recovery.pools import Pool
from tomfit.analyses.recovery.settings import RecoverySettings
from tomfit.analyses.recovery.simulation.designs import Design
from tomfit.analyses.recovery.simulation.recover import PIECES
from tomfit.analyses.recovery.simulation.samples import POOL_PLAYERS, Purpose, Sample, samples_of
from tomfit.analyses.recovery.simulation.sweeps import EvidenceKind
from tomfit.arrays import Floats
from tomfit.fingerprints import fingerprint
from tomfit.inference.evidence.result import Evidence
from tomfit.inference.group.selector import Selector
from tomfit.play.streams import Streams
from tomfit.store.series import Series, batches

_BATCH = 10_000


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
    largest_error: float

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
    """Stream through the players of the job's design, once for each way of judging them."""
    config = job.config
    design = config.designs[job.case["design"]]
    cohorts = job.run.workloads["recover"][job.case["workload"]].cohorts
    stored, own = _stored_fits(job), len(config.names)
    for confidence, kind in design.judgements():
        scorecard = Scorecard(len(design.generators), own)
        judged, largest_error = [], 0.0
        for index, (sample, cohort) in enumerate(zip(samples_of(design), cohorts, strict=True)):
            fits = [fit for fit in cohort.fits if fit.variant == confidence]
            posteriors = next((stored[fit.key] for fit in fits if fit.is_posterior), None)
            for players in batches(range(sample.players), _BATCH):
                columns = [stored[fit.key].read(players) for fit in fits if not fit.is_posterior]
                scores = np.column_stack([_score(column, kind) for column in columns])
                scores = scores.clip(min=-1e300)
                if players.start == 0:
                    judged.append(Judged(sample, scores[:POOL_PLAYERS].copy(), posteriors))
                if sample.purpose == "design":
                    uniforms = tie_breakers(config.seed, sample, players)
                    scorecard.add(index, truth_of(sample), scores[:, :own], uniforms)
                    errors = (column["error"].max() for column in columns[:own])
                    largest_error = max(largest_error, *errors)
        facts = design.facts(confidence, kind)
        yield Assessment(config, design, facts, judged, scorecard, largest_error)


def tie_breakers(seed: int, sample: Sample, players: range) -> Floats:
    return Streams(seed, sample.generator.label, players).uniform("ties", 1)[:, 0]


def truth_of(sample: Sample) -> int | None:
    """Return the column of the players' own strategy, if it is among the fitted ones."""
    names, name = sample.design.models.names, sample.generator.strategy.name
    return names.index(name) if name in names else None


def _stored_fits(job: Job) -> dict[str, Series]:
    pieces: dict[str, set[str]] = {}
    for path in job.inputs_named(PIECES):
        for key, names in json.loads(path.read_text()).items():
            pieces.setdefault(key, set()).update(names)
    return {key: Series(key, names=names) for key, names in pieces.items()}


def _score(fit: dict[str, np.ndarray], kind: EvidenceKind) -> np.ndarray:
    columns = ("log_evidence", "error", "max_log_likelihood", "free_parameters")
    log_evidence, error, best, free = (fit[name] for name in columns)
    evidence = Evidence(log_evidence, error, best, free, {})
    scores = {"bic": -evidence.bic(fit["rounds"]) / 2, "aic": -evidence.aic / 2}
    return (scores | {"marginal": log_evidence, "max_likelihood": best})[kind]
