"""The rule `fit`: fit the strategies to some shards of the trials, through the store."""

from functools import cache

import pandas as pd

from tomfit.analyses.evidence.schemas import SCHEMAS
from tomfit.analyses.job import Job
from tomfit.data.units import Units
from tomfit.store.layout import has_recorded_fit, recorded_fit, shard_trials
from tomfit.store.shards import batch_shards
from tomfit.store.workloads import Cohort
from tomfit.study.fitting import fit_tables
from tomfit.tables import read_table, write_table

# Shards are fitted together, which gives Dask enough tasks, up to a size that bounds the memory.
_BATCH_ROUNDS = 2_000_000


def fit(job: Job) -> None:
    shards = {shard.name: shard for shard in job.workload.cohorts[job.part.start : job.part.stop]}
    rounds = {name: shard.rounds for name, shard in shards.items()}
    players = dict.fromkeys(needed.variant for needed in job.workload.cohorts[0].fits)
    for batch in batch_shards(rounds, _BATCH_ROUNDS):
        for player in players:
            _store_fits(job, [shards[name] for name in batch], player)
    stored = [recorded_fit(needed.key) for shard in shards.values() for needed in shard.fits]
    for name in SCHEMAS:
        paths = [files[name] for files in stored]
        job.stored.extend(paths)
        job.write({name: pd.concat(map(read_table, paths), ignore_index=True)}, SCHEMAS)


def _store_fits(job: Job, shards: list[Cohort], player: str) -> None:
    game, tolerance = job.config.built_game, job.config.tolerance

    @cache
    def read(*names: str) -> tuple[list[Units], list[pd.Series]]:
        parts = [read_table(shard_trials(name)) for name in names]
        units = [game.units(pd.concat(parts, ignore_index=True), player)]
        return units, [part["subject"].drop_duplicates() for part in parts]

    for name in job.workload.causes:
        lacking = {
            shard.name: needed.key
            for shard in shards
            for needed in shard.fits
            if (needed.strategy, needed.variant) == (name, player)
            and (job.is_forced or not has_recorded_fit(needed.key))
        }
        if not lacking:
            continue
        units, subjects = read(*lacking)
        tables = fit_tables(
            game, units, [job.strategy(name)], tolerance, with_parameters=True, cores=job.cores
        )
        for key, held in zip(lacking.values(), subjects, strict=True):
            for (kind, path), table in zip(recorded_fit(key).items(), tables, strict=True):
                write_table(table[table["subject"].isin(held)], SCHEMAS[kind], path)
