"""Packed files: a workbook, a zip round one text table, or a compressed stream."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any
from zipfile import BadZipFile, ZipFile

from tomfit.data.formats import limits
from tomfit.data.formats.delimited import read_delimited
from tomfit.data.formats.sheet import Request, Sheet, choose_part
from tomfit.data.formats.text import decoded
from tomfit.errors import TomfitError

_STREAMS: dict[bytes, Callable[[Path], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}


def unpacked(path: Path, start: bytes, name: str) -> bytes:
    """Return the content of a file, which R and others may have compressed."""
    for mark, opened in _STREAMS.items():
        if start.startswith(mark):
            with _refusing_damage(name), opened(path) as stream:
                # Seeking finds the size without holding the content.
                limits.check_bytes(stream.seek(limits.MOST_BYTES + 1), name)
                stream.seek(0)
                return stream.read()
    return path.read_bytes()


def read_zipped(path: Path, request: Request) -> list[Sheet]:
    with _refusing_damage(request.name), ZipFile(path) as archive:
        # zipfile never unpacks more than the size that a member declares.
        sizes = {member.filename: member.file_size for member in archive.infolist()}
        if "xl/workbook.xml" in sizes:
            limits.check_bytes(sum(sizes.values()), request.name, limits.MOST_WORKBOOK_BYTES)
            from tomfit.data.formats.workbook import read_workbook

            return read_workbook(path, request)
        member = choose_part([name for name in sizes if _is_table(name)], request, "CSV files")
        limits.check_bytes(sizes[member], request.name)
        text = decoded(archive.read(member), request.name)
    return read_delimited(text, replace(request, part=None))


def _is_table(name: str) -> bool:
    # macOS adds a hidden twin of every file.
    path = PurePosixPath(name)
    return path.suffix.lower() in (".csv", ".tsv", ".txt") and not path.name.startswith(".")


@contextmanager
def _refusing_damage(name: str) -> Iterator[None]:
    damage = BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, OSError, UnicodeError
    try:
        yield
    except damage as error:
        raise TomfitError(
            f"{name}: the archive is damaged or locked ({error}).\n"
            "Unpack it yourself, or save it again."
        ) from None
