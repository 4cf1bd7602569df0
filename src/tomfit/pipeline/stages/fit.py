"""Fit the strategies to some shards of the trials."""

from functools import cache

import pandas as pd

from tomfit.data.section import Player
from tomfit.data.units import Units
from tomfit.pipeline.execution.portable import portable_strategies
from tomfit.pipeline.schemas import SCHEMAS
from tomfit.pipeline.shards import batch_shards
from tomfit.pipeline.stages.job import Job
from tomfit.pipeline.store import has_recorded_fit, recorded_fit, shard_trials
from tomfit.study.fitting import fit_tables
from tomfit.tables import read_table, write_table

# Shards are fitted together, which gives Dask enough tasks, up to a size that bounds the memory.
_BATCH_ROUNDS = 2_000_000


def run(job: Job) -> None:
    rounds = {shard: job.plan["shards"][shard]["rounds"] for shard in job.details["shards"]}
    for shards in batch_shards(rounds, _BATCH_ROUNDS):
        for player in job.plan["shards"][shards[0]]["fits"]:
            _store_fits(job, shards, player)


def _store_fits(job: Job, shards: list[str], player: Player) -> None:
    config, game = job.config, job.config.built_game

    @cache
    def read(*shards: str) -> tuple[list[Units], list[pd.Series]]:
        parts = [read_table(shard_trials(shard)) for shard in shards]
        units = [game.units(pd.concat(parts, ignore_index=True), player)]
        return units, [part["subject"].drop_duplicates() for part in parts]

    for index, strategy in enumerate(portable_strategies(job.plan, config)):
        keys = {shard: job.plan["shards"][shard]["fits"][player][index] for shard in shards}
        lacking = {shard: key for shard, key in keys.items() if not has_recorded_fit(key)}
        if not lacking:
            continue
        units, subjects = read(*lacking)
        tables = fit_tables(
            game, units, [strategy], config.tolerance, with_parameters=True, cores=job.cores
        )
        for key, held in zip(lacking.values(), subjects, strict=True):
            for (name, path), table in zip(recorded_fit(key).items(), tables, strict=True):
                write_table(table[table["subject"].isin(held)], SCHEMAS[name], path)
