"""Show Snakemake a folder as a run would find it, without changing that folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from tomfit.store.layout import STORE, is_whole, shard_trials
from tomfit.store.run import Run
from tomfit.workflow.folder.damage import is_sound
from tomfit.workflow.folder.layout import job_folders

# As much of a file's end as `is_whole` needs.
_ENDING_BYTES = 16


@contextmanager
def stand_in_for(out: Path, run: Run) -> Iterator[Path]:
    """Give a temporary folder that shows the sound work, and nothing that is damaged."""
    # Windows cannot remove a folder in which a process still stands.
    with TemporaryDirectory(ignore_cleanup_errors=True) as name:
        stand_in = Path(name)
        for folder in _sound_folders(run, out):
            for file in filter(Path.is_file, (out / folder).rglob("*")):
                with suppress(FileNotFoundError):  # A run may be using the folder.
                    _imitate(file, stand_in / file.relative_to(out))
        yield stand_in


def _imitate(file: Path, imitation: Path) -> None:
    """Copy what decides whether a job runs: a file's name, its age and its ending.

    A link would do, but on Windows few users may make one.
    """
    status = file.stat()
    imitation.parent.mkdir(parents=True, exist_ok=True)
    with file.open("rb") as stream:
        stream.seek(max(status.st_size - _ENDING_BYTES, 0))
        imitation.write_bytes(stream.read())
    os.utime(imitation, ns=(status.st_atime_ns, status.st_mtime_ns))


def _sound_folders(run: Run, out: Path) -> set[Path]:
    keys = run.job_keys
    jobs = [folder for folder, key in job_folders(out) if key in keys and is_sound(folder, out)]
    shards = [shard for shard in run.shards if is_whole(out / shard_trials(shard))]
    cohorts = [cohort for workload in run.all_workloads for cohort in workload.cohorts]
    stored = {*shards, *(fit.key for cohort in cohorts for fit in cohort.fits)}
    return {
        *(folder.relative_to(out) for folder in jobs),
        *(STORE / key for key in stored if (out / STORE / key).is_dir()),
    }
