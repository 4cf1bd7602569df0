"""Decode a text file, whatever wrote it."""

import codecs
import io
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO

from tomfit.data.formats import limits
from tomfit.errors import TomfitError

Opener = Callable[[], IO[bytes]]

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def line_reader(opener: Opener, name: str) -> Callable[[], Iterator[str]]:
    """Check a file's size and encoding in one quick pass. The result goes through its lines."""
    encoding = _encoding(opener, name)

    def lines() -> Iterator[str]:
        # Other code pages use five bytes that cp1252 lacks. Escaping keeps such names distinct.
        errors = "backslashreplace" if encoding == "cp1252" else "strict"
        with io.TextIOWrapper(opener(), encoding, errors, newline="") as text:
            try:
                read = partial(text.readline, limits.MOST_LINE_LENGTH)
                for number, line in enumerate(iter(read, ""), start=1):
                    if len(line) == limits.MOST_LINE_LENGTH:
                        raise TomfitError(
                            f"{name}, line {number}: it exceeds the limit of {len(line):,} "
                            "characters.\nSave the table with a line for each row."
                        )
                    if "\0" in line:
                        raise UnicodeError
                    yield line
            except UnicodeError:
                raise TomfitError(
                    f"{name}: this is not a text table.\nSave it as CSV in UTF-8, .xlsx or Parquet."
                ) from None

    return lines


def _encoding(opener: Opener, name: str) -> str:
    decoder, is_utf8 = codecs.getincrementaldecoder("utf-8")(), True
    start, feeds, returns = b"", 0, 0
    with opener() as file:
        while block := file.read(2**22):
            start = start or block[:4]
            feeds, returns = feeds + block.count(b"\n"), returns + block.count(b"\r")
            limits.check_rows(max(feeds, returns) - 1, name)
            is_utf8 = is_utf8 and _decodes(decoder, block)
    for mark, encoding in _MARKS.items():
        if start.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows in the zeros between the header's letters.
    for zeros, encoding in [(start[1::2], "utf-16-le"), (start[::2], "utf-16-be")]:
        if zeros == b"\0\0":
            return encoding
    return "utf-8" if is_utf8 and _decodes(decoder, b"") else "cp1252"


def _decodes(decoder: codecs.IncrementalDecoder, block: bytes) -> bool:
    try:
        decoder.decode(block, final=not block)
    except UnicodeDecodeError:
        return False
    return True
