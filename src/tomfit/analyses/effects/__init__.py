"""Effects: how the use of theory of mind, or a strategy's parameters, differ between people."""

from pathlib import Path

from tomfit.analyses.analysis import Analysis, Inputs, Work
from tomfit.analyses.effects import text
from tomfit.analyses.effects.grids import own_grids
from tomfit.analyses.effects.outcomes import Outcomes, parameters_of, use_of_mind
from tomfit.analyses.effects.schemas import SCHEMAS
from tomfit.analyses.effects.settings import (
    EffectQuestion,
    EffectSettings,
    strategies_of_mind,
    with_parameters,
)
from tomfit.analyses.effects.short_answer import short_answer
from tomfit.analyses.effects.tables import Side, covariate_table, effect_tables
from tomfit.analyses.effects.text import effect_caveats
from tomfit.analyses.job import Job
from tomfit.tables import Tables

__all__ = [
    "ANALYSIS",
    "EffectQuestion",
    "EffectSettings",
    "Outcomes",
    "Side",
    "effect_caveats",
    "effect_tables",
    "own_grids",
    "parameters_of",
    "strategies_of_mind",
    "use_of_mind",
    "with_parameters",
]


def _prepare(inputs: Inputs) -> Work:
    questions = [question.model_dump() for question in inputs.config.effects]
    return Work((inputs.keys["group"], inputs.covariates, questions))


def _estimate(job: Job) -> Tables:
    config, covariates, pairs = job.config, job.covariates(), job.run.pairs
    evidence, trials, game = job.table("evidence"), job.trials(), config.built_game
    sides = [
        Side(evidence[evidence["player"] == player], game.units(trials, player), covariates, pairs)
        for player in config.data.players
    ]
    tables = effect_tables(config.effects, sides, config)
    return {**tables, "covariates": covariate_table(covariates)}


def _helpers() -> dict[str, object]:
    from tomfit.analyses.effects import figures

    return {"text": text, "figures": figures}


ANALYSIS = Analysis(
    name="effects",
    schemas=SCHEMAS,
    compute=_estimate,
    settings=EffectSettings,
    applies=lambda config: bool(config.effects),
    prepare=_prepare,
    caveats=lambda findings: effect_caveats(findings.tables["effects"]),
    answer=lambda findings: [short_answer(findings)],
    methods=text.methods,
    template=Path(__file__).with_name("report.html.jinja"),
    helpers=_helpers,
    position=25,
)
