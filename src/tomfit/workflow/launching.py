"""Launch the Snakefile, and follow what Snakemake says."""

import os
import re
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from tomfit.fingerprints import PACKAGE
from tomfit.store.run import Run
from tomfit.workflow.caches import cache_variables
from tomfit.workflow.cluster.profiles import profile_options
from tomfit.workflow.cluster.slurm_queue import QUEUE_NEWS
from tomfit.workflow.compile_notice import COMPILE_NOTICE
from tomfit.workflow.failures import Failures
from tomfit.workflow.folder.claim import check_is_ours, claimed
from tomfit.workflow.folder.damage import remove_damaged
from tomfit.workflow.folder.finished import is_finished, note_finished
from tomfit.workflow.folder.layout import LOGS
from tomfit.workflow.folder.limits import check_leaves_room
from tomfit.workflow.parent_watch import as_owner, end_with_children, watching_parent
from tomfit.workflow.starting import started

# A wheel carries the workflow inside the package; an editable install uses the checkout's.
BUNDLED = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]

_LOG = LOGS / "snakemake.log"
_PROGRESS = re.compile(r"(\d+) of (\d+) steps \(.*\) done")


def run_workflow(
    run: Run,
    out: Path,
    cores: int,
    own_profile: Path | None,
    on_progress: Callable[[int, int], None],
    on_queue: Callable[[str], None],
    on_line: Callable[[str], None] | None,
    on_compiling: Callable[[], None],
) -> None:
    check_is_ours(out, run)
    with _terminated_as_interrupted(), claimed(out), ExitStack() as stack:
        check_leaves_room(out)
        remove_damaged(run, out)
        variables = stack.enter_context(started(run, out, cores, on_queue))
        rules = [BUNDLED / "Snakefile", *BUNDLED.glob("workflow/rules/*.smk")]
        # A user's profile may force jobs, and whoever follows Snakemake's log expects one.
        if not own_profile and not on_line and is_finished(run, rules, out):
            return
        options = ["--cores", str(cores)]
        if run.submits_jobs:
            most_jobs = run.execution["max_jobs"]
            options = profile_options(BUNDLED / "workflow", own_profile, most_jobs)
            options += ["--local-cores", str(cores)]

        (out / LOGS).mkdir(exist_ok=True)
        log, failures = stack.enter_context((out / _LOG).open("wb", buffering=0)), Failures(out)
        snakemake = stack.enter_context(snakemake_process(out, options, variables))
        for line in snakemake.stdout or []:
            with suppress(OSError):  # A full disk is reported by whatever it stops.
                log.write(line.encode())
            failures.note(line)
            if line.startswith(QUEUE_NEWS):
                on_queue(line.rstrip())
            elif line.startswith(COMPILE_NOTICE):
                on_compiling()
            elif on_line:
                on_line(line)
            if step := _PROGRESS.match(line):
                on_progress(int(step[1]), int(step[2]))
        if snakemake.wait():
            raise failures.error(out / _LOG)
        if not own_profile:  # It may also stop a run early.
            with suppress(OSError):  # The results are whole without it.
                note_finished(run, rules, out)


@contextmanager
def snakemake_process(
    out: Path, options: list[str], variables: Mapping[str, str]
) -> Iterator[subprocess.Popen[str]]:
    command = watching_parent(
        "tomfit.workflow.snakemake_host",
        *("--snakefile", str(BUNDLED / "Snakefile"), "--nocolor"),
        *("--directory", str(out.absolute()), "--workflow-profile", "none"),
        # As in profiles/default, which Snakemake would lay over a user's profile.
        *("--rerun-triggers", "mtime", "--drop-metadata", "--nolock", "--ignore-incomplete"),
        *("--scheduler", "greedy", "--force-use-threads"),
        *options,
    )
    environment = os.environ | variables | cache_variables(out) | as_owner()
    # Logs are UTF-8, whatever the terminal can show.
    environment["PYTHONIOENCODING"] = "utf-8:backslashreplace"
    # So is Snakemake's own, where that cannot change how the names of files are read.
    if sys.getfilesystemencoding() == "utf-8":
        environment["PYTHONUTF8"] = "1"
    # It would send the jobs of a local run to a cluster.
    environment.pop("SNAKEMAKE_PROFILE", None)
    with subprocess.Popen(
        command,
        cwd=out,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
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
