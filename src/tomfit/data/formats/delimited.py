"""CSV and TSV, as people and spreadsheets save them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from tomfit.data.formats import limits
from tomfit.data.formats.sheet import (
    MOST_TITLE_ROWS,
    Record,
    Request,
    Sheet,
    collect,
    header_position,
)
from tomfit.data.formats.text import Opener, line_reader
from tomfit.errors import TomfitError

# The earlier wins a tie: where commas and semicolons both fit, the commas are decimal.
_SEPARATORS = "\t;|, "


def read_delimited(opener: Opener, request: Request) -> Sheet:
    lines = line_reader(opener, request.name)
    csv.field_size_limit(max(csv.field_size_limit(), limits.MOST_LINE_LENGTH))
    filled = (
        (index, line) for index, line in enumerate(lines()) if line.strip(_SEPARATORS + "\r\n")
    )
    top = dict(islice(filled, MOST_TITLE_ROWS))
    if not top:
        return collect(iter([]), request, "line")
    by_separator = {mark: [_cells(line, mark) for line in top.values()] for mark in _SEPARATORS}
    separator = max(_SEPARATORS, key=lambda mark: _fit(by_separator[mark], mark, request))
    titles = list(top)[header_position(by_separator[separator], request)]
    records = _records(islice(lines(), titles, None), separator, titles, request.name)
    return collect(records, request, "line")


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line.strip("\r\n ")], delimiter=separator, skipinitialspace=True), [])


def _fit(rows: list[list[str]], separator: str, request: Request) -> tuple[bool, int, int]:
    """Rank a separator by the headings it reveals, then by the rows it gives one width."""
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    hits = max(sum(map(request.expects, cells)) for cells in rows)
    alike = max(widths.values(), default=0)
    # Spaces also stand inside cells, so they separate only where nothing else does.
    is_plausible = separator != " " and (hits > 1 or alike > len(rows) / 2)
    return is_plausible, hits * (hits > 1), alike


def _records(lines: Iterator[str], separator: str, skipped: int, name: str) -> Iterator[Record]:
    """Yield each row that is not blank, with the line on which it starts."""
    if separator == " ":
        lines = (line.strip() + "\n" for line in lines)
    # Spaces after a closing quote are harmless. Strictness is for two stray quotes, which would
    # swallow the rows between them.
    padding = re.compile(f'" +(?=[{re.escape(separator.strip(" "))}\r\n]|$)')
    lines = (padding.sub('"', line) if '" ' in line else line for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = skipped + 1
    try:
        for cells in reader:
            if cells and (cells[0].strip() or any(map(str.strip, cells))):
                yield line, cells
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise TomfitError(
            f"{name}, line {line}: the row cannot be read ({error}).\n"
            "Look for a quotation mark that is not closed, or save the table again as CSV."
        ) from None
