"""The first rows of the user's files, with a row for each round."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from tomfit.data.cells import EMPTY
from tomfit.data.drafting.headings import BLOCK, IN_MOST_HEADERS, words_in
from tomfit.data.drafting.wide import stacked
from tomfit.data.formats import read_sheets
from tomfit.data.formats.sheet import Request, Sheet, TaskFiles, recoded
from tomfit.data.paths import Source, find_sources
from tomfit.errors import TomfitError
from tomfit.games.labels import label_key

_ROWS = 60_000
_LEAST_ROWS_OF_A_FILE = 2_000
_TABLES = {".csv", ".tsv", ".xlsx", ".xls", ".parquet", ".jsonl", ".zip", ".mat", ".gz"}
_TABLES |= {".dta", ".sav", ".rds", ".rdata", ".rda"}
# Beside other tables, these are logs and descriptions.
_TABLES_IF_ALONE = {".json", ".txt"}


@dataclass(frozen=True)
class Sample:
    paths: list[str]
    # The same files, with {subject} or {block} for the parts of their names that vary.
    pattern: str | None
    # Categories, as labels are compared, with "" for every kind of empty cell.
    frame: pd.DataFrame
    # For each row, the headings that its own table has.
    headers: pd.Series

    def paths_with(self, labels: dict[str, str]) -> list[str]:
        """Return what to write in data.path, given what some of the marks turned out to be."""
        if self.pattern is None:
            return self.paths
        pattern = re.sub(r"\{\w+\}", lambda mark: labels.get(mark[0], "*"), self.pattern)
        return [pattern] if labels or _finds(pattern, self.paths) else self.paths


def take_sample(given: Sequence[str], sheet: str | None, task_files: TaskFiles | None) -> Sample:
    paths = [name for path in given for name in _expanded(path)]
    sources, pattern = find_sources(paths, Path()), None
    if len(sources) > 1 and not sources[0].labels:
        pattern = _pattern_of([source.name for source in sources])
        if pattern and _finds(pattern, paths):
            sources = find_sources([pattern], Path())
        else:
            pattern = None
    frames: list[pd.DataFrame] = []
    by_stem: dict[Path, pd.DataFrame] = {}
    for source in sources:
        request = Request(source.name, expects=_is_heading, part=sheet, task_files=task_files)
        for table in read_sheets(Path(source.path), request):
            frame = _first_rows(table, source, max(_ROWS // len(sources), _LEAST_ROWS_OF_A_FILE))
            earlier = by_stem.setdefault(Path(source.path).with_suffix(""), frame)
            if earlier is frame or not earlier.equals(frame):
                frames.append(frame)
    together = pd.concat(frames, keys=range(len(frames))).droplevel(1)
    if together.empty:
        raise TomfitError(f"{sources[0].name}: the table has no rows.\nExport the trials again.")
    headers = pd.Series([frozenset(frame.columns) for frame in frames])
    long = stacked(together.fillna(""))
    return Sample(
        paths,
        pattern,
        long.reset_index(drop=True).astype("category"),
        headers[long.index].reset_index(drop=True),
    )


def _is_heading(cell: str) -> bool:
    # A title or a note may have the words of a heading too, but has more.
    return len(cell.split()) <= 3 and not words_in(cell[:80]).isdisjoint(IN_MOST_HEADERS)


def _expanded(name: str) -> list[str]:
    if not Path(name).is_dir():
        return [name]

    def ending_in(suffixes: Collection[str]) -> list[str]:
        found = (path for path in Path(name).iterdir() if path.suffix.lower() in suffixes)
        return sorted(str(path) for path in found if not path.name.startswith((".", "~$")))

    return ending_in(_TABLES) or ending_in(_TABLES_IF_ALONE) or [name]


def _finds(pattern: str, paths: list[str]) -> bool:
    try:
        found, meant = (find_sources(some, Path()) for some in ([pattern], paths))
    except TomfitError:
        return False
    return {source.path for source in found} == {source.path for source in meant}


def _pattern_of(names: list[str]) -> str | None:
    """Put {block} after a word such as "run", and {subject} for the first other that varies."""
    words = [re.split(r"([\W_]+|(?<=[^\W\d_])(?=\d))", name) for name in names]
    if len(set(map(len, words))) > 1:
        return None
    columns = list(zip(*words, strict=True))
    labels: dict[tuple[str, ...], str] = {}
    for at, column in enumerate(columns):
        if len(set(column)) > 1 and column not in labels:
            is_block = at > 1 and words_in(columns[at - 2][0]) & BLOCK
            label = "{block}" if is_block else "{subject}"
            is_ending = at == len(columns) - 1
            labels[column] = "*" if label in labels.values() or is_ending else label
    return "".join(labels.get(column, column[0]) for column in columns)


def _first_rows(table: Sheet, source: Source, rows: int) -> pd.DataFrame:
    columns = {}
    for at, cells in table.columns.items():
        if table.header[at]:
            cells = cells[:rows].remove_unused_categories()
            keys = ["" if key in EMPTY else key for key in map(_key, cells.categories)]
            columns[table.header[at]] = np.asarray(recoded(cells.codes, keys))
    named = {f"{{{key}}}": label for key, label in source.labels.items()}
    return pd.DataFrame(columns, dtype=object).assign(**named)


def _key(text: str) -> str:
    # The name 007 is not the name 7.
    return text if re.fullmatch(r"0\d+", text) else label_key(text)
