"""The planner: how many rounds and subjects a question needs."""

from pathlib import Path

import pandas as pd

from tomfit.analyses.analysis import Analysis, Inputs, Work
from tomfit.analyses.job import Job
from tomfit.analyses.power import summary
from tomfit.analyses.power.settings import PLAN, PowerSettings
from tomfit.analyses.power.table import SCHEMAS, mark_smallest, simulate_studies, studies_seconds
from tomfit.fingerprints import fingerprint
from tomfit.tables import Tables


def _prepare(inputs: Inputs) -> Work:
    config, cases = inputs.config, {}
    for key, case in inputs.work["recovery"].cases["assess"].items():
        if config.designs[case["design"]].place == PLAN:
            # As text: of equal shares, the one written first leads.
            cases[fingerprint(key, config.plan.model_dump_json())] = case
    return Work(list(cases), cases={"simulate_studies": cases})


def _collect(job: Job) -> Tables:
    return {"power": mark_smallest(job.table("power")) if job.config.plan else pd.DataFrame()}


def _helpers() -> dict[str, object]:
    from tomfit.analyses.power import figures

    return {"summary": summary, "figures": figures}


ANALYSIS = Analysis(
    name="power",
    schemas=SCHEMAS,
    compute=_collect,
    settings=PowerSettings,
    is_used_in_planning=True,
    # Its table goes with recovery's, and is empty without a plan.
    applies=lambda config: bool(config.designs),
    prepare=_prepare,
    stages={"simulate_studies": simulate_studies},
    cpu_seconds={"simulate_studies": studies_seconds},
    answer=lambda findings: [[sentence] for sentence in summary.short_answer(findings)],
    terminal=summary.terminal,
    methods=summary.methods,
    template=Path(__file__).with_name("report.html.jinja"),
    helpers=_helpers,
    position=40,
)
