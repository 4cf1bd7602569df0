"""Launch the Snakefile, and follow what Snakemake says."""

import os
import re
import signal
import subprocess
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from tomfit.files import write_record
from tomfit.fingerprints import PACKAGE
from tomfit.pipeline.backlog import find_backlog, settle_receipts
from tomfit.pipeline.execution import slurm
from tomfit.pipeline.execution.claim import check_is_ours, claimed
from tomfit.pipeline.execution.dask_cluster import dask_cluster
from tomfit.pipeline.execution.failures import Failures
from tomfit.pipeline.execution.parent_watch import as_owner, end_with_children, watching_parent
from tomfit.pipeline.execution.profiles import profile_options
from tomfit.pipeline.execution.variables import PLANNED
from tomfit.pipeline.folder import LOGS, PLAN, Plan

# A wheel carries the workflow inside the package; an editable install uses the checkout's.
BUNDLED = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]

_LOG = LOGS / "snakemake.log"
_PROGRESS = re.compile(r"(\d+) of (\d+) steps \(.*\) done")


def run_workflow(
    plan: Plan,
    out: Path,
    cores: int,
    own_profile: Path | None,
    on_progress: Callable[[int, int], None],
    on_line: Callable[[str], None],
) -> None:
    check_is_ours(out, plan)
    with _terminated_as_interrupted(), claimed(out) as lock, ExitStack() as stack:
        write_record(out / PLAN, plan)
        backlog = find_backlog(plan, out)
        settle_receipts(plan, backlog, out)
        if not any(backlog.jobs.values()):
            return
        execution, options = plan["execution"], ["--cores", str(cores)]
        variables = {PLANNED: str(out.resolve())}
        if execution["submits_jobs"]:
            stack.enter_context(slurm.submitting(out))
            options = profile_options(BUNDLED / "workflow", own_profile, plan, out)
            options += ["--local-cores", str(cores)]
        elif execution["dask"] and backlog.has_fits:
            variables |= stack.enter_context(dask_cluster(execution["dask"], out, cores, lock))

        (out / LOGS).mkdir(exist_ok=True)
        log, failures = stack.enter_context((out / _LOG).open("wb", buffering=0)), Failures(out)
        snakemake = stack.enter_context(_snakemake(out, options, variables, lock))
        for line in snakemake.stdout or []:
            with suppress(OSError):  # A full disk is reported by whatever it stops.
                log.write(line.encode())
            failures.note(line)
            on_line(line)
            if step := _PROGRESS.match(line):
                on_progress(int(step[1]), int(step[2]))
        if snakemake.wait():
            raise failures.error(out / _LOG)


@contextmanager
def _snakemake(
    out: Path, options: list[str], variables: Mapping[str, str], lock: int
) -> Iterator[subprocess.Popen[str]]:
    command = watching_parent(
        *("snakemake", "--snakefile", str(BUNDLED / "Snakefile"), "--nocolor"),
        *("--directory", str(out.resolve()), "--workflow-profile", "none"),
        # Keys make files current, and the folder's own lock dies with its process.
        *("--rerun-triggers", "mtime", "--drop-metadata", "--nolock", "--scheduler", "greedy"),
        *options,
    )
    environment = os.environ | variables | as_owner()
    # It would send the jobs of a local run to a cluster.
    environment.pop("SNAKEMAKE_PROFILE", None)
    with subprocess.Popen(
        command,
        cwd=out,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        pass_fds=[lock],
        text=True,
        errors="replace",
    ) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                end_with_children(process.pid)


@contextmanager
def _terminated_as_interrupted() -> Iterator[None]:
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, earlier)
