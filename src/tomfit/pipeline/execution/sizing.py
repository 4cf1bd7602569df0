"""How much work a job gets, and what that should cost."""

import math
from dataclasses import dataclass
from typing import Self

from tomfit.pipeline.config import Config
from tomfit.pipeline.estimate import seconds_a_round
from tomfit.tiger.hierarchy.settings import Hierarchy

# For the recorded trials, and for each design: larger studies get longer jobs instead.
MOST_JOBS = 1000
_LOCAL_JOB_ROUNDS = 2_000_000
_SLURM_JOB_SECONDS = 240
# Stages work in batches, so memory grows with a job's rounds only up to these.
_ROUNDS_IN_MEMORY = 2_000_000
_MEGABYTES_A_ROUND = 3e-4
# Python and its imports, and the compiler.
_MEGABYTES_A_JOB = 600
# For each step and iteration of a hierarchical fit, from scripts/tiger_replicates.py.
_SAMPLING_SECONDS = 4e-7
_SAMPLING_MEGABYTES = 5e-6


@dataclass(frozen=True)
class Cost:
    """What a job is expected to take. Slurm is asked for a margin beyond it."""

    cpu_seconds: float
    megabytes: float


@dataclass(frozen=True)
class Sizing:
    usual_rounds: int
    # For all strategies together. It is measured only when Slurm must be told.
    seconds_a_round: float = 0.0

    @classmethod
    def of(cls, config: Config, submits_jobs: bool) -> Self:
        execution = config.execution
        if not submits_jobs:
            return cls(execution.job_rounds or _LOCAL_JOB_ROUNDS)
        rate = max(sum(seconds_a_round(config, config.built_strategies).values()), 1e-9)
        seconds = min(_SLURM_JOB_SECONDS, 15 * (execution.max_minutes or math.inf))
        # A power of two, so that the timing's noise seldom cuts two runs differently.
        rounds = 2 ** max(0, round(math.log2(seconds * execution.job_cores / rate)))
        return cls(execution.job_rounds or rounds, rate)

    def job_rounds(self, total: int) -> int:
        return max(self.usual_rounds, math.ceil(total / MOST_JOBS))

    def cost(self, rounds: int, longest: int) -> Cost:
        """Return the cost of so many rounds, of which `longest` cannot be taken apart."""
        held = max(min(rounds, _ROUNDS_IN_MEMORY), longest)
        return Cost(rounds * self.seconds_a_round, _MEGABYTES_A_JOB + held * _MEGABYTES_A_ROUND)


def sampling_cost(hierarchy: Hierarchy, steps: int) -> Cost:
    work = steps * hierarchy.chains * (hierarchy.warmup + hierarchy.draws)
    return Cost(work * _SAMPLING_SECONDS, _MEGABYTES_A_JOB + work * _SAMPLING_MEGABYTES)
