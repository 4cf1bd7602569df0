"""Fit the strategies to one shard of the trials."""

from tomfit.data.units import units_of
from tomfit.pipeline.fitting import fit_tables
from tomfit.pipeline.stages.job import Job
from tomfit.pipeline.store import is_whole, recorded_fit
from tomfit.pipeline.tables import write_table


def run(job: Job) -> None:
    config, trials = job.config, next(job.read("trials"))
    for player, keys in job.details["fits"].items():
        units = units_of(trials, config.built_game, [player])
        for strategy, key in zip(config.built_strategies, keys, strict=True):
            paths = recorded_fit(key)
            if all(map(is_whole, paths.values())):
                continue
            tables = fit_tables(
                config.built_game,
                units,
                [strategy],
                config.tolerance,
                with_parameters=True,
                cores=job.cores,
            )
            for (name, path), table in zip(paths.items(), tables, strict=True):
                write_table(table, name, path)
    job.mark_done()
