"""Read and check the trials, and store them as shards."""

from dataclasses import replace
from pathlib import Path

from tomfit.errors import TomfitError
from tomfit.pipeline.shards import cut_into_shards, read_trials
from tomfit.pipeline.stages.job import Job


def run(job: Job) -> None:
    trials = read_trials(job.config, {name: Path(path) for name, path in job.plan["files"].items()})
    shards = cut_into_shards(trials, job.config.execution.shard_rounds)
    if set(shards) != set(job.plan["jobs"][job.stage]):
        raise TomfitError("The trials changed after the run began. Run the same command again.")
    for key, rows in shards.items():
        replace(job, key=key).write("trials", trials.iloc[rows])
