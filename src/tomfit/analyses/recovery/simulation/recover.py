"""The rule `recover`: simulate some of a design's players in batches, and store their fits."""

import json
from collections.abc import Mapping

import numpy as np

from tomfit.analyses.job import Job
from tomfit.analyses.recovery.simulation.courses import course_columns
from tomfit.analyses.recovery.simulation.recorded import RECORDED, Recorded
from tomfit.analyses.recovery.simulation.samples import samples_of
from tomfit.analyses.recovery.simulation.world_building import build_world
from tomfit.analyses.recovery.simulation.worlds import World
from tomfit.inference.evidence.result import Evidence
from tomfit.play.players import Players
from tomfit.store.series import Series, batches
from tomfit.store.workloads import SWITCHING_MODEL, Fit
from tomfit.strategies.strategy import Strategy
from tomfit.study.dask_tasks import compute_evidence, compute_switching

# A job's output, which names the files that hold its players under each key of the store.
PIECES = "pieces.json"
_BATCH_ROUNDS = 500_000
# The model of switching gives several numbers for each round and strategy.
_FOLLOWED_BATCH_ROUNDS = 100_000


def recover(job: Job) -> None:
    samples = samples_of(job.config.designs[job.case["design"]])
    recorded = _recorded(job)
    pieces: dict[str, list[str]] = {}
    for position, players in job.workload.within(job.part).items():
        cohort, sample = job.workload.cohorts[position], samples[position]
        world = build_world(sample.design, sample.generator, recorded, job.config.seed)
        fits = {fit.key: fit for fit in cohort.fits}.values()
        strategies = {fit: _strategies(job, fit) for fit in fits}
        stored = {fit: Series(fit.key, names=[] if job.is_forced else None) for fit in fits}
        rounds = _FOLLOWED_BATCH_ROUNDS if sample.is_followed else _BATCH_ROUNDS
        size = max(1, rounds // (cohort.rounds + job.workload.overhead))
        for batch in batches(players, size):
            _store_absent(job, world, strategies, stored, batch)
        for fit, series in stored.items():
            paths = series.holding(_needed(fit, players))
            job.stored.extend(paths)
            pieces.setdefault(fit.key, []).extend(path.name for path in paths)
    with job.writing(PIECES) as partial:
        partial.write_text(json.dumps(pieces))


def _recorded(job: Job) -> Recorded:
    paths = job.inputs_named(RECORDED)
    fits = json.loads(paths[0].read_text()) if paths else {}
    return {"distinct": job.case["schedules"], **fits}


def _strategies(job: Job, fit: Fit) -> list[Strategy]:
    if fit.strategy == SWITCHING_MODEL:
        return [job.strategy(each.name, fit.variant) for each in job.config.switching_strategies]
    return [job.strategy(fit.strategy, fit.variant)]


def _needed(fit: Fit, players: range) -> range:
    return range(players.start, min(players.stop, fit.size))


def _store_absent(
    job: Job,
    world: World,
    strategies: Mapping[Fit, list[Strategy]],
    stored: Mapping[Fit, Series],
    players: range,
) -> None:
    # Fits that lack the same players share one simulation of them.
    gaps: dict[tuple[range, bool], list[Fit]] = {}
    for fit, series in stored.items():
        for gap in series.absent(_needed(fit, players)):
            gaps.setdefault((gap, fit.is_posterior), []).append(fit)
    for (gap, is_posterior), lacking in gaps.items():
        histories, truth = world.simulate(gap)
        for fit in (fit for fit in lacking if fit.strategy == SWITCHING_MODEL):
            model = job.config.switching_model
            switches = compute_switching(histories, strategies[fit], model, job.cores)
            stored[fit].write(gap, course_columns(histories, truth, switches, strategies[fit]))
        fits = [fit for fit in lacking if fit.strategy != SWITCHING_MODEL]
        results = compute_evidence(
            histories,
            [strategy for fit in fits for strategy in strategies[fit]],
            job.config.tolerance,
            with_posteriors=is_posterior,
            cores=job.cores,
        )
        for fit, evidence in zip(fits, results, strict=True):
            if is_posterior:
                assert isinstance(truth, Players)
                stored[fit].write(gap, _posterior_columns(evidence, truth))
            else:
                stored[fit].write(gap, _evidence_columns(evidence, histories.scored_by_unit))


def _evidence_columns(evidence: Evidence, rounds: np.ndarray) -> dict[str, np.ndarray]:
    columns = {name: value for name, value in vars(evidence).items() if name != "posteriors"}
    return columns | {"rounds": rounds}


def _posterior_columns(evidence: Evidence, truth: Players) -> dict[str, np.ndarray]:
    columns = {f"true {name}": values for name, values in truth.parameters.items()}
    for name, summary in evidence.posteriors.items():
        for position, part in enumerate(("mean", "lower", "upper")):
            columns[f"{part} {name}"] = summary[:, position]
    return columns
