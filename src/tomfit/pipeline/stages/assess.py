"""Judge one design by its simulated players."""

import pandas as pd

from tomfit.pipeline.recovery.assessment import assess
from tomfit.pipeline.recovery.findings import classification_tables, group_tables, parameter_table
from tomfit.pipeline.recovery.planning import power_table
from tomfit.pipeline.stages.job import Job


def run(job: Job) -> None:
    config, index = job.config, job.details["design"]
    design, keys = config.designs[index], job.plan["designs"][index]["keys"]
    plan = config.plan if design.place == ("plan",) else None
    parts = []
    for one in assess(config, design, keys):
        tables = classification_tables(one) | group_tables(one, job.details["subjects"])
        tables["parameter_recovery"] = parameter_table(
            design, str(one.facts["opponent_confidence"]), keys
        )
        tables["power"] = power_table(one, plan) if plan else pd.DataFrame()
        parts.append(
            {name: table.assign(design=one.facts["design"]) for name, table in tables.items()}
        )
    for name in parts[0]:
        job.write(name, pd.concat([part[name] for part in parts]))
