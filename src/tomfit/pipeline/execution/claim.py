"""Take a folder for one run, and clear what a killed run left in it."""

import fcntl
import os
import time
from base64 import urlsafe_b64decode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from tomfit.errors import TomfitError
from tomfit.pipeline.execution.slurm import cancel_jobs
from tomfit.pipeline.folder import WORK, Plan, result_names
from tomfit.pipeline.manifest import Manifest

LOCK = WORK / "tomfit.lock"
# The run's helpers share this one, so it stays locked until the last of a killed run's has ended.
_HELPERS_LOCK = WORK / "helpers.lock"
_PATIENCE_SECONDS = 60


def check_is_ours(out: Path, plan: Plan) -> None:
    """Refuse a folder in which a run would overwrite files that tomfit did not write."""
    if out.exists() and not out.is_dir():
        raise TomfitError(f"{out} is a file.\nGive a folder for the results.")
    work = out / WORK
    is_unused = not os.path.lexists(work) or (work.is_dir() and not any(work.iterdir()))
    foreign = [] if is_unused or (out / LOCK).exists() else [str(WORK)]
    Manifest(out).check_can_write([*result_names(plan), *foreign])


@contextmanager
def claimed(out: Path) -> Iterator[int]:
    """Lock the folder, and give a descriptor for helpers to inherit. Locks die with processes."""
    (out / WORK).mkdir(parents=True, exist_ok=True)
    with (out / LOCK).open("a") as lock, (out / _HELPERS_LOCK).open("a") as helpers:
        if not (_locks(lock, 0) and _locks(helpers, _PATIENCE_SECONDS)):
            raise TomfitError(
                f"Another run is writing to {out}.\nWait for it to end, or choose another folder."
            )
        cancel_jobs(out)
        _clear_snakemakes_marks(out)
        yield helpers.fileno()


def _locks(file: IO[str], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while True:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() >= deadline:
                return False
            time.sleep(0.1)
        except OSError as error:
            raise TomfitError(
                f"{file.name} cannot be locked: {error.strerror}.\n"
                "Choose a folder on a file system that supports flock."
            ) from None
        else:
            return True


def _clear_snakemakes_marks(out: Path) -> None:
    """Remove the locks and the marks of running jobs that a killed Snakemake left on our files."""
    ours = f"{WORK}/".encode()
    for lock in out.glob(".snakemake/locks/*.lock"):
        if all(path.startswith(ours) for path in lock.read_bytes().splitlines()):
            lock.unlink()
    for mark in out.glob(".snakemake/incomplete/*"):
        with suppress(ValueError):
            if urlsafe_b64decode(mark.name).startswith(ours):
                mark.unlink()
