"""The record of the results that tomfit wrote. It overwrites and deletes no other file."""

import errno
import os
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from tomfit.errors import TomfitError, listed
from tomfit.files import read_record, replacing, write_record
from tomfit.fingerprints import file_sha256
from tomfit.pipeline.folder import WORK, Plan

_MANIFEST = WORK / "published.json"


class Manifest:
    """A file is tomfit's by its content, so a result that was edited or replaced is the user's."""

    def __init__(self, out: Path) -> None:
        self._out = out
        record = read_record(out / _MANIFEST) or {}
        self.hashes: dict[str, list[str]] = record.get("hashes", {})
        # That of the results, unless their publishing was cut short.
        self.plan: Plan | None = record.get("plan")

    def shows(self, plan: Plan) -> bool:
        """Say whether this plan's results are all in place."""
        is_current = (
            self.plan and self.plan["jobs"]["publish"].keys() == plan["jobs"]["publish"].keys()
        )
        return bool(is_current) and all(map(self._is_ours, self.hashes))

    def check_can_write(self, names: Iterable[str]) -> None:
        taken = {name for name in names if self._is_taken(name)}
        if taken:
            raise TomfitError(
                f"{self._out.absolute()} already holds {listed(sorted(taken))}, which tomfit did "
                "not write or which changed since.\n"
                "Choose another folder for the results, or move those away."
            )

    def publish(self, files: Mapping[str, Path], plan: Plan) -> None:
        """Move the files to these names, and remove the earlier results that have none of them."""
        self.check_can_write(files)
        new = {name: [file_sha256(path)] for name, path in files.items()}
        # Written ahead: wherever a kill falls, each file is known in its old or its new form.
        both = {name: self.hashes.get(name, []) + new.get(name, []) for name in self.hashes | new}
        write_record(self._out / _MANIFEST, {"hashes": both})
        for name in filter(self._is_ours, self.hashes.keys() - new.keys()):
            (self._out / name).unlink()
            with suppress(OSError):  # A folder that holds anything else stays.
                for parent in Path(name).parents[:-1]:
                    (self._out / parent).rmdir()
        for name, path in files.items():
            _move(path, self._out / name)
        write_record(self._out / _MANIFEST, {"hashes": new, "plan": plan})

    def _is_ours(self, name: str) -> bool:
        path = self._out / name
        is_plain = name in self.hashes and path.is_file() and not path.is_symlink()
        return is_plain and file_sha256(path) in self.hashes[name]

    def _is_taken(self, name: str) -> bool:
        folders = [self._out / parent for parent in Path(name).parents[:-1]]
        if any(os.path.lexists(folder) and not folder.is_dir() for folder in folders):
            return True
        return os.path.lexists(self._out / name) and not self._is_ours(name)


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
