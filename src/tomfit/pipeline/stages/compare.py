"""Group inference on the combined evidence."""

from tomfit.pipeline.comparing import group_tables
from tomfit.pipeline.stages.job import Job


def run(job: Job) -> None:
    for name, table in group_tables(next(job.read("evidence")), job.config.bms.prior).items():
        job.write(name, table)
