"""Take a folder for one run.

Snakemake's own lock outlives a killed run, and must then be removed by hand. This one does not.
"""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import Timeout

from tomfit.errors import TomfitError
from tomfit.store.run import Run
from tomfit.workflow.cluster.slurm import cancel_jobs
from tomfit.workflow.folder.layout import HELPERS, WORK
from tomfit.workflow.folder.limits import check_has_drive
from tomfit.workflow.folder.locks import locked
from tomfit.workflow.folder.manifest import Manifest

LOCK = WORK / "tomfit.lock"
_PATIENCE_SECONDS = 60


def check_is_ours(out: Path, run: Run) -> None:
    """Refuse a folder in which a run would overwrite files that tomfit did not write."""
    if out.exists() and not out.is_dir():
        raise TomfitError(f"{out} is a file.\nGive a folder for the results.")
    check_has_drive(out.absolute())
    work = out / WORK
    is_unused = not os.path.lexists(work) or (work.is_dir() and not any(work.iterdir()))
    foreign = [] if is_unused or (out / LOCK).exists() else [str(WORK)]
    Manifest(out).check_can_write([*run.result_names, *foreign])


@contextmanager
def claimed(out: Path) -> Iterator[None]:
    """Lock the folder, once the helpers of a killed run have ended."""
    (out / WORK).mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        try:
            stack.enter_context(locked(out / LOCK, 0))
            for helper in (out / HELPERS).glob("*.lock"):
                with locked(helper, _PATIENCE_SECONDS):
                    pass
        except Timeout:
            raise TomfitError(
                f"Another run is writing to {out}.\nWait for it to end, or choose another folder."
            ) from None
        cancel_jobs(out)
        yield
