"""Find the headers in a grid of cells, and the rows that stand under each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tomfit.arrays import Flags, Integers
from tomfit.data.formats.grid import Grid
from tomfit.data.formats.sheet import Request, Sheet
from tomfit.errors import TomfitError

MOST_TITLE_ROWS = 50


@dataclass(frozen=True)
class Part:
    """A header, and the rows of a grid under it, in the file's order."""

    header: list[str]
    line: int
    rows: Integers


def header_position(rows: Sequence[list[str]], request: Request) -> int:
    """Find the first row with the most expected headings, or else the first that is about full."""
    hits = [sum(map(request.expects, cells)) for cells in rows]
    filled = [sum(bool(cell.strip()) for cell in cells) for cells in rows]
    if max(hits) > 1:
        return hits.index(max(hits))
    # R and pandas leave the heading of the row names empty.
    enough = max(max(filled) - 1, min(max(filled), 2))
    return next(index for index, count in enumerate(filled) if count >= enough)


def empty_file(request: Request) -> TomfitError:
    return TomfitError(f"{request.name}: the file is empty.\nGive a table with a header and rows.")


def joined_tables(grid: Grid, request: Request) -> list[Sheet]:
    """Read a grid whose first row is a header. Files that were joined end to end have more."""
    header = grid.row(int(grid.lines.argmin()))
    is_header = grid.rows_like(header)
    # PsychoPy's files may each have the columns in another order.
    expected = set(filter(request.expects, header))
    enough = max(len(expected) // 2 + 1, 3)
    if len(expected) >= enough:
        for row in np.flatnonzero(~is_header & (grid.count_of([*expected]) >= enough)).tolist():
            is_header[row] = len(expected & set(grid.row(row))) >= enough
    is_filled = ~grid.rows_like([])
    return [sheet_from(grid, part, request) for part in parts(grid, is_header, is_filled)]


def parts(grid: Grid, is_header: Flags, is_wanted: Flags) -> list[Part]:
    """Put each wanted row under the last header before it. Equal headers make one part."""
    headers, rows = grid.in_file_order(is_header), grid.in_file_order(is_wanted & ~is_header)
    below = np.split(rows, np.searchsorted(grid.lines[rows], grid.lines[headers]))[1:]
    found: dict[tuple[str, ...], list[int]] = {}
    for number, row in enumerate(headers):
        header = grid.row(row)
        while not header[-1] and len(header) > 1:
            header.pop()
        found.setdefault(tuple(header), []).append(number)
    every = [
        Part(
            [*header],
            int(grid.lines[headers[numbers[0]]]),
            np.concatenate([below[number] for number in numbers]),
        )
        for header, numbers in found.items()
    ]
    return [part for part in every if len(part.rows)] or every[:1]


def sheet_from(grid: Grid, part: Part, request: Request) -> Sheet:
    chosen = request.choose(part.header, f"{request.name}, {grid.unit} {part.line}")
    _check_lengths(grid, part, request.name)
    columns = {position: grid.column(position)[part.rows] for position in chosen}
    return Sheet(request.name, part.header, columns, grid.lines[part.rows], grid.unit)


def _check_lengths(grid: Grid, part: Part, name: str) -> None:
    width = len(part.header)
    is_faulty = ~grid.rows_like([], start=width)
    if grid.lengths is not None:
        is_faulty |= grid.lengths < width
    for row in part.rows[is_faulty[part.rows]][:1]:
        filled = max(at for at, cell in enumerate(grid.row(row), start=1) if cell)
        count = filled if grid.lengths is None else grid.lengths[row]
        raise TomfitError(
            f"{name}, {grid.unit} {grid.lines[row]}: the row has {count} cells, but the header has "
            f"{width}.\nGive it a cell for each column, and quote text with separators."
        )
