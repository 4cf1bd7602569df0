"""The `execution` section of the config."""

import re
from typing import Annotated

from pydantic import AfterValidator

from tomfit.settings.fields import Count, Section, Text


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
    # A job fits all strategies to about this many rounds, recorded or simulated.
    job_rounds: Count | None = None
    dask: Annotated[Text, AfterValidator(_dask_place)] | None = None
    # The rest is for Slurm jobs, whether they are Snakemake's or Dask's workers.
    account: SlurmName | None = None
    partition: SlurmName | None = None
    job_cores: Count = 1
    max_jobs: Count | None = None
    max_minutes: Count | None = None
    max_memory_mb: Count | None = None
