"""Single players: who used which strategy, with which parameters, and round by round."""

from pathlib import Path

import pandas as pd

from tomfit.analyses.analysis import Analysis, Inputs, Work
from tomfit.analyses.job import Job
from tomfit.analyses.players import summary
from tomfit.analyses.players.rounds import example_units, regressor_units, replayed
from tomfit.analyses.players.settings import PlayerSettings
from tomfit.study.fitting import in_order
from tomfit.tables import Tables


def _prepare(inputs: Inputs) -> Work:
    settings = inputs.config.report
    return Work(
        (inputs.keys["group"], settings.model_dump()),
        results=["rounds.parquet"] if settings.regressors else [],
        for_report=["examples.parquet"],
    )


def _replay(job: Job) -> Tables:
    settings, fits = job.config.report, job.table("absolute_fit")
    tables = {"examples": _rounds(job, example_units(fits, settings.subjects))}
    if settings.regressors:
        tables["rounds"] = _rounds(job, regressor_units(fits, settings.regressors))
    return tables


def _rounds(job: Job, units: pd.DataFrame) -> pd.DataFrame:
    config, parameters = job.config, job.table("parameters")
    parts = [
        part
        for trials in job.tables("trials")
        for part in replayed(trials, units, parameters, config)
    ]
    # Strategies bring their own columns, whose order must not depend on the shards.
    parts.sort(key=lambda part: (config.names.index(part["strategy"][0]), list(part)))
    return in_order(parts, config.names)


def _helpers() -> dict[str, object]:
    from tomfit.analyses.players import figures

    return {"summary": summary, "figures": figures}


ANALYSIS = Analysis(
    name="players",
    schemas={"rounds": None},
    compute=_replay,
    settings=PlayerSettings,
    prepare=_prepare,
    template=Path(__file__).with_name("report.html.jinja"),
    helpers=_helpers,
    position=30,
)
