"""A table as it was read, which can say where each of its cells came from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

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
    # For a column whose cells were moved: where a row's cell stood.
    moved: Mapping[str, Callable[[int], str]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.frame)

    def error(self, row: int, column: str, problem: str) -> TomfitError:
        # Merging names can cause a fault elsewhere.
        merged = [f"\n({note})" for note in self.notes if note.startswith(MERGED)]
        locate = self.moved.get(column, self.locate)
        place = f'{locate(row)}, column "{self.heading(row, column)}"'
        return TomfitError(f"{place}: {problem}{''.join(merged)}")

    def take(self, rows: Integers) -> "Table":
        heading = self.heading
        return replace(
            self,
            frame=self.frame.iloc[rows].reset_index(drop=True),
            locate=located_through(rows, self.locate),
            moved={key: located_through(rows, locate) for key, locate in self.moved.items()},
            heading=lambda row, column: heading(rows[row], column),
        )

    def with_columns(self, **columns: object) -> "Table":
        return replace(self, frame=self.frame.assign(**columns))

    def with_note(self, note: str) -> "Table":
        return replace(self, notes=(*self.notes, note))


def located_through(rows: Integers, locate: Callable[[int], str]) -> Callable[[int], str]:
    return lambda row: locate(rows[row])
