"""Join the shards' tables."""

from tomfit.pipeline.fitting import in_order
from tomfit.pipeline.stages.job import Job


def run(job: Job) -> None:
    for name in ("evidence", "parameters"):
        job.write(name, in_order(list(job.read(name)), job.config.names))
