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
from tomfit.analyses.recovery.simulation.sweeps import EvidenceKind
from tomfit.fingerprints import fingerprint
from tomfit.inference.evidence.result import Evidence
from tomfit.inference.group.selector import Selector
from tomfit.play.streams import Streams
from tomfit.store.series import Series, batches

# So many of each generator's players serve for simulated groups and for parameter recovery.
POOL_PLAYERS = 2000
_BATCH = 10_000


@dataclass(frozen=True)
class Assessment:
    """One design under one reading of Eq. 8 and one kind of evidence."""

    config: RecoverySettings
    design: Design
    facts: dict[str, object]
    scorecard: Scorecard
    pool: Pool
    largest_error: float
    # By generator, for those that were fitted and have parameters.
    posteriors: dict[int, Series]

    @property
    def truths(self) -> list[int | None]:
        return _truths(self.design)

    def random(self, *purpose: object) -> np.random.Generator:
        return np.random.default_rng(int(fingerprint(self.config.seed, purpose), 16))


def assessments(job: Job) -> Iterator[Assessment]:
    """Stream through the players of the job's design, once for each way of judging them."""
    config = job.config
    design = config.designs[job.case["design"]]
    cohorts = job.run.workloads["recover"][job.case["workload"]].cohorts
    generators, truths, stored = design.generators, _truths(design), _stored_fits(job)
    for confidence, kind in design.judgements():
        scorecard = Scorecard(len(generators), len(config.names))
        pooled, largest_error = [], 0.0
        posteriors = {}
        for index, generator in enumerate(generators):
            fits = [fit for fit in cohorts[index].fits if fit.variant == confidence]
            for fit in fits:
                if fit.is_posterior:
                    posteriors[index] = stored[fit.key]
            for players in batches(range(design.study.players), _BATCH):
                columns = [stored[fit.key].read(players) for fit in fits if not fit.is_posterior]
                scores = np.column_stack([_score(column, kind) for column in columns]).clip(
                    min=-1e300
                )
                uniforms = Streams(config.seed, generator.label, players).uniform("ties", 1)[:, 0]
                scorecard.add(index, truths[index], scores, uniforms)
                largest_error = max(largest_error, *(column["error"].max() for column in columns))
                if players.start == 0:
                    pooled.append(scores[:POOL_PLAYERS].copy())
        pool, facts = Pool(pooled, Selector(config.bms.prior)), design.facts(confidence, kind)
        yield Assessment(config, design, facts, scorecard, pool, largest_error, posteriors)


def _stored_fits(job: Job) -> dict[str, Series]:
    pieces: dict[str, set[str]] = {}
    for path in job.inputs_named(PIECES):
        for key, names in json.loads(path.read_text()).items():
            pieces.setdefault(key, set()).update(names)
    return {key: Series(key, names=names) for key, names in pieces.items()}


def _truths(design: Design) -> list[int | None]:
    columns = {name: index for index, name in enumerate(design.models.names)}
    return [columns.get(generator.strategy.name) for generator in design.generators]


def _score(fit: dict[str, np.ndarray], kind: EvidenceKind) -> np.ndarray:
    columns = ("log_evidence", "error", "max_log_likelihood", "free_parameters")
    log_evidence, error, best, free = (fit[name] for name in columns)
    evidence = Evidence(log_evidence, error, best, free, {})
    scores = {"bic": -evidence.bic(fit["rounds"]) / 2, "aic": -evidence.aic / 2}
    return (scores | {"marginal": log_evidence, "max_likelihood": best})[kind]
