"""Read a file of any supported format as columns of text."""

import re
from dataclasses import replace
from pathlib import Path

from tomfit.data.formats import limits
from tomfit.data.formats.archives import read_zipped, unpacked
from tomfit.data.formats.delimited import read_delimited
from tomfit.data.formats.json_records import read_json
from tomfit.data.formats.parquet import read_parquet
from tomfit.data.formats.sheet import Request, Sheet, TaskFiles
from tomfit.data.formats.statistics import read_r, read_spss, read_stata
from tomfit.data.formats.text import decoded
from tomfit.errors import TomfitError

_STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01")
_R = re.compile(rb"RD[XAB][23]\n|[XB]\n\0|A\n[23]\n\d{6}\n")
_JSON = re.compile(r"\s*(\[\s*)*\{")


def read_sheets(path: Path, request: Request) -> list[Sheet]:
    """Return a sheet for each header in the file. Most files have one."""
    task = request.task_files
    if task is None:
        return _by_content(path, request)

    def choose(header: list[str], place: str) -> list[int]:
        return [*(range(len(header)) if task.recognises(header) else request.choose(header, place))]

    return [
        task.tidy(sheet, request) if task.recognises(sheet.header) else sheet
        for sheet in _by_content(path, replace(request, choose=choose))
    ]


def read_sheet(path: Path, request: Request) -> Sheet:
    first, *others = read_sheets(path, request)
    if others:
        raise TomfitError(
            f"{others[0].locator(0)}: this row stands under another header than the first.\n"
            "Give the file one header, and the same columns throughout."
        )
    return first


def _by_content(path: Path, request: Request) -> list[Sheet]:
    """The content decides the format: exports are often misnamed."""
    limits.check_bytes(path.stat().st_size, request.name)
    with path.open("rb") as file:
        start = file.read(32)
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return read_zipped(path, request)
    if start.startswith(b"PAR1"):
        return [read_parquet(path, request)]
    if start.startswith(b"MATLAB ") and b"MAT-file" in start:
        return [_task_files(request).read_matlab(path, request)]
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        raise TomfitError(f"{request.name}: an old or locked Excel file.\nSave it as .xlsx or CSV.")
    if start.startswith((b"$FL2", b"$FL3")):
        return [read_spss(path, request)]
    if _STATA.match(start):
        return [read_stata(path, request)]
    content = unpacked(path, start, request.name)
    if _R.match(content):
        return [read_r(content, request)]
    text = decoded(content, request.name)
    del content
    return [read_json(text, request)] if _JSON.match(text) else read_delimited(text, request)


def _task_files(request: Request) -> TaskFiles:
    if request.task_files is None:
        raise TomfitError(
            f"{request.name}: this game's trials cannot be read from a MATLAB file.\n"
            "Export them as CSV, or correct `game` in the config."
        )
    return request.task_files
