"""`tomfit run`."""

import os
from argparse import Namespace
from collections.abc import Callable
from functools import cache
from pathlib import Path

from tomfit.cli.terminal import READING_WIDTH, progress, say, say_wrapped, show_frame, show_table
from tomfit.config.file import load_config
from tomfit.config.model import Config
from tomfit.report.figure_files import font_caveats
from tomfit.store.run import Run
from tomfit.workflow.cluster.profiles import own_profile
from tomfit.workflow.cluster.slurm import check_can_submit
from tomfit.workflow.compile_notice import COMPILE_NOTICE, when_compiling
from tomfit.workflow.findings import all_caveats, findings_of, short_answer
from tomfit.workflow.folder.claim import check_is_ours
from tomfit.workflow.launching import BUNDLED, run_workflow
from tomfit.workflow.preparing import prepare
from tomfit.workflow.preview.estimate import AbsentFits, analyses_cost, cpu_seconds
from tomfit.workflow.preview.jobs import jobs_to_run
from tomfit.workflow.preview.reasons import reasons
from tomfit.workflow.starting import check_one_cluster

# Others share that machine.
_LOGIN_NODE_CORES = 2


def main(options: Namespace) -> None:
    path = options.config or BUNDLED / "config" / "config.yaml"
    launch(path, load_config(path), options)


def launch(path: Path, config: Config, options: Namespace) -> None:
    on_compiling = cache(lambda: say(COMPILE_NOTICE))
    with when_compiling(on_compiling):
        _launch(path, config, options, on_compiling)


def _launch(
    path: Path, config: Config, options: Namespace, on_compiling: Callable[[], None]
) -> None:
    submits_jobs = options.profile is not None
    check_one_cluster(path, config.execution.dask, submits_jobs)
    profile = own_profile(options.profile) if submits_jobs else None
    if (submits_jobs or config.execution.dask == "slurm") and not options.dry_run:
        check_can_submit(options.out)
    run = prepare(path, config, submits_jobs)
    if options.dry_run:
        _preview(run, config, options.out)
        return
    say(f"Running {options.config or 'the bundled example, whose players are simulated'}.")
    cores = options.cores or (_LOGIN_NODE_CORES if submits_jobs else _all_cores())
    with progress(as_bar=not options.verbose) as (on_progress, on_queue):
        on_line = (lambda line: say(line.rstrip())) if options.verbose else None
        run_workflow(run, options.out, cores, profile, on_progress, on_queue, on_line, on_compiling)
    _summarise(run, config, options.out)


def _all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _preview(run: Run, config: Config, out: Path) -> None:
    check_is_ours(out, run)
    jobs = jobs_to_run(run, out)
    if not jobs:
        say("Nothing would run: the results are up to date.")
        return
    absent = AbsentFits(run, out)
    say("\n".join(reasons(run, out, absent)))
    show_table(["rule", "jobs to run"], jobs.items())
    if absent.gaps:
        recorded, simulated = absent.recorded_rounds, absent.simulated_players
        rows = [(name, f"{recorded[name]:,}", f"{simulated[name]:,}") for name in run.fit_causes]
        show_table(["not yet fitted with", "recorded rounds", "simulated players"], rows)
    else:
        say("No evidence would be computed: every fit is stored.")
    seconds, size = analyses_cost(run, config, out)
    seconds += cpu_seconds(run, config, out, absent, jobs)
    cpu = f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:,.0f} min"
    say(f"Estimate: {cpu} of CPU time, {(absent.disk_bytes + size) / 1e6:,.1f} MB of disk.")


def _summarise(run: Run, config: Config, out: Path) -> None:
    paths = [out / name for name in run.result_names if name.endswith(".parquet")]
    findings = findings_of(run, config, paths)
    say("")
    for analysis in config.analyses:
        for item in analysis.terminal(findings):
            if isinstance(item, str):
                say_wrapped(item)
            else:
                show_frame(item, READING_WIDTH)
    for note in font_caveats(out / "figures"):
        say_wrapped(note)
    caveats = list(all_caveats(findings))
    for note in run.notes:
        say(f"Note: {note}")
    for caveat in caveats:
        say(f"Warning: {caveat}")
    if caveats or run.notes:
        say("")
    for paragraph in short_answer(findings, len(caveats), len(run.notes)):
        say_wrapped(paragraph)
        say("")
    say(f"Report: {out / 'report.html'}")
