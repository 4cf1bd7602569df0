"""Limits on size: far above any real study, and checked before the reading starts."""

from tomfit.errors import TomfitError

MOST_ROWS = 50_000_000
MOST_BYTES = 8 * 2**30
# Each of a workbook's cells becomes an object.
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


def long_line(name: str, line: int) -> TomfitError:
    return TomfitError(
        f"{name}, line {line}: it exceeds the limit of {MOST_LINE_LENGTH:,} characters.\n"
        "Save the table with a line for each row."
    )
