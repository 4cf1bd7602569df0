"""What a job asks Slurm for."""

import math
from collections.abc import Callable
from typing import Any

from tomfit.pipeline.folder import Plan

# A node may be slower than the one that was timed, and may first have to compile the kernels.
_TIME_MARGIN = 3
_START_MINUTES = 5
# The executor keeps two Snakemake processes beside the job.
_SNAKEMAKE_MEGABYTES = 400
_MEGABYTES_A_THREAD = 100


def slurm_resources(plan: Plan, stage: str) -> dict[str, Callable[..., int] | str]:
    """Return a rule's resources, from the cost of its jobs. Time and memory double on a retry."""
    execution = plan["execution"]
    if not execution["submits_jobs"]:
        return {}

    def grown(amount: float, attempt: int, limit: str) -> int:
        wanted = math.ceil(amount * 2 ** (attempt - 1))
        return min(wanted, execution[limit] or wanted)

    def runtime(wildcards: Any, threads: int, attempt: int) -> int:
        seconds = plan["jobs"][stage][wildcards.key]["cost"]["cpu_seconds"] / threads
        return grown(_START_MINUTES + _TIME_MARGIN * seconds / 60, attempt, "max_minutes")

    def mem_mb(wildcards: Any, threads: int, attempt: int) -> int:
        own = plan["jobs"][stage][wildcards.key]["cost"]["megabytes"]
        megabytes = own + _SNAKEMAKE_MEGABYTES + _MEGABYTES_A_THREAD * threads
        return grown(megabytes, attempt, "max_memory_mb")

    # Those that the config leaves out may come from the user's profile.
    names = {f"slurm_{key}": execution[key] for key in ("account", "partition") if execution[key]}
    return {"runtime": runtime, "mem_mb": mem_mb, **names}
