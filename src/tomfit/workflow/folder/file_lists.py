"""Hand a job the names of its files in a file. cmd.exe takes only 8,191 characters a command."""

from collections.abc import Iterable
from pathlib import Path

from tomfit.errors import TomfitError
from tomfit.files import read_record, remove_with_empty_folders, write_record
from tomfit.fingerprints import fingerprint
from tomfit.workflow.folder.layout import FILE_LISTS, JOB_NAME, WORK


def write_file_list(inputs: Iterable[str], outputs: Iterable[str]) -> Path:
    record = {"input": [*map(str, inputs)], "output": [*map(str, outputs)]}
    path = FILE_LISTS / f"{fingerprint(record)}.json"
    write_record(path, record)
    return path


def read_file_list(path: Path) -> tuple[list[Path], list[Path]]:
    """Return the inputs and the outputs."""
    if (record := read_record(path)) is None:
        raise TomfitError(f"{path} was removed during the run.\nRun the same command again.")
    return [*map(Path, record["input"])], [*map(Path, record["output"])]


def remove_file_lists(out: Path) -> None:
    for path in [*(out / FILE_LISTS).glob("*.json")]:
        if JOB_NAME.fullmatch(path.stem):
            remove_with_empty_folders(path, out / WORK)
