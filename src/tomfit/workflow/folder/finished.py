"""Remember what Snakemake saw when it last had nothing left to do.

Given the same run, rules and files it would find nothing again, and starting it takes as long as
all the rest of such a run. Any difference is for Snakemake to judge.
"""

from collections.abc import Iterable
from pathlib import Path

from tomfit.files import read_record, write_record
from tomfit.fingerprints import file_sha256, fingerprint
from tomfit.store.layout import shard_trials
from tomfit.store.run import Run
from tomfit.workflow.folder.layout import WORK, job_folders

_FINISHED = WORK / "finished.json"


def note_finished(run: Run, rules: Iterable[Path], out: Path) -> None:
    write_record(out / _FINISHED, {"state": _state(run, rules, out)})


def is_finished(run: Run, rules: Iterable[Path], out: Path) -> bool:
    """Ask after damaged work has been removed: that is how a lost fit or result shows here."""
    return read_record(out / _FINISHED) == {"state": _state(run, rules, out)}


def _state(run: Run, rules: Iterable[Path], out: Path) -> str:
    keys = run.job_keys
    paths = [path for folder, key in job_folders(out) if key in keys for path in folder.rglob("*")]
    paths += [out / shard_trials(shard) for shard in run.shards]
    ages = {
        path.relative_to(out).as_posix(): path.stat().st_mtime_ns for path in paths if path.exists()
    }
    return fingerprint(run.model_dump(mode="json"), [*map(file_sha256, sorted(rules))], ages)
