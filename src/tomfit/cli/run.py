"""`tomfit run`."""

import os
from argparse import Namespace
from pathlib import Path

import pandas as pd

from tomfit.cli.terminal import progress, say, show_frame, show_table
from tomfit.errors import TomfitError
from tomfit.files import read_record
from tomfit.pipeline.backlog import find_backlog
from tomfit.pipeline.caveats import run_caveats
from tomfit.pipeline.config import Config
from tomfit.pipeline.config_file import load_config
from tomfit.pipeline.estimate import JOB_SECONDS, fitting_seconds, study_seconds
from tomfit.pipeline.execution.claim import check_is_ours
from tomfit.pipeline.execution.profiles import own_profile
from tomfit.pipeline.execution.slurm import check_can_submit
from tomfit.pipeline.folder import PLAN, Plan, result_names
from tomfit.pipeline.plan import make_plan
from tomfit.pipeline.reasons import reasons
from tomfit.pipeline.snakemake_run import BUNDLED, run_workflow
from tomfit.report import recovery_summary
from tomfit.report.summary import headline
from tomfit.tables import read_table
from tomfit.tiger.analysis import summary as tiger_summary

_MOST_DESIGNS_SHOWN = 12
# Others share that machine.
_LOGIN_NODE_CORES = 2


def main(options: Namespace) -> None:
    path = options.config or BUNDLED / "config" / "config.yaml"
    launch(path, load_config(path), options)


def launch(path: Path, config: Config, options: Namespace) -> None:
    submits_jobs = options.profile is not None
    if submits_jobs and config.execution.dask:
        raise TomfitError(
            f"{path}, execution.dask: tasks cannot go to a Dask cluster while --profile sends jobs "
            "to Slurm.\nLeave out one of the two."
        )
    profile = own_profile(options.profile) if submits_jobs else None
    if (submits_jobs or config.execution.dask == "slurm") and not options.dry_run:
        check_can_submit(options.out)
    plan = make_plan(path, config, submits_jobs)
    if options.dry_run:
        _preview(plan, config, options.out)
        return
    say(f"Running {options.config or 'the bundled example, whose players are simulated'}.")
    cores = options.cores or (_LOGIN_NODE_CORES if submits_jobs else _all_cores())
    with progress(as_bar=not options.verbose) as on_progress:
        on_line = (lambda line: say(line.rstrip())) if options.verbose else (lambda line: None)
        run_workflow(plan, options.out, cores, profile, on_progress, on_line)
    _summarise(plan, options.out)


def _all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _preview(plan: Plan, config: Config, out: Path) -> None:
    check_is_ours(out, plan)
    backlog = find_backlog(plan, out)
    pending = {stage: len(keys) for stage, keys in backlog.jobs.items() if keys}
    if not pending:
        say("Nothing would run: the results are up to date.")
        return
    say("\n".join(reasons(plan, read_record(out / PLAN), backlog)))
    show_table(["stage", "jobs to run"], pending.items())
    seconds = study_seconds(plan, config, backlog.jobs["assess"])
    seconds += JOB_SECONDS * sum(pending.values())
    sampled = (plan["jobs"]["sample"][key] for key in backlog.jobs["sample"])
    seconds += sum(job["cost"]["cpu_seconds"] for job in sampled)
    if backlog.has_fits:
        recorded, simulated = backlog.recorded_rounds, backlog.simulated_players
        rows = [(name, f"{recorded[name]:,}", f"{simulated[name]:,}") for name in config.names]
        show_table(["not yet fitted with", "recorded rounds", "simulated players"], rows)
        seconds += fitting_seconds(backlog, plan, config)
    else:
        say("No evidence would be computed: every fit is stored.")
    cpu = f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:,.0f} min"
    say(f"Estimate: {cpu} of CPU time, {backlog.disk_bytes / 1e6:,.1f} MB of disk.")


def _summarise(plan: Plan, out: Path) -> None:
    paths = [out / name for name in result_names(plan) if name.endswith(".parquet")]
    tables = {path.stem: read_table(path) for path in paths}
    if "frequencies" in tables:
        show_frame(headline(tables | {"data": pd.DataFrame(plan["data"]["overview"])}))
    if "tiger_measures" in tables:
        say("\n".join(tiger_summary.headlines(tables)))
    if "designs" in tables:
        designs, power = tables["designs"], tables["power"]
        studied = designs[~designs["design"].isin(power["design"])]
        show_frame(
            recovery_summary.design_rows(studied[:_MOST_DESIGNS_SHOWN], tables["false_credit"])
        )
        if len(studied) > _MOST_DESIGNS_SHOWN:
            say(f"The report has {len(studied) - _MOST_DESIGNS_SHOWN} more designs.")
        if len(power):
            show_frame(recovery_summary.opponent_ranking(designs, power))
            say("\n".join(recovery_summary.advice(power)))
    for caveat in run_caveats(tables, plan):
        say(f"Note: {caveat}")
    say(f"Report: {out / 'report.html'}")
