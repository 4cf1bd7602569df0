"""The first rows of the user's files, with a row for each round."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from tomfit.data.cells import EMPTY
from tomfit.data.formats import read_sheet
from tomfit.data.formats.sheet import Request, TaskFiles
from tomfit.data.paths import Source, find_sources
from tomfit.data.section import ROUND
from tomfit.errors import TomfitError

_ROWS = 200_000
_TABLES = (".csv", ".tsv", ".xlsx", ".parquet", ".jsonl", ".zip", ".mat")
_OTREE = re.compile(r"(\w+)\.(\d+)\.((?:player|group|subsession)\..+)")
_BLOCK_WORDS = {"run", "ses", "session", "block"}


@dataclass(frozen=True)
class Sample:
    paths: list[str]
    # Text, with "" for every kind of empty cell.
    frame: pd.DataFrame
    is_wide: bool


def take_sample(given: Sequence[str], sheet: str | None, task_files: TaskFiles | None) -> Sample:
    patterns = [name for path in given for name in _expanded(path)]
    sources = find_sources(patterns, Path())
    # A task's MATLAB files name their subject inside.
    is_named_inside = sources[0].name.endswith(".mat")
    if (
        len(sources) > 1
        and not is_named_inside
        and not sources[0].labels
        and (pattern := _pattern_of(sources))
    ):
        labelled = find_sources([pattern], Path())
        if {source.path for source in labelled} == {source.path for source in sources}:
            patterns, sources = [pattern], labelled
    frames = [
        _read(source, Request(source.name, part=sheet, task_files=task_files)) for source in sources
    ]
    frame = pd.concat(frames, join="inner", ignore_index=True)
    if frame.empty:
        raise TomfitError(f"{sources[0].name}: the table has no rows.\nExport the trials again.")
    long = _stacked(frame)
    return Sample(patterns, frame if long is None else long, long is not None)


def _expanded(name: str) -> list[str]:
    if not Path(name).is_dir():
        return [name]
    return sorted(str(path) for path in Path(name).iterdir() if path.suffix in _TABLES) or [name]


def _pattern_of(sources: list[Source]) -> str | None:
    """Put {subject} for the first word in which the names differ, and {block} after "run"."""
    words = [re.split(r"([\W_]+)", source.name) for source in sources]
    if len(set(map(len, words))) > 1:
        return None
    columns = list(zip(*words, strict=True))
    labels: dict[tuple[str, ...], str] = {}
    for at, column in enumerate(columns):
        if len(set(column)) > 1 and column not in labels:
            is_block = bool(labels) and columns[at - 2][0].casefold() in _BLOCK_WORDS
            label = "{block}" if is_block else "{subject}"
            if label in labels.values():
                return None
            labels[column] = label
    return "".join(labels.get(column, column[0]) for column in columns)


def _read(source: Source, request: Request) -> pd.DataFrame:
    table = read_sheet(Path(source.path), request)
    columns = {
        table.header[at]: np.where(column.isin(_empty_among(column)), "", np.asarray(column))
        for at, column in table.columns.items()
        if table.header[at]
    }
    named = {f"{{{key}}}": label for key, label in source.labels.items()}
    return pd.DataFrame(columns, dtype=object).assign(**named)


def _empty_among(column: pd.Categorical) -> list[str]:
    return [text for text in column.categories if text.casefold() in EMPTY]


def _stacked(frame: pd.DataFrame) -> pd.DataFrame | None:
    """Stack the rounds of an oTree export's longest app."""
    parts = [match for match in map(_OTREE.fullmatch, frame.columns) if match]
    rounds = Counter(app for app, _ in {(part[1], part[2]) for part in parts})
    if not rounds:
        return None
    app = max(sorted(rounds), key=rounds.__getitem__)
    shared = [name for name in frame.columns if not _OTREE.fullmatch(name)]
    slices = []
    for number in dict.fromkeys(part[2] for part in parts if part[1] == app):
        names = {
            part.string: f"{app}.{ROUND}.{part[3]}"
            for part in parts
            if part.group(1, 2) == (app, number)
        }
        slices.append(frame[[*shared, *names]].rename(columns=names).assign(**{ROUND: number}))
    return pd.concat(slices, join="inner", ignore_index=True)
