"""Launch the Snakefile, and follow what Snakemake says."""

import json
import os
import re
import signal
import subprocess
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from tomfit.errors import TomfitError
from tomfit.fingerprints import PACKAGE
from tomfit.pipeline.backlog import reopen_damaged_jobs
from tomfit.pipeline.folder import (
    PLAN,
    PLAN_VARIABLE,
    PRODUCTS,
    SNAKEMAKE_LOG,
    Plan,
    check_is_ours,
    claim,
)

# A wheel carries the workflow inside the package; an editable install uses the checkout's.
BUNDLED = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]

_PROGRESS = re.compile(r"(\d+) of (\d+) steps \(.*\) done")
_FAILED_LOG = re.compile(r"log: (work/logs/\S+) \(check log")
_JOB_COUNT = re.compile(r"^(\w+) +(\d+)$")


class RunFailed(TomfitError):
    """Sound input, but a job did not finish."""


def run_workflow(
    plan: Plan,
    out: Path,
    cores: int,
    on_progress: Callable[[int, int], None],
    on_line: Callable[[str], None],
) -> None:
    check_is_ours(out)
    with claim(out, plan), _terminated_as_interrupted():
        reopen_damaged_jobs(plan, out)
        log_path = out / SNAKEMAKE_LOG
        log_path.parent.mkdir(exist_ok=True)
        failed: dict[Path, None] = {}
        try:
            with (
                log_path.open("w", buffering=1) as log,
                closing(_snakemake(out, out / PLAN, cores)) as lines,
            ):
                for line in lines:
                    log.write(line)
                    on_line(line)
                    if step := _PROGRESS.match(line):
                        on_progress(int(step[1]), int(step[2]))
                    if job := _FAILED_LOG.search(line):
                        failed[out / job[1]] = None
        except subprocess.CalledProcessError:
            causes = [f"{_last_words(path)}\n  (log: {path})" for path in failed or [log_path]]
            advice = "Finished work is kept: the same command carries on from here."
            raise RunFailed("\n".join(["The run failed.", *causes[:3], advice])) from None


def pending_jobs(plan: Plan, out: Path, cores: int) -> dict[str, int]:
    """Ask Snakemake how many jobs each stage would run."""
    check_is_ours(out)
    with TemporaryDirectory() as scratch:
        plan_path = Path(scratch, "plan.json")
        plan_path.write_text(json.dumps(plan))
        folder = out if (out / PLAN).exists() else Path(scratch)
        try:
            lines = list(_snakemake(folder, plan_path, cores, "--dry-run"))
        except subprocess.CalledProcessError:
            raise RunFailed(f"Snakemake could not plan a run in {out}.") from None
    counts = {found[1]: int(found[2]) for found in map(_JOB_COUNT.match, lines) if found}
    return {stage: counts[stage] for stage in PRODUCTS if stage in counts}


def _snakemake(folder: Path, plan: Path, cores: int, *options: str) -> Generator[str, None, None]:
    command = [
        *(sys.executable, "-m", "snakemake", "--snakefile", str(BUNDLED / "Snakefile")),
        *("--directory", str(folder.absolute()), "--cores", str(cores), "--nocolor"),
        # Keys make files current, and the folder's own lock dies with its process.
        *("--rerun-triggers", "mtime", "--nolock", "--rerun-incomplete", "--scheduler", "greedy"),
        *options,
    ]
    environment = os.environ | {PLAN_VARIABLE: str(plan.absolute())}
    with subprocess.Popen(
        command,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    ) as process:
        assert process.stdout is not None
        try:
            yield from iter(process.stdout.readline, "")
        except BaseException:
            _stop(process.pid)
            raise
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)


@contextmanager
def _terminated_as_interrupted() -> Iterator[None]:
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, earlier)


def _stop(pid: int) -> None:
    """End Snakemake and its jobs at once. They write whole files or none, so nothing is harmed."""
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        parent.suspend()
        for process in [*parent.children(recursive=True), parent]:
            with suppress(psutil.NoSuchProcess):
                process.kill()


def _last_words(log: Path) -> str:
    lines = log.read_text(errors="replace").strip().splitlines() if log.exists() else []
    # tomfit's own errors are a line of cause and a line of remedy; a crash ends in its cause.
    lines = lines[-1:] if len(lines) > 3 else lines
    return "\n".join(lines) or "A job ended without a word; it may have run out of memory."
