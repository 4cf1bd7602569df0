"""Read and check the trials, and store them as shards."""

from tomfit.data.paths import Source
from tomfit.errors import TomfitError
from tomfit.pipeline.shards import cut_into_shards
from tomfit.pipeline.stages.job import Job
from tomfit.pipeline.store import is_whole, shard_trials
from tomfit.tables import write_table


def run(job: Job) -> None:
    assert job.config.data is not None
    sources = [Source(**source) for source in job.plan["sources"]]
    trials = job.config.built_game.read_trials(sources, job.config.data).frame
    shards = cut_into_shards(trials)
    if set(shards) != set(job.plan["shards"]):
        raise TomfitError("The trials changed after the run began. Run the same command again.")
    for shard, rows in shards.items():
        if not is_whole(shard_trials(shard)):
            write_table(trials.iloc[rows], job.config.built_game.schema, shard_trials(shard))
