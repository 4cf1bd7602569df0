"""Excel workbooks."""

import re
import warnings
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl

from tomfit.data.formats.sheet import (
    MOST_TITLE_ROWS,
    Record,
    Request,
    Sheet,
    as_text,
    choose_part,
    collect,
    header_position,
)
from tomfit.errors import TomfitError

_EXCELS_ROWS = 2**20


def read_workbook(path: Path, request: Request) -> Sheet:
    with path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # About styles and extensions, which do not matter here.
        try:
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            tops = {
                page.title: list(islice(_records(page), MOST_TITLE_ROWS))
                for page in book.worksheets
            }
            filled = [title for title, top in tops.items() if top]
            if not filled:
                return collect(iter([]), request, "row")
            title = choose_part(filled, request, "sheets")
            titles = header_position([cells for _, cells in tops[title]], request)
            return collect(islice(_records(book[title]), titles, None), request, "row", padded=True)
        except TomfitError:
            raise
        except Exception as error:  # openpyxl raises whatever its parser stumbles into.
            raise TomfitError(
                f"{request.name}: the workbook is damaged ({error}).\nSave it again, or as CSV."
            ) from None


def _records(sheet: Any) -> Iterator[Record]:
    # Many programs declare a wrong size, which would cut the rows short.
    sheet.reset_dimensions()
    for number, row in enumerate(islice(sheet.iter_rows(), _EXCELS_ROWS), start=1):
        cells = [_shown(cell) for cell in row]
        if any(cells):
            yield number, cells


def _shown(cell: Any) -> str:
    text = as_text(cell.value)
    # The number 7 in the format 000 is the name 007.
    if text.isdecimal() and re.fullmatch("00+", cell.number_format or ""):
        return text.zfill(len(cell.number_format))
    return text
