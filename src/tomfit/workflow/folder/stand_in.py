"""Show Snakemake a folder as a run would find it, without changing that folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tomfit.store.layout import STORE, is_whole, shard_trials
from tomfit.store.run import Run
from tomfit.workflow.folder.damage import is_sound
from tomfit.workflow.folder.layout import job_folders


@contextmanager
def stand_in_for(out: Path, run: Run) -> Iterator[Path]:
    """Give a temporary folder with links to the sound work, and none to what is damaged."""
    with TemporaryDirectory() as name:
        stand_in = Path(name)
        for folder in _sound_folders(run, out):
            (stand_in / folder).parent.mkdir(parents=True, exist_ok=True)
            (stand_in / folder).symlink_to((out / folder).absolute())
        yield stand_in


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
