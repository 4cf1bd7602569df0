"""The cells of a text file or worksheet, before it is known which rows are headers."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, repeat, zip_longest

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tomfit.arrays import Flags, Integers
from tomfit.data.formats.sheet import recoded


@dataclass(frozen=True)
class Grid:
    # Text. The rows may stand in any order, and the short ones are filled up.
    cells: pa.Table
    # Where each row starts in its file.
    lines: Integers
    unit: str
    # How many cells each row had, where a short row is a fault.
    lengths: Integers | None = None

    def row(self, index: int) -> list[str]:
        return [(column[index].as_py() or "").strip() for column in self.cells.columns]

    def in_file_order(self, rows: Flags) -> Integers:
        chosen = np.flatnonzero(rows)
        return chosen[np.argsort(self.lines[chosen], kind="stable")]

    def column(self, position: int) -> pd.Categorical:
        return coded(self.cells.column(position))

    def rows_like(self, cells: Sequence[str], start: int = 0) -> Flags:
        """Mark the rows that hold these cells from `start` on, and nothing after them."""
        same = np.ones(len(self.lines), dtype=bool)
        for column, cell in zip(self.cells.columns[start:], chain(cells, repeat("")), strict=False):
            # Few rows get past the first column.
            remaining = column if same.all() else column.filter(same)
            texts = pc.utf8_trim_whitespace(remaining.fill_null(""))
            same[same.copy()] = pc.equal(texts, cell).to_numpy()
            if not same.any():
                break
        return same

    def count_of(self, texts: Sequence[str]) -> Integers:
        """Count each row's cells that are among these."""
        counts = np.zeros(len(self.lines), dtype=np.int32)
        for column in self.cells.columns:
            counts += pc.is_in(column, pa.array(texts, pa.string())).to_numpy()
        return counts


def table_of(rows: Sequence[Sequence[str]]) -> pa.Table:
    columns = [pa.array(column, pa.string()) for column in zip_longest(*rows, fillvalue="")]
    return pa.table(columns, names=column_names(len(columns)))


def column_names(count: int) -> list[str]:
    return [str(position) for position in range(count)]


def coded(column: pa.ChunkedArray) -> pd.Categorical:
    encoded = column.fill_null("").dictionary_encode().combine_chunks()
    texts = [text.strip() for text in encoded.dictionary.to_pylist()]
    return recoded(encoded.indices.to_numpy(), texts)
