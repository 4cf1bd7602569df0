"""Adequacy: whether strategies without theory of mind explain the players better."""

from pathlib import Path

import pandas as pd

from tomfit.analyses.adequacy import text
from tomfit.analyses.adequacy.behaviour import behaviour_table
from tomfit.analyses.adequacy.sample import sampled_trials
from tomfit.analyses.adequacy.schemas import SCHEMAS
from tomfit.analyses.adequacy.settings import AdequacySettings
from tomfit.analyses.adequacy.table import adequacy_table
from tomfit.analyses.adequacy.verdicts import OF_MIND, families_of_mind, families_with_challengers
from tomfit.analyses.analysis import Analysis, Inputs, Work
from tomfit.analyses.job import Job
from tomfit.analyses.methods import sources_of
from tomfit.study.fitting import in_order
from tomfit.tables import Tables

__all__ = [
    "ANALYSIS",
    "OF_MIND",
    "AdequacySettings",
    "adequacy_table",
    "families_of_mind",
    "families_with_challengers",
    "sampled_trials",
]


def _prepare(inputs: Inputs) -> Work:
    return Work(inputs.keys["group"])


def _check(job: Job) -> Tables:
    config, game = job.config, job.config.built_game
    names = [strategy.name for strategy in config.fitted_strategies]
    evidence, parameters = (
        in_order(list(job.tables(name)), names) for name in ("evidence", "parameters")
    )
    reported = evidence[evidence["player"].isin(config.data.players)]
    samples = {
        player: sampled_trials(job.tables("trials"), fits, game)
        for player, fits in reported.groupby("player", sort=False)
    }
    sides = {player: game.units(trials, player) for player, trials in samples.items()}
    behaviour = [
        behaviour_table(trials, player, evidence, config) for player, trials in samples.items()
    ]
    return {
        "adequacy": adequacy_table(reported, parameters, sides, config),
        "behaviour": pd.concat(behaviour),
    }


def _helpers() -> dict[str, object]:
    from tomfit.analyses.adequacy import figures

    return {"text": text, "figures": figures}


ANALYSIS = Analysis(
    name="adequacy",
    schemas=SCHEMAS,
    compute=_check,
    settings=AdequacySettings,
    is_used_in_planning=True,
    applies=lambda config: config.checks_adequacy,
    prepare=_prepare,
    opening=text.opening,
    closing=text.closing,
    verdicts=text.verdicts,
    caveats=text.caveats,
    methods=text.methods,
    references=lambda config: sources_of(config.challengers),
    template=Path(__file__).with_name("report.html.jinja"),
    helpers=_helpers,
    position=22,
)
