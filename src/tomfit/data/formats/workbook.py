"""Excel workbooks."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import openpyxl

from tomfit.data.formats.grid import Grid, table_of
from tomfit.data.formats.headers import (
    MOST_TITLE_ROWS,
    empty_file,
    header_position,
    joined_tables,
)
from tomfit.data.formats.sheet import Request, Sheet, as_text, choose_part
from tomfit.data.formats.ztree import is_ztree, ztree_tables
from tomfit.errors import TomfitError

_EXCELS_ROWS = 2**20


def read_workbook(path: Path, request: Request) -> list[Sheet]:
    with path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # About styles and extensions, which do not matter here.
        try:
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            filled = [page.title for page in book.worksheets if next(_filled_rows(page), None)]
            if not filled:
                raise empty_file(request)
            page = dict(_filled_rows(book[choose_part(filled, request, "sheets")]))
        except TomfitError:
            raise
        except Exception as error:  # openpyxl raises whatever its parser stumbles into.
            raise TomfitError(
                f"{request.name}: the workbook is damaged ({error}).\nSave it again, or as CSV."
            ) from None
    numbers, rows = np.array([*page]), [*page.values()]
    if is_ztree(rows[:MOST_TITLE_ROWS]):
        return ztree_tables(Grid(table_of(rows), numbers, "row"), replace(request, part=None))
    first = header_position(rows[:MOST_TITLE_ROWS], request)
    return joined_tables(Grid(table_of(rows[first:]), numbers[first:], "row"), request)


def _filled_rows(page: Any) -> Iterator[tuple[int, list[str]]]:
    # Many programs declare a wrong size, which would cut the rows short.
    page.reset_dimensions()
    rows = ([*map(_shown, row)] for row in islice(page.iter_rows(), _EXCELS_ROWS))
    return ((number, cells) for number, cells in enumerate(rows, start=1) if any(cells))


def _shown(cell: Any) -> str:
    """The number 7 in the format 000 is the name 007, which `pandas.read_excel` would lose."""
    text = as_text(cell.value)
    if text.isdecimal() and re.fullmatch("00+", cell.number_format or ""):
        return text.zfill(len(cell.number_format))
    return text
