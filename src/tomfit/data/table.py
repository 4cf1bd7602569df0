"""A table as it was read, which can say where each of its cells came from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from tomfit.data.section import Columns
from tomfit.errors import TomfitError, suggestion


@dataclass(frozen=True)
class Table:
    name: str
    # The mapped columns only, under tomfit's names: exports hold personal details.
    frame: pd.DataFrame
    # The source's name for each of them.
    headings: Mapping[str, str]
    locate: Callable[[int], str]
    is_file: bool = True

    def error(self, row: int, column: str, problem: str) -> TomfitError:
        return TomfitError(f'{self.locate(row)}, column "{self.headings[column]}": {problem}')


def heading_key(heading: object) -> str:
    return " ".join(str(heading).split()).casefold()


def find_columns(
    header: Sequence[object], columns: Columns, place: str, is_file: bool = True
) -> dict[str, int]:
    """Return the position of each wanted column that the header has."""
    found = {}
    for key, name in columns.wanted().items():
        exact = [index for index, cell in enumerate(header) if str(cell).strip() == name]
        loose = [
            index for index, cell in enumerate(header) if heading_key(cell) == heading_key(name)
        ]
        if len(exact or loose) > 1:
            raise TomfitError(f'{place}: several columns are named "{name}".\nRename all but one.')
        if loose:
            found[key] = (exact or loose)[0]
        elif key in columns.required():
            known = [str(cell).strip() for cell in header]
            remedy = f"Set data.columns.{key} to" if is_file else f'Give the name "{key}" to'
            raise TomfitError(
                f'{place}: there is no column "{name}". {suggestion(name, known)}\n'
                f"{remedy} the column that holds the {key.replace('_', ' ')}."
            )
    if found["action"] == found["opponent_action"]:
        raise TomfitError(
            f"{place}: action and opponent_action are both read from "
            f'"{header[found["action"]]}".\nMap each to its own column in data.columns.'
        )
    return found


def from_frame(frame: pd.DataFrame) -> Table:
    """Wrap a notebook's table, which uses tomfit's column names."""
    if not isinstance(frame, pd.DataFrame):
        raise TomfitError(f"trials must be a pandas DataFrame, not a {type(frame).__name__}.")
    found = find_columns(list(frame.columns), Columns(), "trials", is_file=False)
    mapped = frame.iloc[:, list(found.values())].set_axis(list(found), axis=1)
    return Table(
        "trials",
        mapped.reset_index(drop=True),
        {key: str(frame.columns[index]) for key, index in found.items()},
        lambda row: f"trials, row {frame.index[row]}",
        is_file=False,
    )
