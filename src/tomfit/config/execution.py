"""The `execution` section of the config."""

import re
from typing import Annotated

from pydantic import AfterValidator

from tomfit.settings import limits
from tomfit.settings.fields import Count, Section, Text
from tomfit.settings.limits import at_most


def _dask_place(text: str) -> str:
    if text not in ("local", "slurm") and not re.fullmatch(r"(tcp|tls)://[\w.:\[\]-]+:\d+", text):
        raise ValueError("Give local, slurm, or a scheduler's address such as tcp://host:8786.")
    return text


def _slurm_name(text: str) -> str:
    if not re.fullmatch(r"\w[\w.,@+:/-]*", text):
        raise ValueError("Give the name as Slurm does, without spaces or quotes.")
    return text


SlurmName = Annotated[Text, AfterValidator(_slurm_name)]


class Execution(Section):
    job_rounds: Annotated[Count, at_most(limits.MOST_JOB_ROUNDS, "rounds")] | None = None
    """The rounds that one job fits. By default 2 million, or with `--profile` about four minutes'
    worth."""
    dask: Annotated[Text, AfterValidator(_dask_place)] | None = None
    """Where a job's work is spread with Dask: `local`, `slurm` or a scheduler's address. By default
    each job uses threads."""
    account: SlurmName | None = None
    """The account that Slurm charges. By default your profile's, or Slurm's own. This key and those
    below apply to Slurm's jobs, Dask's workers among them."""
    partition: SlurmName | None = None
    """The Slurm partition, or queue. By default your profile's, or Slurm's own."""
    job_cores: Annotated[Count, at_most(limits.MOST_JOB_CORES, "cores")] = 1
    """The cores that each job asks for."""
    max_jobs: Annotated[Count, at_most(limits.MOST_REQUESTED, "jobs")] | None = None
    """The most jobs in the queue at once. By default 100, or for Dask 4."""
    max_minutes: Annotated[Count, at_most(limits.MOST_REQUESTED, "minutes")] | None = None
    """The most time that a job asks for. By default no limit, or for Dask 60."""
    max_memory_mb: Annotated[Count, at_most(limits.MOST_REQUESTED, "MB")] | None = None
    """The most memory that a job asks for. By default no limit, or for Dask 2,000 a core."""
