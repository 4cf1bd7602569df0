"""The record of the results that tomfit wrote. It overwrites and deletes no other file."""

import errno
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from tomfit.errors import TomfitError, listed
from tomfit.files import read_record, remove_with_empty_folders, replacing, write_record
from tomfit.fingerprints import file_sha256
from tomfit.store.run import Run
from tomfit.workflow.folder.layout import WORK
from tomfit.workflow.folder.locks import locked

_MANIFEST = WORK / "published.json"
_LOCK = WORK / "published.lock"


class Manifest:
    """A file is tomfit's by its content, so a result that was edited or replaced is the user's."""

    def __init__(self, out: Path) -> None:
        self._out = out
        record = read_record(out / _MANIFEST) or {}
        self.hashes: dict[str, list[str]] = record.get("hashes", {})
        self._run = record.get("run")

    @property
    def run(self) -> Run | None:
        """The last run whose results were all published."""
        return Run.of(self._run)

    def check_can_write(self, names: Iterable[str]) -> None:
        taken = {name for name in names if self._is_taken(name)}
        if taken:
            raise TomfitError(
                f"{self._out.absolute()} already holds {listed(sorted(taken))}, which tomfit did "
                "not write or which changed since.\n"
                "Choose another folder for the results, or move those away."
            )

    def place(self, files: Mapping[str, Path], run: Run | None) -> dict[str, str]:
        """Move the files to these names, and return their hashes.

        With a run they are all of its results, and earlier ones of other names are removed.
        """
        self.check_can_write(files)
        outdated = [*filter(self._is_ours, self.hashes.keys() - files.keys())] if run else []
        self._check_none_is_open([*files, *outdated])
        digests = {name: file_sha256(path) for name, path in files.items()}
        new = {name: [digest] for name, digest in digests.items()}
        # Written ahead: wherever a kill falls, each file is known in its old or its new form.
        both = {name: self.hashes.get(name, []) + new.get(name, []) for name in self.hashes | new}
        write_record(self._out / _MANIFEST, {"hashes": both, "run": self._run})
        record: dict[str, object]
        if run:
            for name in outdated:
                remove_with_empty_folders(self._out / name, self._out)
            record = {"hashes": new, "run": run.model_dump(mode="json")}
        else:
            record = {"hashes": self.hashes | new, "run": self._run}
        for name, path in files.items():
            _move(path, self._out / name)
        write_record(self._out / _MANIFEST, record)
        return digests

    def _check_none_is_open(self, names: Iterable[str]) -> None:
        """Look at all before any is replaced, or the results would be a mixture of two runs."""
        if held := sorted(name for name in names if _is_held(self._out / name)):
            raise TomfitError(
                f"{listed(held)} in {self._out.absolute()} cannot be replaced while open in "
                "another program, such as Excel.\n"
                "Close it there, and run the same command again. The earlier results are unchanged."
            )

    def _is_ours(self, name: str) -> bool:
        path = self._out / name
        is_plain = name in self.hashes and path.is_file() and not path.is_symlink()
        return is_plain and file_sha256(path) in self.hashes[name]

    def _is_taken(self, name: str) -> bool:
        folders = [self._out / parent for parent in Path(name).parents[:-1]]
        if any(os.path.lexists(folder) and not folder.is_dir() for folder in folders):
            return True
        return os.path.lexists(self._out / name) and not self._is_ours(name)


@contextmanager
def own_turn(out: Path) -> Iterator[Manifest]:
    """Give the manifest to one job at a time: tables that are asked for by name come together."""
    with locked(out / _LOCK):
        yield Manifest(out)


def _is_held(path: Path) -> bool:
    """Renaming a file to its own name changes nothing, but Windows refuses it for an open file."""
    try:
        path.rename(path)
    except FileNotFoundError:
        return False
    except PermissionError:
        return True
    return False


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        source.replace(target)
    except OSError as error:
        if error.errno != errno.EXDEV:  # work/ may be a link to a scratch disk.
            raise
        with replacing(target) as partial:
            shutil.copyfile(source, partial)
        source.unlink()
