"""Switching: who changes strategy, when, and to what."""

from pathlib import Path

from tomfit.analyses.analysis import Analysis
from tomfit.analyses.job import Job
from tomfit.analyses.methods import sources_of
from tomfit.analyses.switching.cost import averaging_cost, gathering_cost
from tomfit.analyses.switching.examples import example_rounds, example_units
from tomfit.analyses.switching.population.prevalence import prevalence_table
from tomfit.analyses.switching.population.schemas import POPULATION_SCHEMAS
from tomfit.analyses.switching.population.shares import LEAST_CHANGE, share_tables, worth_drawing
from tomfit.analyses.switching.preparing import prepare, switching_causes, switching_megabytes
from tomfit.analyses.switching.schemas import EXAMPLES, SCHEMAS
from tomfit.analyses.switching.settings import SwitchingSettings
from tomfit.analyses.switching.storing import stored_rounds, switch
from tomfit.analyses.switching.tables import switching_tables
from tomfit.analyses.switching.text import sentences
from tomfit.analyses.switching.text import tables as short_tables
from tomfit.analyses.switching.text.caveats import (
    caveats,
    counting_caveats,
    flagged,
    grid_caveats,
    sample_caveats,
)
from tomfit.analyses.switching.text.methods import methods
from tomfit.study.fitting import in_order
from tomfit.tables import Tables, join_tables, read_table, tidy

__all__ = [
    "ANALYSIS",
    "SwitchingSettings",
    "averaging_cost",
    "counting_caveats",
    "example_rounds",
    "flagged",
    "grid_caveats",
    "prevalence_table",
    "sample_caveats",
    "share_tables",
    "switching_causes",
    "switching_megabytes",
    "switching_tables",
    "worth_drawing",
]


def _gather(job: Job) -> Tables:
    config = job.config
    (workload,) = job.run.workloads["switch"].values()
    players, files = in_order([*job.tables("switching")]), stored_rounds(workload)
    join_tables(files, job.output("switching_rounds.parquet"))
    examples = example_rounds(
        example_units(players, config.report.subjects),
        map(read_table, files),
        job.tables("trials"),
        config.built_game,
    )
    return {
        "switching": players,
        "switching_examples": tidy(EXAMPLES, examples),
        "switching_prevalence": prevalence_table(
            players, len(config.switching_strategies), config.seed
        ),
        **share_tables(players, lambda: map(read_table, files), config),
    }


def _helpers() -> dict[str, object]:
    from tomfit.analyses.switching import figures

    return {
        "text": sentences,
        "rows": short_tables,
        "figures": figures,
        "least_change": LEAST_CHANGE,
    }


ANALYSIS = Analysis(
    name="switching",
    schemas=SCHEMAS | POPULATION_SCHEMAS,
    large_tables=("switching_rounds",),
    compute=_gather,
    settings=SwitchingSettings,
    applies=lambda config: config.follows_switching,
    prepare=prepare,
    stages={"switch": switch},
    own_cost=gathering_cost,
    caveats=caveats,
    answer=lambda findings: [sentences.short_answer(findings)],
    methods=methods,
    references=lambda config: sources_of(config.switching_strategies),
    template=Path(__file__).with_name("report.html.jinja"),
    helpers=_helpers,
    position=27,
)
