"""Read and check the trials, and store them as shards."""

from dataclasses import replace

from tomfit.data.paths import Source
from tomfit.data.reading import read_trials
from tomfit.errors import TomfitError
from tomfit.pipeline.shards import cut_into_shards
from tomfit.pipeline.stages.job import Job


def run(job: Job) -> None:
    assert job.config.data is not None
    sources = [Source(**source) for source in job.plan["sources"]]
    trials = read_trials(sources, job.config.data, job.config.built_game).frame
    shards = cut_into_shards(trials, job.config.execution.shard_rounds)
    if set(shards) != set(job.plan["jobs"][job.stage]):
        raise TomfitError("The trials changed after the run began. Run the same command again.")
    for key, rows in shards.items():
        replace(job, key=key).write("trials", trials.iloc[rows])
