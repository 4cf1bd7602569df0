"""Talk to Slurm: check that it can run a folder's jobs, and find and cancel those."""

import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tomfit.errors import TomfitError, listed
from tomfit.files import read_record, write_record
from tomfit.fingerprints import PACKAGE, fingerprint
from tomfit.workflow.cluster.slurm_queue import users_jobs
from tomfit.workflow.folder.layout import LOGS, WORK

SLURM_LOGS = LOGS / "slurm"
# It exists while Slurm may have jobs of this folder.
_SUBMITTED = WORK / "submitted.json"
_PATIENCE_SECONDS = 300


def job_name(out: Path) -> str:
    """Return how the names of a folder's jobs start."""
    return f"tomfit-{fingerprint(str(out.resolve()))[:12]}"


def check_can_submit(out: Path) -> None:
    if sys.platform == "win32":
        raise TomfitError(
            "Jobs cannot be sent to Slurm from Windows.\nRun this on a cluster's login node, or "
            "leave out --profile and `dask: slurm` to run it here."
        )
    if not shutil.which("sbatch"):
        raise TomfitError("Slurm's sbatch is not on the PATH.\nRun this on a cluster's login node.")
    # Snakemake's executor and dask-jobqueue put these paths into shell scripts, barely quoted.
    for path, pattern, remedy in [
        (out.resolve(), r"[^\w .,+@=:/-]", "Choose another folder for the results."),
        (sys.executable, r"[^\w.,+@=:/-]", "Install tomfit in another folder."),
        (PACKAGE, r"[^\w .,+@=:/-]", "Install tomfit in another folder."),
    ]:
        if found := re.search(pattern, str(path)):
            raise TomfitError(f"{path}: Slurm jobs cannot use a path with {found[0]!r}.\n{remedy}")


@contextmanager
def submitting(out: Path) -> Iterator[None]:
    """Note that jobs are being submitted, so that they are cancelled even after a kill."""
    check_can_submit(out)
    users_jobs()  # Says so if Slurm cannot be reached.
    (out / SLURM_LOGS).mkdir(parents=True, exist_ok=True)
    write_record(out / _SUBMITTED, {"name": job_name(out)})
    try:
        yield
    finally:
        cancel_jobs(out)


def cancel_jobs(out: Path) -> None:
    """Cancel the folder's jobs, and wait until none can write to it any more."""
    # A copy of the folder has the note, but not the jobs.
    if read_record(out / _SUBMITTED) != {"name": job_name(out)}:
        return
    deadline, cancelled = time.monotonic() + _PATIENCE_SECONDS, set[str]()
    while jobs := _queued_jobs(out):
        if new := jobs - cancelled:
            # This fails for a job that has just ended; the queue says what matters.
            subprocess.run(["scancel", *new], capture_output=True, check=False)
            cancelled |= new
        if time.monotonic() > deadline:
            raise TomfitError(
                f"Slurm has not ended these jobs of {out}: {listed(sorted(jobs))}.\n"
                "Run the same command again when they have left the queue."
            )
        time.sleep(1)
    (out / _SUBMITTED).unlink()


def _queued_jobs(out: Path) -> set[str]:
    name = job_name(out)
    return {job.id for job in users_jobs() if job.name.startswith(name) and not job.has_ended}
