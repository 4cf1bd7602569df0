"""Single players: who used which strategy, with which parameters, and round by round."""

from pathlib import Path

import pandas as pd

from tomfit.analyses.analysis import Analysis, Inputs, Work
from tomfit.analyses.job import Job
from tomfit.analyses.players import summary
from tomfit.analyses.players.rounds import averaged_rounds, example_units, regressor_units, replayed
from tomfit.analyses.players.settings import SWITCHING, PlayerSettings
from tomfit.analyses.switching import averaging_cost
from tomfit.study.fitting import in_order
from tomfit.tables import Tables

__all__ = ["ANALYSIS", "averaged_rounds"]


def _prepare(inputs: Inputs) -> Work:
    settings = inputs.config.report
    averaged = inputs.keys["switching"] if inputs.config.averages_regressors else None
    return Work(
        (inputs.keys["group"], settings.subjects, settings.regressors, averaged),
        results=["rounds.parquet"] if settings.regressors else [],
        for_report=["examples.parquet"],
    )


def _replay(job: Job) -> Tables:
    config, fits = job.config, job.table("absolute_fit")
    examples = _replayed(job, example_units(fits, config.report.subjects))
    tables = {"examples": _joined(examples, config.names)}
    names, parts = config.report.regressors, []
    if config.averages_regressors:
        names = [name for name in names if name != SWITCHING]
        for trials in job.tables("trials"):
            parts += [averaged_rounds(trials, player, config) for player in config.data.players]
    if names:
        parts += _replayed(job, regressor_units(fits, names))
    if parts:
        tables["rounds"] = _joined(parts, [*dict.fromkeys([*config.names, SWITCHING])])
    return tables


def _replayed(job: Job, units: pd.DataFrame) -> list[pd.DataFrame]:
    parameters = job.table("parameters")
    return [
        part
        for trials in job.tables("trials")
        for part in replayed(trials, units, parameters, job.config)
    ]


def _joined(parts: list[pd.DataFrame], strategies: list[str]) -> pd.DataFrame:
    # Strategies bring their own columns, whose order must not depend on the shards.
    parts.sort(key=lambda part: (strategies.index(part["strategy"][0]), list(part)))
    return in_order(parts, strategies)


def _helpers() -> dict[str, object]:
    from tomfit.analyses.players import figures

    return {"summary": summary, "figures": figures}


ANALYSIS = Analysis(
    name="players",
    schemas={"rounds": None},
    compute=_replay,
    settings=PlayerSettings,
    prepare=_prepare,
    own_cost=lambda config, run: (
        averaging_cost(config, run) if config.averages_regressors else (0, 0)
    ),
    template=Path(__file__).with_name("report.html.jinja"),
    helpers=_helpers,
    position=30,
)
