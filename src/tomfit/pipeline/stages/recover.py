"""Simulate some of a design's players in batches, and store their fits."""

import json
from collections.abc import Mapping

from tomfit.inference.evidence.tasks import ROUNDS_OF_OVERHEAD
from tomfit.pipeline.execution.portable import portable_strategies
from tomfit.pipeline.recovery.assessment import POOL_PLAYERS
from tomfit.pipeline.recovery.world_building import build_world
from tomfit.pipeline.stages.job import Job
from tomfit.pipeline.store import Series, batches
from tomfit.strategies.strategy import Strategy
from tomfit.study.dask_tasks import compute_evidence
from tomfit.validation.worlds import World

_BATCH_ROUNDS = 500_000


def run(job: Job) -> None:
    config, planned = job.config, job.plan["designs"][job.details["design"]]
    design = config.designs[job.details["design"]]
    recorded = json.loads(job.input("recorded.json").read_text()) if design.uses_data else {}
    size = max(1, _BATCH_ROUNDS // (planned["rounds"] + ROUNDS_OF_OVERHEAD))
    for index, first, stop in job.details["parts"]:
        generator, keys = design.generators[index], planned["keys"][index]
        world = build_world(design, generator, recorded, config.seed)
        fits: dict[str, Strategy] = {}
        posteriors = {}
        for reading in design.readings:
            strategies = portable_strategies(job.plan, config, reading)
            fits |= dict(zip(keys["fits"][reading], strategies, strict=True))
            if key := keys["posteriors"][reading]:
                posteriors[key] = strategies[config.names.index(generator.strategy.name)]
        for players in batches(range(first, stop), size):
            _store_fits(job, world, fits, players)
            _store_posteriors(
                job, world, posteriors, range(players.start, min(players.stop, POOL_PLAYERS))
            )


def _gaps(strategies: Mapping[str, Strategy], players: range) -> dict[range, dict[str, Strategy]]:
    """Group the strategies by the players whose fits they lack."""
    gaps: dict[range, dict[str, Strategy]] = {}
    for key, strategy in strategies.items():
        for gap in Series(key).absent(players):
            gaps.setdefault(gap, {})[key] = strategy
    return gaps


def _store_fits(job: Job, world: World, strategies: Mapping[str, Strategy], players: range) -> None:
    for gap, lacking in _gaps(strategies, players).items():
        histories, _ = world.simulate(gap)
        rounds = histories.scored_by_unit
        fits = compute_evidence(
            histories, [*lacking.values()], job.config.tolerance, cores=job.cores
        )
        for key, fit in zip(lacking, fits, strict=True):
            columns = {name: value for name, value in vars(fit).items() if name != "posteriors"}
            Series(key).write(gap, columns | {"rounds": rounds})


def _store_posteriors(
    job: Job, world: World, strategies: Mapping[str, Strategy], players: range
) -> None:
    for gap, lacking in _gaps(strategies, players).items():
        histories, truth = world.simulate(gap)
        fits = compute_evidence(
            histories,
            [*lacking.values()],
            job.config.tolerance,
            with_posteriors=True,
            cores=job.cores,
        )
        for key, fit in zip(lacking, fits, strict=True):
            columns = {f"true {name}": values for name, values in truth.parameters.items()}
            for name, summary in fit.posteriors.items():
                columns |= {
                    f"{part} {name}": summary[:, at]
                    for at, part in enumerate(("mean", "lower", "upper"))
                }
            Series(key).write(gap, columns)
