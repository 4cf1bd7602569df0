"""Fit one strategy to one shard of the trials."""

from tomfit.data.units import units_of
from tomfit.pipeline.fitting import fit_tables
from tomfit.pipeline.stages.job import Job


def run(job: Job) -> None:
    config = job.config
    evidence, parameters = fit_tables(
        units_of(next(job.read("trials")), config.built_game, config.data.players),
        [config.strategy(job.details["strategy"])],
        config.tolerance,
        with_parameters=True,
        cores=job.cores,
    )
    job.write("evidence", evidence)
    job.write("parameters", parameters)
