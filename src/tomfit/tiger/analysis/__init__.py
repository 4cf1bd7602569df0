"""What the Tiger Task has beyond the results of any game: the analysis of Kumar et al."""

import shutil
from pathlib import Path

import pandas as pd

from tomfit.analyses import group
from tomfit.analyses.analysis import Analysis, Inputs, Work
from tomfit.analyses.findings import Findings
from tomfit.analyses.job import Job
from tomfit.store.run import Case
from tomfit.tables import Tables
from tomfit.tiger.analysis import summary
from tomfit.tiger.analysis.caveats import tiger_caveats
from tomfit.tiger.analysis.levels import level_tables
from tomfit.tiger.analysis.methods import hierarchy_methods
from tomfit.tiger.analysis.results import tiger_tables
from tomfit.tiger.analysis.schemas import LEVEL_SCHEMAS, SCHEMAS
from tomfit.tiger.analysis.settings import HierarchySettings
from tomfit.tiger.analysis.short_answer import short_answer
from tomfit.tiger.citations import VEHTARI
from tomfit.tiger.hierarchy.fit_folder import DRAWS
from tomfit.tiger.hierarchy.stage import SAMPLER_LIBRARIES, sample, sampling_cases
from tomfit.tiger.rules import LONE
from tomfit.tiger.steps import steps_table

_COLOURS = {
    "beta": "#999999",
    "bayes": "#EE7733",
    "social": "#332288",
    "pomdp": "#44AA99",
    "ipomdp1": "#88CCEE",
    "ipomdp2": "#882255",
    "level 0": "#BBBBBB",
    "level 1": "#88CCEE",
    "level 2": "#882255",
    "belief_threshold": "#CCBB44",
    "lone_planning": "#228833",
}


def _draws_name(case: Case) -> str:
    return f"draws/{case['fit']['name']}.nc"


def _prepare(inputs: Inputs) -> Work:
    config = inputs.config
    cases = sampling_cases(inputs) if config.hierarchy else {}
    return Work(
        (
            inputs.keys["evidence"],
            config.bms.prior,
            config.seed,
            config.tiger.model_dump(),
            [*cases],
        ),
        cases={"sample": cases},
        results=[*(f"{name}.parquet" for name in SCHEMAS), *map(_draws_name, cases.values())],
        libraries=SAMPLER_LIBRARIES if cases else [],
    )


def _gather(job: Job) -> Tables:
    draws = job.inputs_named(DRAWS)
    for path, case in zip(draws, job.run.cases["sample"].values(), strict=True):
        with job.writing(_draws_name(case)) as partial:
            shutil.copyfile(path, partial)
    steps = steps_table(job.trials(), job.config.tiger)
    tables = tiger_tables(steps, [path.parent for path in draws])
    tables["tiger_warnings"] = pd.DataFrame({"warning": tiger_caveats(tables, steps)})
    # Alone, every level plays alike.
    paired = steps.loc[steps["context"] != LONE, ["subject", "condition"]].drop_duplicates()
    return tables | level_tables(job.table("evidence").merge(paired), job.config.selector)


def _caveats(findings: Findings) -> list[str]:
    levels = {name: findings.tables[name] for name in LEVEL_SCHEMAS}
    return [*group.convergence_caveats(levels), *findings.tables["tiger_warnings"]["warning"]]


def _helpers() -> dict[str, object]:
    from tomfit.tiger.analysis import figures

    return {"summary": summary, "figures": figures, "group": group.ANALYSIS.helpers()}


ANALYSIS = Analysis(
    name="tiger",
    schemas=SCHEMAS,
    compute=_gather,
    settings=HierarchySettings,
    applies=lambda config: config.has_tiger_trials,
    prepare=_prepare,
    stages={"sample": sample},
    cpu_seconds={"sample": lambda config, case: case["cpu_seconds"]},
    caveats=_caveats,
    answer=lambda findings: [short_answer(findings)],
    methods=hierarchy_methods,
    references=lambda config: [VEHTARI] if config.hierarchy else [],
    template=Path(__file__).with_name("report.html.jinja"),
    helpers=_helpers,
    colours=_COLOURS,
    position=24,
)
