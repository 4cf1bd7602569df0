"""Talk to Slurm: check that it can run a folder's jobs, and find and cancel those."""

import re
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tomfit.errors import TomfitError, listed
from tomfit.files import read_record, write_record
from tomfit.fingerprints import PACKAGE, fingerprint
from tomfit.workflow.cluster.slurm_queue import SlurmJob, cancel, users_jobs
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


def note_cluster(out: Path, cluster: str | None) -> None:
    """Note that a job went to this cluster of the site, where it would otherwise be missed."""
    record = read_record(out / _SUBMITTED) or {}
    if cluster and cluster not in (known := record.get("clusters", [])):
        write_record(out / _SUBMITTED, record | {"clusters": [*known, cluster]})


def cancel_jobs(out: Path) -> None:
    """Cancel the folder's jobs, and wait until none can write to it any more."""
    record = read_record(out / _SUBMITTED) or {}
    # A copy of the folder has the note, but not the jobs.
    if record.get("name") == job_name(out):
        for cluster in [*record.get("clusters", []), None]:
            _cancel_on(cluster, out)
        (out / _SUBMITTED).unlink()


def _cancel_on(cluster: str | None, out: Path) -> None:
    deadline, cancelled = time.monotonic() + _PATIENCE_SECONDS, set[str]()
    while jobs := _queued_jobs(out, cluster):
        cancel([job for job in jobs if job.id not in cancelled], cluster)
        cancelled = {job.id for job in jobs}
        if time.monotonic() > deadline:
            raise TomfitError(
                f"Slurm has not ended these jobs of {out}: {listed(sorted(cancelled))}.\n"
                "Run the same command again when they have left the queue."
            )
        time.sleep(1)


def _queued_jobs(out: Path, cluster: str | None) -> list[SlurmJob]:
    name = job_name(out)
    return [job for job in users_jobs(cluster) if job.name.startswith(name) and not job.has_ended]
