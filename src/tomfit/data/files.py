"""Find the files that the config names, and read them as one table."""

import glob
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from tomfit.data.delimited import read_delimited
from tomfit.data.section import Columns
from tomfit.data.table import Table
from tomfit.errors import TomfitError, listed


def find_files(patterns: Sequence[str], folder: Path) -> dict[str, Path]:
    """Return each file under the name that messages use for it."""
    files: dict[Path, str] = {}
    for pattern in patterns:
        written = str(Path(pattern).expanduser())
        # A name that exists is no pattern, even if it holds brackets.
        names = [written] if (folder / written).is_file() else _matches(written, folder)
        if not names:
            raise TomfitError(
                f'data.path: no file matches "{pattern}" in {folder}.\n'
                "Give a file or a pattern such as trials/*.csv, relative to the config."
            )
        files |= {(folder / name).resolve(): name for name in names}
    return {name: path for path, name in files.items()}


def _matches(pattern: str, folder: Path) -> list[str]:
    names = glob.glob(pattern, root_dir=folder, recursive=True)  # noqa: PTH207 (may be absolute)
    return sorted(name for name in names if (folder / name).is_file())


def read_files(files: dict[str, Path], columns: Columns) -> Table:
    tables = [read_delimited(path, name, columns) for name, path in files.items()]
    first = tables[0]
    for table in tables:
        if table.frame.empty:
            raise TomfitError(
                f"{table.name}: the table has a header but no rows.\n"
                "Export the trials again, or take the file out of data.path."
            )
        if differing := set(table.frame) ^ set(first.frame):
            raise TomfitError(
                f"{table.name} and {first.name}: only one has the column {listed(differing)}.\n"
                "Add it to both, or set it to null in data.columns."
            )
    starts = np.cumsum([0] + [len(table.frame) for table in tables])

    def locate(row: int) -> str:
        index = int(np.searchsorted(starts, row, side="right")) - 1
        return tables[index].locate(row - starts[index])

    frame = {key: union_categoricals([table.frame[key] for table in tables]) for key in first.frame}
    return Table(listed(files, 3), pd.DataFrame(frame), first.headings, locate)
