"""Some rows of the user's files, with a row for each round."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from tomfit.data.cells import EMPTY
from tomfit.data.drafting.file_names import expanded, finds_exactly, pattern_of
from tomfit.data.drafting.headings import IN_MOST_HEADERS, words_in
from tomfit.data.drafting.wide import stacked
from tomfit.data.formats import read_sheets
from tomfit.data.formats.sheet import Request, Sheet, TaskFiles, recoded
from tomfit.data.paths import Source, find_sources
from tomfit.errors import TomfitError
from tomfit.games.labels import label_key

_ROWS = 60_000
_LEAST_ROWS_OF_A_FILE = 2_000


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
        return [pattern] if labels or finds_exactly(pattern, self.paths) else self.paths


def take_sample(given: Sequence[str], sheet: str | None, task_files: TaskFiles | None) -> Sample:
    paths = [name for path in given for name in expanded(path)]
    sources, pattern = find_sources(paths, Path()), None
    if len(sources) > 1 and not sources[0].labels:
        pattern = pattern_of([source.name for source in sources])
        if pattern and finds_exactly(pattern, paths):
            sources = find_sources([pattern], Path())
        else:
            pattern = None
    frames: list[pd.DataFrame] = []
    by_stem: dict[Path, pd.DataFrame] = {}
    for source in sources:
        request = Request(source.name, expects=_is_heading, part=sheet, task_files=task_files)
        for table in read_sheets(Path(source.path), request):
            frame = _some_rows(table, source, max(_ROWS // len(sources), _LEAST_ROWS_OF_A_FILE))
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


def _some_rows(table: Sheet, source: Source, rows: int) -> pd.DataFrame:
    # The end too, since a study's later part may have had other roles or payoffs.
    every = np.arange(len(table.lines))
    chosen = every if len(every) <= rows else np.append(every[: rows // 2], every[-rows // 2 :])
    columns = {}
    for at, cells in table.columns.items():
        if table.header[at]:
            cells = cells[chosen].remove_unused_categories()
            keys = ["" if key in EMPTY else key for key in map(_key, cells.categories)]
            columns[table.header[at]] = np.asarray(recoded(cells.codes, keys))
    named = {f"{{{key}}}": label for key, label in source.labels.items()}
    return pd.DataFrame(columns, dtype=object).assign(**named)


def _key(text: str) -> str:
    # The name 007 is not the name 7.
    return text if re.fullmatch(r"0\d+", text) else label_key(text)
