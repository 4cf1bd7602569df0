"""Join the designs' tables."""

import pandas as pd

from tomfit.pipeline.folder import RECOVERY_TABLES
from tomfit.pipeline.recovery.planning import mark_smallest
from tomfit.pipeline.stages.job import Job


def run(job: Job) -> None:
    for name in RECOVERY_TABLES:
        table = pd.concat(job.read(name), ignore_index=True)
        job.write(name, mark_smallest(table) if name == "power" else table)
