"""A table as it was read, which can say where each of its cells came from."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import pandas as pd

from tomfit.arrays import Integers
from tomfit.data.spellings import MERGED
from tomfit.errors import TomfitError


@dataclass(frozen=True)
class Table:
    name: str
    # The mapped columns only, under tomfit's names: exports hold personal details.
    frame: pd.DataFrame
    locate: Callable[[int], str]
    # The source's name for a row's column.
    heading: Callable[[int, str], str]
    is_file: bool = True
    # What was left out or assumed on the way.
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.frame)

    def error(self, row: int, column: str, problem: str) -> TomfitError:
        # Merging names can cause a fault elsewhere.
        merged = [f"\n({note})" for note in self.notes if note.startswith(MERGED)]
        place = f'{self.locate(row)}, column "{self.heading(row, column)}"'
        return TomfitError(f"{place}: {problem}{''.join(merged)}")

    def take(self, rows: Integers) -> "Table":
        locate, heading = self.locate, self.heading
        return replace(
            self,
            frame=self.frame.iloc[rows].reset_index(drop=True),
            locate=lambda row: locate(rows[row]),
            heading=lambda row, column: heading(rows[row], column),
        )

    def with_columns(self, **columns: object) -> "Table":
        return replace(self, frame=self.frame.assign(**columns))

    def with_note(self, note: str) -> "Table":
        return replace(self, notes=(*self.notes, note))
