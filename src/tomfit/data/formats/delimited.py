"""CSV and TSV, as people and spreadsheets save them."""

import csv
import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv

from tomfit.data.formats import limits
from tomfit.data.formats.grid import Grid, column_names, table_of
from tomfit.data.formats.headers import (
    MOST_TITLE_ROWS,
    empty_file,
    header_position,
    joined_tables,
)
from tomfit.data.formats.line_numbers import starting_lines
from tomfit.data.formats.sheet import Request, Sheet
from tomfit.data.formats.ztree import is_ztree, ztree_tables
from tomfit.errors import TomfitError

# The earlier wins a tie: where commas and semicolons both fit, the commas are decimal.
_SEPARATORS = "\t;|, "
_FILLED_LINE = re.compile(rf"^[{_SEPARATORS}]*+[^\n].*", re.MULTILINE)
_MOST_TOP_LINES = 20 * MOST_TITLE_ROWS


def read_delimited(text: str, request: Request) -> list[Sheet]:
    limits.check_rows(text.count("\n") - 1, request.name)
    csv.field_size_limit(max(csv.field_size_limit(), limits.MOST_LINE_LENGTH))
    lines = _top_lines(text, request.name)
    if not lines:
        raise empty_file(request)
    by_separator = {mark: _top_rows(lines, mark) for mark in _SEPARATORS}
    separator = max(
        _SEPARATORS, key=lambda mark: _fit([*by_separator[mark].values()], mark, request)
    )
    starts, top = [*by_separator[separator]], [*by_separator[separator].values()]
    first = 0 if is_ztree(top) else header_position(top, request)
    width = Counter(map(len, top[first:])).most_common(1)[0][0]
    titles = text.count("\n", 0, starts[first])
    body = _without_padding(text[starts[first] :], separator)
    grid, notes = _grid(body, separator, width, titles + 1, request.name)
    sheets = (ztree_tables if is_ztree(top) else joined_tables)(grid, request)
    return [replace(sheets[0], notes=(*sheets[0].notes, *notes)), *sheets[1:]]


def _top_lines(text: str, name: str) -> dict[int, str]:
    """Return the first lines that are not blank, by where each starts in the text."""
    lines = {}
    for found in _FILLED_LINE.finditer(text):
        if len(found[0]) >= limits.MOST_LINE_LENGTH:
            raise limits.long_line(name, text.count("\n", 0, found.start()) + 1)
        lines[found.start()] = found[0].strip(" ")
        if len(lines) == _MOST_TOP_LINES:
            break
    return lines


def _top_rows(lines: dict[int, str], separator: str) -> dict[int, list[str]]:
    """Split the first rows. A quoted cell may span lines, and a title may have a stray quote."""
    starts, texts = [*lines], [*lines.values()]
    rows: dict[int, list[str]] = {}
    at = 0
    while at < len(texts) and len(rows) < MOST_TITLE_ROWS:
        reader = csv.reader(texts[at:], delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells, count = next(reader), reader.line_num
        except csv.Error:
            cells, count = [], 1
        if len(cells) < 2:
            alone = csv.reader([texts[at]], delimiter=separator, skipinitialspace=True)
            cells, count = next(alone), 1
        rows[starts[at]] = cells
        at += count
    return rows


def _fit(rows: list[list[str]], separator: str, request: Request) -> tuple[bool, int, int]:
    """Rank a separator by the headings it reveals, then by the rows it gives one width."""
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    hits = max(sum(map(request.expects, cells)) for cells in rows)
    alike = max(widths.values(), default=0)
    # Spaces also stand inside cells, so they separate only where nothing else does.
    is_plausible = separator != " " and (hits > 1 or alike > len(rows) / 2 or is_ztree(rows))
    return is_plausible, hits * (hits > 1), alike


def _without_padding(text: str, separator: str) -> str:
    """Remove the spaces that align columns, or that stand outside a cell's quotes."""
    if separator == " ":
        return re.sub(r'(?m)("[^"]*")|^[ \t]+|[ \t]+$|( ) +', r"\1\2", text)
    if '"' not in text or not (' "' in text or '" ' in text):
        return text
    inside = f"[^{re.escape(separator)}\n]"
    return re.sub(rf'(?<!{inside}) *+("[^"]*+(?:""[^"]*+)*+") *+(?!{inside})', r"\1", text)


def _grid(
    text: str, separator: str, width: int, first_line: int, name: str
) -> tuple[Grid, list[str]]:
    """Arrow reads the rows of the usual width, and hands over the others."""
    others: dict[int, str] = {}

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        others[row.number - 1] = row.text
        return "skip"

    names = column_names(width)
    try:
        cells = arrow_csv.read_csv(
            pa.BufferReader(text.encode()),
            # With threads, Arrow does not number the rows.
            arrow_csv.ReadOptions(
                use_threads=False, block_size=limits.MOST_LINE_LENGTH, column_names=names
            ),
            arrow_csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            arrow_csv.ConvertOptions(
                check_utf8=False, column_types=dict.fromkeys(names, pa.string())
            ),
        )
    except pa.ArrowInvalid as error:
        # It does not say where.
        starting_lines(text, separator, first_line, name)
        raise TomfitError(
            f"{name}: the table cannot be read ({error}).\nSave it again as CSV."
        ) from None
    count = len(cells) + len(others)
    lines, notes = np.arange(first_line, first_line + count), list[str]()
    spans_lines = count != text.count("\n") + (not text.endswith("\n"))
    last = text[text.rfind("\n", 0, -1) + 1 :]
    if spans_lines or any(row.count('"') % 2 for row in [last, *others.values()]):
        lines, notes = starting_lines(text, separator, first_line, name)
    lengths = np.full(len(cells), width, dtype=np.int32)
    if others:
        rows = [*csv.reader(others.values(), delimiter=separator)]
        cells = pa.concat_tables([cells, table_of(rows)], promote_options="default")
        lines = np.append(np.delete(lines, [*others]), lines[[*others]])
        lengths = np.append(lengths, [len(row) for row in rows])
    return Grid(cells, lines, "line", lengths), notes
