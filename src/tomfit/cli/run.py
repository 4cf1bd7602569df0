"""`tomfit run`."""

from argparse import Namespace
from pathlib import Path

from tomfit.cli.terminal import progress, say, show_frame, show_table
from tomfit.pipeline.backlog import find_backlog
from tomfit.pipeline.caveats import run_caveats
from tomfit.pipeline.config import Config
from tomfit.pipeline.config_file import load_config
from tomfit.pipeline.estimate import JOB_SECONDS, fitting_seconds, study_seconds
from tomfit.pipeline.folder import Plan, result_names
from tomfit.pipeline.plan import make_plan
from tomfit.pipeline.snakemake_run import BUNDLED, pending_jobs, run_workflow
from tomfit.pipeline.tables import read_table
from tomfit.report import recovery_summary
from tomfit.report.summary import headline

_MOST_DESIGNS_SHOWN = 12


def main(options: Namespace) -> None:
    path = options.config or BUNDLED / "config" / "config.yaml"
    launch(path, load_config(path), options)


def launch(path: Path, config: Config, options: Namespace) -> None:
    plan = make_plan(path, config)
    if options.dry_run:
        _preview(plan, config, options)
        return
    say(f"Running {options.config or 'the bundled example, whose players are simulated'}.")
    with progress(as_bar=not options.verbose) as on_progress:
        on_line = (lambda line: say(line.rstrip())) if options.verbose else (lambda line: None)
        run_workflow(plan, options.out, options.cores, on_progress, on_line)
    _summarise(plan, options.out)


def _preview(plan: Plan, config: Config, options: Namespace) -> None:
    pending = pending_jobs(plan, options.out, options.cores)
    backlog = find_backlog(plan, config, options.out)
    if not pending and not backlog.jobs:
        say("Nothing would run: the results are up to date.")
        return
    show_table(["stage", "jobs to run"], pending.items())
    seconds = JOB_SECONDS * sum(pending.values()) + study_seconds(plan, config, options.out)
    if backlog.jobs:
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
        show_frame(headline(tables["frequencies"], tables["families"]))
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
