"""Turn the cells of one column into labels, numbers or indices, or say which cell cannot be."""

import re
from collections.abc import Callable, Iterable
from typing import TypeVar

import numpy as np
import pandas as pd

from tomfit.arrays import Flags, Integers
from tomfit.data.table import Table
from tomfit.errors import TomfitError
from tomfit.games.labels import as_seen, label_key

Name = TypeVar("Name")

# What programs write for an empty cell.
EMPTY = frozenset({"", "na", "n/a", "nan", "<na>", "#n/a", "null"})


class BadCell(Exception):
    """Raised for a value, by code that does not know where the value stands."""


def translate(
    table: Table, column: str, meaning: Callable[[str], int], rows: Integers | None = None
) -> Integers:
    """Give each cell the meaning of its text, working out each distinct text once."""
    cells = table.frame[column] if rows is None else table.frame[column].iloc[rows]
    codes, distinct = _factorize(cells)
    meanings = np.empty(len(distinct), dtype=np.int64)
    for code, value in enumerate(distinct):
        try:
            meanings[code] = meaning(_text(value))
        except BadCell as problem:
            first = int(np.argmax(codes == code))
            raise table.error(
                first if rows is None else rows[first], column, str(problem)
            ) from None
    return meanings[codes]


def check_single_values(cells: pd.Series, heading: object, locate: Callable[[int], str]) -> None:
    """Refuse a list, an array or a dict in a cell of a notebook's table."""
    # Looking at each cell is slow, and needless where all are of one plain type.
    if pd.api.types.infer_dtype(cells) not in ("mixed", "mixed-integer", "unknown-array"):
        return
    for row, cell in enumerate(cells):
        if not pd.api.types.is_hashable(cell):
            raise TomfitError(
                f'{locate(row)}, column "{heading}": the cell holds a whole {type(cell).__name__}.'
                "\nGive one number or text in each cell. "
                "DataFrame.explode makes a row of each item of a list."
            )


def is_empty(table: Table, column: str) -> Flags:
    return translate(table, column, lambda text: text.casefold() in EMPTY).astype(bool)


def distinct_texts(table: Table, column: str) -> set[str]:
    return set(map(_text, table.frame[column].unique()))


def labels(table: Table, column: str) -> pd.Categorical:
    """Return a column of names, ordered as people would order them."""
    codes, distinct = _factorize(table.frame[column])
    for code, value in enumerate(distinct):
        if not _text(value):
            raise table.error(
                int(np.argmax(codes == code)),
                column,
                f"the {column} is empty.\nFill it in on every row.",
            )
    # After a concatenation, 1 and "1" are still one person.
    texts = [_text(value) for value in distinct]
    firsts = dict(zip(reversed(texts), reversed(distinct), strict=True))
    ranks = {text: rank for rank, text in enumerate(in_natural_order(firsts))}
    names = pd.Index([firsts[text] for text in ranks], tupleize_cols=False)
    return pd.Categorical.from_codes(np.array([ranks[text] for text in texts])[codes], names)


def in_natural_order(names: Iterable[Name]) -> list[Name]:
    """Sort names with the numbers in them taken as numbers.

    >>> in_natural_order(["s10", "s2", "s02"])
    ['s02', 's2', 's10']
    """

    def key(name: object) -> tuple[str, str]:
        return re.sub(r"\d+", lambda digits: digits[0].zfill(30), str(name)), str(name)

    return sorted(names, key=key)


def round_number(text: str) -> int:
    key = label_key(text)
    if not re.fullmatch(r"-?\d{1,18}", key):
        remedy = "Number the rounds with whole numbers."
        if text.casefold() in EMPTY:
            remedy += ' To leave such rows out, give "" for this column under data.drop.'
        raise BadCell(f'"{text}" is not a round number.\n{remedy}')
    return int(key)


def _factorize(cells: pd.Series) -> tuple[Integers, list[object]]:
    codes, distinct = pd.factorize(cells, use_na_sentinel=False)
    return codes, distinct.tolist()


def _text(value: object) -> str:
    if not isinstance(value, str):
        return "" if np.all(pd.isna(value)) else str(value).strip()
    return value.strip() if as_seen(value) else ""
