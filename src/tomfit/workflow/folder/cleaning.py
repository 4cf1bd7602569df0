"""Remove the work that neither the folder's results nor its last run use."""

from collections.abc import Iterator
from pathlib import Path

from tomfit.errors import TomfitError
from tomfit.files import PARTIAL, read_record, remove_with_empty_folders
from tomfit.store.layout import SHARD_FILES, STORE
from tomfit.store.pieces import PIECE
from tomfit.store.run import RUN, Run
from tomfit.workflow.cluster.slurm import SLURM_LOGS
from tomfit.workflow.folder.claim import LOCK, claimed
from tomfit.workflow.folder.damage import own_files
from tomfit.workflow.folder.layout import JOB_NAME, LOGS, WORK, job_folders
from tomfit.workflow.folder.manifest import Manifest

# Where the first release recorded its last run.
EARLIER_RECORD = WORK / "plan.json"


def clean(out: Path) -> tuple[int, int]:
    """Return how many files were removed, and their bytes. Files of other names are left."""
    if not (out / LOCK).exists():
        raise TomfitError(f"{out} is not a folder of tomfit's results.\nGive one with --out.")
    with claimed(out):
        manifest = Manifest(out)
        runs = [run for run in (Run.of(read_record(out / RUN)), manifest.run) if run]
        if not runs:
            if (out / EARLIER_RECORD).exists():
                return 0, 0  # That release may still be run on it.
            raise TomfitError(f"{out} has no record of what is in use.\nRun tomfit on it first.")
        results = [*manifest.hashes, *(name for run in runs for name in run.result_names)]
        unused = [
            *_stumps(results, out),
            *_unused_fits(runs, out),
            *_unused_job_files(runs, out),
            *(path for path in (out / SLURM_LOGS).rglob("*.log") if path.stem.isdecimal()),
            out / EARLIER_RECORD,
        ]
        sizes = {path: path.stat().st_size for path in unused if path.is_file()}
        for path in sizes:
            remove_with_empty_folders(path, out)
        return len(sizes), sum(sizes.values())


def _stumps(results: list[str], out: Path) -> list[Path]:
    """Find the files that were being written when a job was killed."""
    folders = {(out / name).parent for name in results}
    hidden = [
        *(path for folder in folders for path in folder.glob(".*")),
        *(out / WORK).rglob(".*"),
    ]
    return [path for path in hidden if PARTIAL.fullmatch(path.name)]


def _unused_fits(runs: list[Run], out: Path) -> Iterator[Path]:
    # By key of the store: how many simulated players are in use, or 1 for a shard and its fits.
    sizes = {shard: 1 for run in runs for shard in run.shards}
    for workload in (workload for run in runs for workload in run.all_workloads):
        for fit in (fit for cohort in workload.cohorts for fit in cohort.fits):
            sizes[fit.key] = max(sizes.get(fit.key, 0), fit.size)
    for folder in (out / STORE).glob("*/"):
        if not JOB_NAME.fullmatch(folder.name) or folder.is_symlink():
            continue
        for path in folder.glob("*.parquet"):
            if piece := PIECE.fullmatch(path.name):
                if int(piece[1]) >= sizes.get(folder.name, 0):
                    yield path
            elif path.name in SHARD_FILES and folder.name not in sizes:
                yield path


def _unused_job_files(runs: list[Run], out: Path) -> Iterator[Path]:
    used = {key for run in runs for key in run.job_keys}
    for folder, key in job_folders(out):
        if key not in used:
            yield from own_files(folder, out)
    for log in (out / LOGS).glob("*/*.log"):
        if (name := JOB_NAME.fullmatch(log.stem)) and name["key"] not in used:
            yield log
