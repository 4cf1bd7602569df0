"""Find a folder's tables, and what the parts of their names stand for."""

import re
from collections.abc import Collection
from pathlib import Path

from tomfit.data.drafting.headings import BLOCK, SUBJECT, words_in
from tomfit.data.paths import find_sources
from tomfit.errors import TomfitError

_TABLES = {".csv", ".tsv", ".xlsx", ".xls", ".parquet", ".jsonl", ".zip", ".mat", ".gz"}
_TABLES |= {".dta", ".sav", ".rds", ".rdata", ".rda"}
# Beside other tables, these are logs and descriptions.
_TABLES_IF_ALONE = {".json", ".txt"}


def expanded(name: str) -> list[str]:
    if not Path(name).is_dir():
        return [name]

    def ending_in(suffixes: Collection[str], pattern: str = "*") -> list[str]:
        found = (path for path in Path(name).glob(pattern) if path.suffix.lower() in suffixes)
        return sorted(path.as_posix() for path in found if not path.name.startswith((".", "~$")))

    # In a BIDS folder, the tables at the top describe the study.
    in_bids = ending_in(_TABLES, "sub-*/**/*_events.*") or ending_in(_TABLES, "sub-*/**/*_beh.*")
    at_top = ending_in(_TABLES) or ending_in(_TABLES_IF_ALONE)
    return in_bids or at_top or ending_in(_TABLES, "*/**/*") or [name]


def finds_exactly(pattern: str, paths: list[str]) -> bool:
    try:
        found, meant = (find_sources(some, Path()) for some in ([pattern], paths))
    except TomfitError:
        return False
    return {source.path for source in found} == {source.path for source in meant}


def pattern_of(names: list[str]) -> str | None:
    """Put a mark for each part in which the names differ. The word before it may say which."""
    words = [re.split(r"([\W_]+|(?<=[^\W\d_])(?=\d))", name) for name in names]
    if len(set(map(len, words))) > 1:
        return None
    columns = list(zip(*words, strict=True))
    said = {
        column: words_in(columns[at - 2][0]) if at > 1 else frozenset()
        for at, column in enumerate(columns[:-1])
        if len(set(column)) > 1
    }
    labels: dict[tuple[str, ...], str] = {}
    for column in sorted(
        said, key=lambda part: (not said[part] & SUBJECT, bool(said[part] & BLOCK))
    ):
        # A date, say, adds nothing to the subject.
        if labels and _distinct([*labels, column]) == _distinct([*labels]):
            continue
        if not labels and not said[column] & BLOCK:
            labels[column] = "{subject}"
        elif not said[column] & BLOCK and not said[next(iter(labels))] & SUBJECT:
            # Nothing says which of the two parts is the subject.
            return None
        else:
            marks = ["{block}", "{condition}"]
            if "session" in said[column] and any("run" in found for found in said.values()):
                marks.reverse()
            labels[column] = next((mark for mark in marks if mark not in labels.values()), "*")
    return "".join(labels.get(part, part[0] if len(set(part)) == 1 else "*") for part in columns)


def _distinct(parts: list[tuple[str, ...]]) -> int:
    return len(set(zip(*parts, strict=True)))
