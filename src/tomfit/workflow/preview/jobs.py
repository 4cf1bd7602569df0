"""Ask Snakemake what it would run, and leave the output folder as it is."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from tomfit.files import write_record
from tomfit.store.layout import STORE, is_whole, shard_trials
from tomfit.store.run import RUN, Run
from tomfit.workflow.failures import RunFailed
from tomfit.workflow.folder.damage import is_sound
from tomfit.workflow.folder.layout import job_folders
from tomfit.workflow.launching import snakemake_process
from tomfit.workflow.variables import STARTED

_JOB_COUNT = re.compile(r"^(\w+) +(\d+)$", re.MULTILINE)


def jobs_to_run(run: Run, out: Path) -> dict[str, int]:
    """Return how many jobs each rule has to run."""
    with TemporaryDirectory() as name:
        # Links to the sound work make a folder like the one that a run would start from.
        stand_in = Path(name)
        write_record(stand_in / RUN, run.model_dump(mode="json"))
        for folder in _sound_folders(run, out):
            (stand_in / folder).parent.mkdir(exist_ok=True)
            (stand_in / folder).symlink_to((out / folder).absolute())
        options = ["--dry-run", "--cores", "1", "--quiet", "rules"]
        with snakemake_process(stand_in, options, {STARTED: name}, []) as snakemake:
            output, _ = snakemake.communicate()
    if snakemake.returncode:
        raise RunFailed(f"Snakemake could not work out the jobs.\n{output}")
    counts = {rule: int(count) for rule, count in _JOB_COUNT.findall(output)}
    return {rule: count for rule, count in counts.items() if rule not in ("all", "total")}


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
