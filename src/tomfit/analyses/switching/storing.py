"""The rule `switch`: follow the players of some shards of the trials, through the store."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from tomfit.analyses.job import Job
from tomfit.analyses.switching.schemas import SCHEMAS
from tomfit.analyses.switching.tables import switching_tables
from tomfit.store.layout import SWITCHING_TABLES, has_recorded_fit, recorded_fit, shard_trials
from tomfit.store.workloads import Cohort, Workload
from tomfit.tables import read_table, write_table


def switch(job: Job) -> None:
    config = job.config
    strategies = [job.strategy(strategy.name) for strategy in config.switching_strategies]
    shards = job.workload.cohorts[job.part.start : job.part.stop]
    # One at a time, which bounds the memory. A shard gives Dask about a dozen tasks.
    for shard in shards:
        for player, fit in zip(config.data.players, shard.fits, strict=True):
            files = recorded_fit(fit.key, SWITCHING_TABLES)
            job.stored.extend(files.values())
            if job.is_forced or not has_recorded_fit(fit.key, SWITCHING_TABLES):
                trials = read_table(shard_trials(shard.name))
                tables = switching_tables(
                    config.built_game, trials, player, strategies, config.switching, job.cores
                )
                for name, path in files.items():
                    write_table(tables[name], SCHEMAS[name], path)
    players = map(read_table, _files(shards, "switching"))
    job.write({"switching": pd.concat(players, ignore_index=True)}, SCHEMAS)


def stored_rounds(workload: Workload) -> list[Path]:
    """Name the files that hold the rounds. They are too large to be copied into each job."""
    return [*_files(workload.cohorts, "switching_rounds")]


def _files(shards: list[Cohort], name: str) -> Iterator[Path]:
    for side in zip(*(shard.fits for shard in shards), strict=True):
        yield from (recorded_fit(fit.key, SWITCHING_TABLES)[name] for fit in side)
