"""Tell whole work from damaged work.

Snakemake takes any file that exists for done, even one that was cut short in copying. It also
cannot see the store, or the results at the top. So damaged work is removed before it looks.
"""

from collections.abc import Iterable
from pathlib import Path

from tomfit.files import read_record, remove_with_empty_folders, write_record
from tomfit.fingerprints import file_sha256
from tomfit.store.layout import is_whole, shard_trials
from tomfit.store.run import Run
from tomfit.workflow.folder.layout import PUBLISHED, job_folders
from tomfit.workflow.folder.manifest import Manifest

# A job's last file. It has the size of each file that the job wrote, or relies on in the store.
SIZES = "sizes.json"
_OUR_ENDINGS = (".parquet", ".json", ".nc", ".html", ".svg", ".pdf", ".png", ".csv", ".bib")
# With Snakemake's mark on a folder, and the last file of a job in the first release.
_OUR_MARKS = (SIZES, ".snakemake_timestamp", "done")


def note_sizes(folder: Path, files: Iterable[Path]) -> None:
    write_record(folder / SIZES, {file.as_posix(): file.stat().st_size for file in files})


def is_sound(folder: Path, out: Path) -> bool:
    sizes = read_record(folder / SIZES)
    if sizes is None or any(_size(out / name) != size for name, size in sizes.items()):
        return False
    published = read_record(folder / PUBLISHED) or {}
    if folder.parent.name == "publish" and Manifest(out).hashes.keys() != published.keys():
        return False  # A table of other settings has joined these results.
    return all(
        (out / name).is_file() and file_sha256(out / name) == digest
        for name, digest in published.items()
    )


def own_files(folder: Path, out: Path) -> list[Path]:
    """Return a job's files: those that it recorded or, without that record, all of their kinds."""
    sizes = read_record(folder / SIZES)

    def is_ours(file: Path) -> bool:
        if sizes is None:
            return file.suffix in _OUR_ENDINGS
        return file.relative_to(out).as_posix() in sizes

    files = (path for path in folder.rglob("*") if path.is_file())
    return [file for file in files if is_ours(file) or file.name in _OUR_MARKS]


def remove_damaged(run: Run, out: Path) -> None:
    keys = run.job_keys
    for folder, key in job_folders(out):
        if key in keys and not is_sound(folder, out):
            files = own_files(folder, out)
            # First, so that a kill cannot leave a folder that passes for sound.
            (folder / SIZES).unlink(missing_ok=True)
            for file in files:
                remove_with_empty_folders(file, folder)
    for shard in run.shards:
        if not is_whole(out / shard_trials(shard)):
            (out / shard_trials(shard)).unlink(missing_ok=True)


def _size(path: Path) -> int | None:
    return path.stat().st_size if path.is_file() else None
