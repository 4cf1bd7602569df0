"""Go through a design's stored fits, and keep what is needed to judge it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from tomfit.fingerprints import fingerprint
from tomfit.inference.evidence.result import Evidence
from tomfit.inference.group.selector import Selector
from tomfit.pipeline.config import Config
from tomfit.pipeline.recovery.designs import Design
from tomfit.pipeline.recovery.settings import EvidenceKind
from tomfit.pipeline.store import Series, batches
from tomfit.play.streams import Streams
from tomfit.validation.classification import Scorecard
from tomfit.validation.pools import Pool

# So many of each generator's players serve for simulated groups and for parameter recovery.
POOL_PLAYERS = 2000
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
            stored = [Series(key) for key in keys[index]["fits"][reading]]
            for players in batches(range(design.study.players), _BATCH):
                fits = [series.read(players) for series in stored]
                scores = np.column_stack([_score(fit, kind) for fit in fits]).clip(min=-1e300)
                uniforms = Streams(config.seed, generator.label, players).uniform("ties", 1)[:, 0]
                scorecard.add(index, truths[index], scores, uniforms)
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
