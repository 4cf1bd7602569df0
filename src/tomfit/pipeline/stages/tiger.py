"""Gather what the Tiger Task has beyond a matrix game's results."""

import shutil

import pandas as pd

from tomfit.inference.group.selector import Selector
from tomfit.pipeline.folder import job_folder
from tomfit.pipeline.stages.job import Job
from tomfit.pipeline.store import all_trials
from tomfit.tiger.analysis.caveats import tiger_caveats
from tomfit.tiger.analysis.levels import level_tables
from tomfit.tiger.analysis.results import tiger_tables
from tomfit.tiger.hierarchy.fit_folder import DRAWS
from tomfit.tiger.rules import LONE
from tomfit.tiger.steps import steps_table


def run(job: Job) -> None:
    config, sampled = job.config, job.plan["jobs"]["sample"]
    steps = steps_table(all_trials(job.plan["shards"]), config.tiger)
    folders = {one["fit"]["name"]: job_folder("sample", key) for key, one in sampled.items()}
    tables = tiger_tables(steps, list(folders.values()))
    tables["tiger_warnings"] = pd.DataFrame({"warning": tiger_caveats(tables, steps)})
    # Alone, every level plays alike.
    paired = steps.loc[steps["context"] != LONE, ["subject", "condition"]].drop_duplicates()
    evidence = next(job.read("evidence")).merge(paired)
    tables |= level_tables(evidence, Selector(config.bms.prior, seed=config.seed))
    for name, table in tables.items():
        job.write(name, table)
    for name, folder in folders.items():
        with job.writing(f"draws/{name}.nc") as partial:
            shutil.copyfile(folder / DRAWS, partial)
