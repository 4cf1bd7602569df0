"""Zip archives: a workbook, or a wrapper round one text table."""

import zlib
from functools import partial
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile

from tomfit.data.formats import limits
from tomfit.data.formats.delimited import read_delimited
from tomfit.data.formats.sheet import Request, Sheet, choose_part
from tomfit.errors import TomfitError


def read_zipped(path: Path, request: Request) -> Sheet:
    try:
        with ZipFile(path) as archive:
            # zipfile never unpacks more than the size that a member declares.
            sizes = {member.filename: member.file_size for member in archive.infolist()}
            if "xl/workbook.xml" in sizes:
                limits.check_bytes(sum(sizes.values()), request.name, limits.MOST_WORKBOOK_BYTES)
                from tomfit.data.formats.workbook import read_workbook

                return read_workbook(path, request)
            member = choose_part([name for name in sizes if _is_table(name)], request, "CSV files")
            limits.check_bytes(sizes[member], request.name)
            return read_delimited(partial(archive.open, member), request)
    except (BadZipFile, zlib.error, EOFError, RuntimeError, OSError, UnicodeError) as error:
        raise TomfitError(
            f"{request.name}: the archive is damaged or locked ({error}).\n"
            "Unpack it yourself, or save it again."
        ) from None


def _is_table(name: str) -> bool:
    # macOS adds a hidden twin of every file.
    path = PurePosixPath(name)
    return path.suffix.lower() in (".csv", ".tsv", ".txt") and not path.name.startswith(".")
