"""Limits on size: far above any real study, and checked before the reading starts."""

from tomfit.errors import TomfitError

MOST_ROWS = 50_000_000
MOST_BYTES = 8 * 2**30
# A workbook's text is held in memory whole.
MOST_WORKBOOK_BYTES = 2**30
MOST_LINE_LENGTH = 2**24
_REMEDY = "Keep only the rows and columns that are needed, or analyse the study in parts."


def check_bytes(size: int, name: str, most: int | None = None) -> None:
    most = most or MOST_BYTES
    if size > most:
        raise TomfitError(
            f"{name}: its {size:,} bytes, unpacked, exceed the limit of {most:,}.\n{_REMEDY}"
        )


def check_rows(rows: int, name: str) -> None:
    if rows > MOST_ROWS:
        raise TomfitError(f"{name}: it exceeds the limit of {MOST_ROWS:,} rows.\n{_REMEDY}")
