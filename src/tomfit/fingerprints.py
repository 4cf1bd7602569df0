"""Short content hashes, which name whatever must be redone when its content changes."""

import hashlib
import json
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent


def fingerprint(*parts: object) -> str:
    """Hash values that JSON can hold."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:20]


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def source_fingerprint(*places: str) -> str:
    """Hash tomfit's own source in the given files and folders, named from the package's top."""
    files = []
    for place in places:
        path = PACKAGE / place
        files += [*path.rglob("*.py"), *path.rglob("*.jinja")] if path.is_dir() else [path]
    return fingerprint([file_sha256(file) for file in sorted(files)])
