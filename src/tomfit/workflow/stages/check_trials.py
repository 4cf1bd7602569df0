"""The rule `check_trials`: read and check the trials, and store them as shards."""

from tomfit.analyses.job import Job
from tomfit.data.paths import Source
from tomfit.errors import TomfitError
from tomfit.store.layout import shard_trials
from tomfit.store.shards import cut_into_shards
from tomfit.tables import write_table


def check_trials(job: Job) -> None:
    game, sources = job.config.built_game, [Source(**source) for source in job.run.sources]
    needs_order = job.config.needs_block_order
    trials = game.read_trials(sources, job.config.data, needs_block_order=needs_order).frame
    shards = cut_into_shards(trials)
    if set(shards) != set(job.run.shards):
        raise TomfitError("The trials changed after the run began. Run the same command again.")
    for shard, rows in shards.items():
        write_table(trials.iloc[rows], game.schema, shard_trials(shard))
