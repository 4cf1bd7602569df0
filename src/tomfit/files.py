"""Write files so that a kill leaves the old one or the new one, and never a part."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

# The name under which `replacing` writes.
PARTIAL = re.compile(r"\..+\.tomfit-[0-9a-f]{16}")


def read_record(path: Path) -> dict[str, Any] | None:
    """Read one of tomfit's JSON files. One that is absent or cut short gives None."""
    try:
        return json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return None


def write_record(path: Path, record: dict[str, Any]) -> None:
    with replacing(path) as partial:
        partial.write_text(json.dumps(record))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a name to write to, which becomes `path` once whole. A killed job leaves no stump."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.tomfit-{os.urandom(8).hex()}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def files_in(paths: Iterable[Path]) -> list[Path]:
    """Return the paths, with each folder replaced by the files that it shows."""
    return [
        file for path in paths for file in (sorted(path.glob("[!.]*")) if path.is_dir() else [path])
    ]


def remove_with_empty_folders(path: Path, top: Path) -> None:
    """Remove a file, and then the folders under `top` that it leaves empty."""
    path.unlink(missing_ok=True)
    with suppress(OSError):  # At the first folder that holds anything else.
        for parent in path.relative_to(top).parents[:-1]:
            (top / parent).rmdir()
