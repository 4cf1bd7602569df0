"""`tomfit run`."""

from argparse import Namespace
from pathlib import Path

from tomfit.cli.terminal import progress, say, show_frame, show_table
from tomfit.pipeline.caveats import run_caveats
from tomfit.pipeline.folder import Plan, result_names
from tomfit.pipeline.plan import make_plan
from tomfit.pipeline.snakemake_run import EXAMPLE_CONFIG, pending_jobs, run_workflow
from tomfit.pipeline.tables import read_table
from tomfit.report.summary import headline, recovered_share


def main(options: Namespace) -> None:
    plan = make_plan(options.config or EXAMPLE_CONFIG)
    if options.dry_run:
        pending = pending_jobs(plan, options.out, options.cores)
        say("The config and the trials are sound.")
        if pending:
            show_table(["stage", "jobs to run"], pending.items())
        else:
            say("Nothing would run: the results are up to date.")
        return
    source = options.config or "the bundled example, whose players are simulated"
    say(f"Running {source}.")
    with progress(as_bar=not options.verbose) as on_progress:
        on_line = (lambda line: say(line.rstrip())) if options.verbose else (lambda line: None)
        run_workflow(plan, options.out, options.cores, on_progress, on_line)
    _summarise(plan, options.out)


def _summarise(plan: Plan, out: Path) -> None:
    paths = [out / name for name in result_names(plan) if name.endswith(".parquet")]
    tables = {path.stem: read_table(path) for path in paths}
    show_frame(headline(tables["frequencies"], tables["families"]))
    if "confusion" in tables:
        say(f"Recovery: {recovered_share(tables['confusion'])}")
    for caveat in run_caveats(tables, plan):
        say(f"Note: {caveat}")
    say(f"Report: {out / 'report.html'}")
