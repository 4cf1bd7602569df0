"""What every format is read into, and how rows of text become that."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, time
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from tomfit.arrays import Integers
from tomfit.errors import TomfitError, listed
from tomfit.games.labels import folded

# A row's number in its file, and its cells.
Record = tuple[int, list[str]]

MOST_TITLE_ROWS = 50
# Larger chunks live long enough for the garbage collector to keep visiting them.
_CHUNK_CELLS = 30_000


@dataclass(frozen=True)
class Request:
    # The file's name in messages.
    name: str
    # Given the header and its place, returns the positions of the columns to keep.
    choose: Callable[[list[str], str], Collection[int]] = lambda header, place: range(len(header))
    # Says whether a cell is an expected heading. That tells the header from title rows.
    expects: Callable[[str], bool] = lambda cell: False
    # A worksheet, a file within a zip, or a MATLAB variable.
    part: str | None = None
    most_rows: int | None = None
    # MATLAB files have no common layout, so only a game that knows its own can read them.
    read_matlab: "MatlabReader | None" = None


@dataclass(frozen=True)
class Sheet:
    name: str
    header: list[str]
    # The chosen columns as stripped text, by position. Others are never stored.
    columns: dict[int, pd.Categorical]
    lines: Integers
    # What `lines` counts.
    unit: str = "line"

    @property
    def locator(self) -> Callable[[int], str]:
        """Say where a row stands, without keeping the columns alive."""
        start, lines = f"{self.name}, {self.unit}", self.lines
        return lambda row: f"{start} {lines[row]}"


MatlabReader = Callable[[Path, Request], Sheet]


def heading_key(heading: object) -> str:
    return folded(" ".join(str(heading).replace("_", " ").split()))


def as_text(value: object) -> str:
    """Write a typed cell as a CSV file would."""
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e18:
        return str(int(value))
    if isinstance(value, bytes):
        return value.decode(errors="replace").strip()
    return value.isoformat() if isinstance(value, date | time) else str(value).strip()


def categorical(texts: Sequence[str]) -> pd.Categorical:
    codes, distinct = pd.factorize(np.array(texts, dtype=object))
    return recoded(codes, [text.strip() for text in distinct])


def recoded(codes: Integers, texts: Sequence[str]) -> pd.Categorical:
    """Return `texts[codes]`. The texts need not be distinct."""
    merged, distinct = pd.factorize(np.array(texts, dtype=object))
    return pd.Categorical.from_codes(merged[codes], pd.Index(distinct, dtype=object))


def header_position(rows: Sequence[list[str]], request: Request) -> int:
    """Find the first row with the most expected headings, or else the first that is about full."""
    hits = [sum(map(request.expects, cells)) for cells in rows]
    filled = [sum(bool(cell.strip()) for cell in cells) for cells in rows]
    if max(hits) > 1:
        return hits.index(max(hits))
    # R and pandas leave the heading of the row names empty.
    enough = max(max(filled) - 1, min(max(filled), 2))
    return next(index for index, count in enumerate(filled) if count >= enough)


def collect(records: Iterator[Record], request: Request, unit: str, padded: bool = False) -> Sheet:
    """Gather the rows below a header. In a `padded` format, rows may end early."""
    name = request.name
    line, header = next(records, (0, []))
    if not header:
        raise TomfitError(f"{name}: the file is empty.\nGive a table with a header and rows.")
    header = [cell.strip() for cell in header]
    while not header[-1] and len(header) > 1:
        header.pop()
    width = len(header)
    parts = {index: [categorical([])] for index in request.choose(header, f"{name}, {unit} {line}")}
    lines = [np.empty(0, dtype=np.int64)]
    records = islice(records, request.most_rows)
    while chunk := list(islice(records, _CHUNK_CELLS // width + 1)):
        for line, cells in chunk:
            if len(cells) < width and padded:
                cells += [""] * (width - len(cells))
            elif len(cells) != width and (len(cells) < width or any(map(str.strip, cells[width:]))):
                raise TomfitError(
                    f"{name}, {unit} {line}: the row has {len(cells)} cells, but the header has "
                    f"{width}.\nGive it a cell for each column, and quote text with separators."
                )
        # Files that were pasted together repeat their header.
        chunk = [row for row in chunk if row[1][0] != header[0] or row[1] != header]
        lines.append(np.array([line for line, _ in chunk], dtype=np.int64))
        for index, part in parts.items():
            part.append(categorical([cells[index] for _, cells in chunk]))
    columns = {index: union_categoricals(part) for index, part in parts.items()}
    return Sheet(name, header, columns, np.concatenate(lines), unit)


def choose_part(names: list[str], request: Request, kind: str) -> str:
    """Pick the worksheet or archived file to read. With several, only the user can say."""
    if request.part in names or (request.part is None and len(names) == 1):
        return request.part or names[0]
    wanted = f', but not "{request.part}"' if request.part else ""
    raise TomfitError(
        f"{request.name}: it holds {len(names)} {kind} ({listed(names)}){wanted}.\n"
        "Name the one to read in data.sheet, or with --sheet."
    )
