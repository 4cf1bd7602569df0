"""What every format is read into."""

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass
from datetime import date, time
from pathlib import Path

import numpy as np
import pandas as pd

from tomfit.arrays import Integers
from tomfit.errors import TomfitError, listed
from tomfit.games.labels import folded


@dataclass(frozen=True)
class TaskFiles:
    """How to read what a task's own program saves, in its own headings and codes."""

    # MATLAB files have no common layout, so only a game that knows its own can read them.
    read_matlab: Callable[[Path, "Request"], "Sheet"]
    recognises: Callable[[list[str]], bool]
    # Puts a sheet whose header it recognises under tomfit's names.
    tidy: Callable[["Sheet", "Request"], "Sheet"]


@dataclass(frozen=True)
class Request:
    # The file's name in messages.
    name: str
    # Given the header and its place, returns the positions of the columns to keep.
    choose: Callable[[list[str], str], Collection[int]] = lambda header, place: range(len(header))
    # Says whether a cell is an expected heading. That tells the header from title rows.
    expects: Callable[[str], bool] = lambda cell: False
    # A worksheet, a file within a zip, a table of z-Tree's, or a variable of MATLAB's or R's.
    part: str | None = None
    task_files: TaskFiles | None = None


@dataclass(frozen=True)
class Sheet:
    name: str
    header: list[str]
    # The chosen columns as stripped text, by position. Others are never stored.
    columns: dict[int, pd.Categorical]
    lines: Integers
    # What `lines` counts.
    unit: str = "line"
    notes: tuple[str, ...] = ()

    @property
    def locator(self) -> Callable[[int], str]:
        """Say where a row stands, without keeping the columns alive."""
        start, lines = f"{self.name}, {self.unit}", self.lines
        return lambda row: f"{start} {lines[row]}"


def heading_key(heading: object) -> str:
    return " ".join(folded(str(heading)).replace("_", " ").split())


def as_text(value: object) -> str:
    """Write a typed cell as a CSV file would."""
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e18:
        return str(int(value))
    if isinstance(value, bytes):
        return value.decode(errors="replace").strip()
    if isinstance(value, date | time):
        return value.isoformat()
    # JavaScript can cut an emoji in half, which is then no text that can be stored.
    return str(value).strip().encode(errors="backslashreplace").decode()


def categorical(texts: Sequence[str]) -> pd.Categorical:
    return recoded(np.arange(len(texts)), texts)


def recoded(codes: Integers, texts: Sequence[str]) -> pd.Categorical:
    """Return `texts[codes]`. The texts need not be distinct."""
    merged, distinct = pd.factorize(np.array(texts, dtype=object))
    merged = merged.astype(np.min_scalar_type(-len(distinct) - 2))
    return pd.Categorical.from_codes(merged[codes], pd.Index(distinct, dtype=object))


def sheet_of(frame: pd.DataFrame, request: Request, lines: Integers, unit: str = "row") -> Sheet:
    """Take the chosen columns of a table that a library has read."""
    header = [str(heading).strip() for heading in frame.columns]
    columns = {}
    for index in request.choose(header, request.name):
        cells = frame.iloc[:, index]
        if cells.dtype == object:
            # Lists cannot be factorized, and True would pass for 1.
            cells = cells.map(_flat_text, na_action="ignore")
        codes, distinct = pd.factorize(cells)
        # An empty cell has the code -1, and so the last text.
        columns[index] = recoded(codes, [*map(as_text, distinct), ""])
    return Sheet(request.name, header, columns, lines, unit)


def _flat_text(cell: object) -> str:
    return as_text(cell if isinstance(cell, Hashable) else str(cell))


def choose_part(names: list[str], request: Request, kind: str) -> str:
    """Pick the worksheet or archived file to read. With several, only the user can say."""
    if request.part in names or (request.part is None and len(names) == 1):
        return request.part or names[0]
    wanted = f', but not "{request.part}"' if request.part else ""
    raise TomfitError(
        f"{request.name}: it holds {len(names)} {kind} ({listed(names)}){wanted}.\n"
        "Name the one to read in data.sheet, or with --sheet."
    )
