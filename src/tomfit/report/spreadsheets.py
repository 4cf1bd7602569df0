"""Tables as CSV that a spreadsheet opens as it is meant."""

import re
from pathlib import Path

import pandas as pd

# Of Excel and LibreOffice, under the headings.
MOST_ROWS = 2**20 - 1
# Also after apostrophes of the user's own, which could not be told from ours otherwise.
_FORMULA = re.compile(r"'*(\s*[=+\-@＝＋－＠]|[\t\r])")  # noqa: RUF001
_NUMBER = re.compile(r"-\d+(\.\d+)?")


def as_text(cell: object) -> object:
    """Keep users' text from being run as a formula.

    >>> [as_text(cell) for cell in ("=1+1", "-1", "tom1", -2.5)]
    ["'=1+1", '-1', 'tom1', -2.5]
    """
    if pd.api.types.is_list_like(cell):
        cell = "; ".join(cell)  # type: ignore[arg-type]
    is_formula = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if is_formula else cell


def text_columns(table: pd.DataFrame) -> list[str]:
    return [*table.select_dtypes(exclude=["number", "bool"])]


def write_csv(table: pd.DataFrame, path: Path) -> None:
    texts = {name: table[name].map(as_text) for name in text_columns(table)}
    # With the byte order mark, Excel reads the file as UTF-8.
    table.assign(**texts).rename(columns=as_text).to_csv(
        path, index=False, lineterminator="\r\n", encoding="utf-8-sig"
    )


def read_csv(path: Path, texts: list[str]) -> pd.DataFrame:
    """Read what `write_csv` wrote. In the columns of text, 007 is not 7 and NA is a name."""
    table = pd.read_csv(
        path, dtype=dict.fromkeys(texts, str), keep_default_na=False, na_values=[""]
    )
    return table.assign(**{name: table[name].map(_as_given, na_action="ignore") for name in texts})


def _as_given(cell: str) -> str:
    return cell[1:] if as_text(cell[1:]) == cell else cell
