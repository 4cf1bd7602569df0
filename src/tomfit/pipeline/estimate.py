"""Estimate the CPU time of what a run has left to do, by timing small samples of it."""

import time
from collections.abc import Iterable, Sequence

import numpy as np

from tomfit.inference.evidence.tasks import ROUNDS_OF_OVERHEAD
from tomfit.inference.group.selector import Selector
from tomfit.pipeline.backlog import Backlog
from tomfit.pipeline.config import Config
from tomfit.pipeline.folder import Plan
from tomfit.pipeline.recovery.findings import PURE_STUDIES
from tomfit.strategies.strategy import Strategy
from tomfit.study.dask_tasks import compute_evidence
from tomfit.validation.pools import Pool
from tomfit.validation.worlds import PlayerSpec, World

_SAMPLE_ROUNDS = 20_000
_SAMPLE_GROUPS = 10
# What a fresh Python and its imports take.
JOB_SECONDS = 2


def fitting_seconds(backlog: Backlog, plan: Plan, config: Config) -> float:
    lengths = [design["rounds"] for design in plan["designs"]]
    if plan["data"]:
        lengths.append(
            sum(share * sum(block[1] for block in one) for one, share in plan["data"]["schedules"])
        )
    rounds = max(1, round(float(np.mean(lengths))))
    work = {
        name: backlog.recorded_rounds[name] * (1 + ROUNDS_OF_OVERHEAD / rounds)
        + backlog.simulated_rounds[name]
        + ROUNDS_OF_OVERHEAD * backlog.simulated_players[name]
        for name in config.names
    }
    lacking = [strategy for strategy in config.built_strategies if work[strategy.name]]
    rates = seconds_a_round(config, lacking, rounds)
    return sum(rate * work[name] for name, rate in rates.items())


def seconds_a_round(
    config: Config, strategies: Sequence[Strategy], rounds: int = 60
) -> dict[str, float]:
    """Time each strategy on a small sample of simulated players, who play so many rounds."""
    count = _SAMPLE_ROUNDS // (rounds + ROUNDS_OF_OVERHEAD) + 1
    sample = _sample_world(config, rounds).simulate(range(count))[0]
    rates = {}
    for strategy in strategies:
        compute_evidence(sample.units(0, 1), [strategy], config.tolerance)  # Loads the kernels.
        start = time.process_time()
        compute_evidence(sample, [strategy], config.tolerance)
        seconds = time.process_time() - start
        rates[strategy.name] = seconds / (count * (rounds + ROUNDS_OF_OVERHEAD))
    return rates


def _sample_world(config: Config, rounds: int) -> World:
    specs = [PlayerSpec(strategy, {}, np.ones(1)) for strategy in config.built_strategies]
    return World(
        config.built_game, [[(0, rounds)]], specs[len(specs) // 2], specs, 0.0, 0, "sample"
    )


def study_seconds(plan: Plan, config: Config, assess_jobs: Iterable[str]) -> float:
    """Time model selection on a few made-up groups, and scale that up by their subjects."""
    subjects = 0
    for key in assess_jobs:
        job = plan["jobs"]["assess"][key]
        design = config.designs[job["design"]]
        groups = design.study.studies and design.study.studies + PURE_STUDIES * len(
            design.generators
        )
        if config.plan and design.place == ("plan",):
            # Under the expectation and its null; two groups are fitted apart and together.
            groups = (
                sum(8 if one == "groups" else 2 for one in config.plan.question)
                * config.plan.studies
            )
        subjects += groups * sum(job["subjects"]) * len(design.judgements())
    if not subjects:
        return 0.0
    pool, random = Pool([], Selector(config.bms.prior)), np.random.default_rng(0)
    first, *samples = random.normal(0, 3, (_SAMPLE_GROUPS + 1, 40, len(config.names)))
    pool.select(first, random)  # Loads the kernels.
    start = time.process_time()
    for sample in samples:
        pool.select(sample, random)
    return (time.process_time() - start) * subjects / (_SAMPLE_GROUPS * len(first))
