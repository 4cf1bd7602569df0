"""Read CSV and TSV files as people and spreadsheets save them."""

import codecs
import csv
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TextIO

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from tomfit.data.section import Columns
from tomfit.data.table import Table, find_columns, heading_key
from tomfit.errors import TomfitError

_SEPARATORS = ",;\t|"
_MOST_TITLE_LINES = 50
_CHUNK_ROWS = 20_000
_MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def read_delimited(path: Path, name: str, columns: Columns) -> Table:
    with path.open("rb") as file:
        start = file.read(3)
    marked = [encoding for mark, encoding in _MARKS.items() if start.startswith(mark)]
    for encoding in marked or ["utf-8", "cp1252"]:
        try:
            with path.open(encoding=encoding, newline="") as text:
                return _read(text, name, columns)
        except UnicodeError:
            continue
    raise TomfitError(f"{name}: this is not a text table.\nSave it as CSV in UTF-8.")


def _read(text: TextIO, name: str, columns: Columns) -> Table:
    title_lines, separator = _find_header(list(islice(text, _MOST_TITLE_LINES)), name, columns)
    text.seek(0)
    records = _records(islice(text, title_lines, None), separator, title_lines, name)
    header_line, header = next(records)
    found = find_columns(header, columns, f"{name}, line {header_line}")
    lines = [np.empty(0, dtype=np.int64)]
    parts = {key: [pd.Categorical(pd.array([], dtype="string"))] for key in found}
    while chunk := list(islice(records, _CHUNK_ROWS)):
        for line, cells in chunk:
            if len(cells) != len(header):
                _check_width(cells, len(header), f"{name}, line {line}")
        lines.append(np.array([line for line, _ in chunk]))
        for key, index in found.items():
            texts = pd.array([cells[index].strip() for _, cells in chunk], dtype="string")
            parts[key].append(pd.Categorical(texts))
    numbers = np.concatenate(lines)
    return Table(
        name,
        pd.DataFrame({key: union_categoricals(part) for key, part in parts.items()}),
        {key: header[index].strip() for key, index in found.items()},
        lambda row: f"{name}, line {numbers[row]}",
    )


def _find_header(lines: list[str], name: str, columns: Columns) -> tuple[int, str]:
    """Return the line and the separator that give most of the wanted headings."""
    wanted = {heading_key(heading) for heading in columns.wanted().values()}

    def score(candidate: tuple[int, str]) -> tuple[int, int]:
        cells = [cell.strip().strip('"') for cell in lines[candidate[0]].split(candidate[1])]
        return len(wanted & set(map(heading_key, cells))), sum(map(bool, cells))

    candidates = [(index, mark) for index in range(len(lines)) for mark in _SEPARATORS]
    if not "".join(lines).strip(_SEPARATORS + ' \r\n"'):
        raise TomfitError(f"{name}: the file is empty.\nPoint data.path at the table of trials.")
    if "\0" in "".join(lines):
        raise UnicodeError
    return max(candidates, key=score)


def _records(
    lines: Iterator[str], separator: str, skipped: int, name: str
) -> Iterator[tuple[int, list[str]]]:
    """Yield each row that is not blank, with the line on which it starts."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = skipped + 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield line, cells
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise TomfitError(
            f"{name}, line {line}: the row cannot be read ({error}).\n"
            "Look for a quotation mark that is not closed, or save the table again as CSV."
        ) from None


def _check_width(cells: list[str], width: int, place: str) -> None:
    """Allow empty cells beyond the header. Anything else may have shifted the columns."""
    if len(cells) < width or any(map(str.strip, cells[width:])):
        raise TomfitError(
            f"{place}: the row has {len(cells)} cells, but the header has {width}.\n"
            "Give it one cell for each column, and quote text that contains the separator."
        )
