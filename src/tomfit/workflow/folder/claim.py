"""Take a folder for one run.

Snakemake's own lock outlives a killed run, and must then be removed by hand. This one does not.
"""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from tomfit.errors import TomfitError
from tomfit.store.run import Run
from tomfit.workflow.cluster.slurm import cancel_jobs
from tomfit.workflow.folder.layout import WORK
from tomfit.workflow.folder.manifest import Manifest

LOCK = WORK / "tomfit.lock"
# The run's helpers share this one, so it stays locked until the last of a killed run's has ended.
_HELPERS_LOCK = WORK / "helpers.lock"
_PATIENCE_SECONDS = 60


def check_is_ours(out: Path, run: Run) -> None:
    """Refuse a folder in which a run would overwrite files that tomfit did not write."""
    if out.exists() and not out.is_dir():
        raise TomfitError(f"{out} is a file.\nGive a folder for the results.")
    work = out / WORK
    is_unused = not os.path.lexists(work) or (work.is_dir() and not any(work.iterdir()))
    foreign = [] if is_unused or (out / LOCK).exists() else [str(WORK)]
    Manifest(out).check_can_write([*run.result_names, *foreign])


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
