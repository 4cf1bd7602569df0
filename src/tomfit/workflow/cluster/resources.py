"""What a job asks Slurm for."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

_JOB_SECONDS = 240
# A node may be slower than the one that was timed, and may first have to compile the kernels.
_TIME_MARGIN = 3
_START_MINUTES = 5
# Python with its imports and the compiler, and two Snakemake processes that the executor keeps.
_MEGABYTES_A_JOB = 600 + 400
_MEGABYTES_A_THREAD = 100
# Fits go in batches, so memory grows with a job's rounds only up to these.
_ROUNDS_IN_MEMORY = 2_000_000
_MEGABYTES_A_ROUND = 3e-4

# The config's section of that name.
Execution = Mapping[str, Any]


@dataclass(frozen=True)
class Cost:
    """What a job's own work is expected to take. Slurm is asked for more, and twice on a retry."""

    cpu_seconds: float
    megabytes: float

    def minutes(self, execution: Execution, threads: int, attempt: int) -> int:
        minutes = _START_MINUTES + _TIME_MARGIN * self.cpu_seconds / threads / 60
        return _grown(minutes, attempt, execution["max_minutes"])

    def memory(self, execution: Execution, threads: int, attempt: int) -> int:
        megabytes = self.megabytes + _MEGABYTES_A_JOB + _MEGABYTES_A_THREAD * threads
        return _grown(megabytes, attempt, execution["max_memory_mb"])


def fitting_cost(
    rounds: float, longest: int, seconds_a_round: float, further_megabytes: float = 0.0
) -> Cost:
    """Return the cost of so many rounds, of which `longest` cannot be taken apart."""
    held = max(min(rounds, _ROUNDS_IN_MEMORY), longest)
    return Cost(rounds * seconds_a_round, held * _MEGABYTES_A_ROUND + further_megabytes)


def job_rounds(execution: Execution, seconds_a_round: float) -> int:
    """Return the rounds that make a job worth its wait in the queue."""
    seconds = min(_JOB_SECONDS, 15 * (execution["max_minutes"] or math.inf))
    return math.ceil(seconds * execution["job_cores"] / seconds_a_round)


def _grown(amount: float, attempt: int, limit: int | None) -> int:
    wanted = math.ceil(amount * 2 ** (attempt - 1))
    return min(wanted, limit or wanted)
