"""Read files, or a notebook's table, into a row for each player and round."""

from collections.abc import Sequence
from functools import partial, reduce
from pathlib import Path

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from tomfit.data.formats import limits, read_sheet
from tomfit.data.formats.sheet import Request, recoded
from tomfit.data.header import Layout, covariate_key, find_layout, is_expected
from tomfit.data.paths import Source
from tomfit.data.section import Data, Reading
from tomfit.data.table import Table
from tomfit.errors import TomfitError, listed


def from_frame(frame: pd.DataFrame, reading: Reading) -> Table:
    """Wrap a notebook's table, which uses tomfit's column names."""
    if not isinstance(frame, pd.DataFrame):
        raise TomfitError(f"trials must be a pandas DataFrame, not a {type(frame).__name__}.")
    index, frame = frame.index, with_index_as_columns(frame)
    layout = find_layout(list(frame.columns), reading, "trials", (), is_file=False)
    found = {key: at for key, (at,) in layout.positions[None].items()}
    return Table(
        "trials",
        frame.iloc[:, list(found.values())].set_axis(list(found), axis=1).reset_index(drop=True),
        lambda row: f"trials, row {index[row]}",
        lambda row, key: key.removeprefix(covariate_key("")),
        is_file=False,
    )


def with_index_as_columns(frame: pd.DataFrame) -> pd.DataFrame:
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    return frame.reset_index(levels) if levels else frame


def from_files(sources: Sequence[Source], data: Data) -> Table:
    name = listed((source.name for source in sources), 3)
    tables, rows = [], 0
    for source in sources:
        tables.append(_from_file(source, data))
        limits.check_rows(rows := rows + len(tables[-1]), name)
        if differing := set(tables[-1].frame) ^ set(tables[0].frame):
            raise TomfitError(
                f"{source.name} and {tables[0].name}: only one has the column "
                f"{listed(differing)}.\nAdd it to both, or set it to null in data.columns."
            )
    starts = np.cumsum([0, *map(len, tables)])
    origins = [(table.locate, table.heading) for table in tables]

    def file_of(row: int) -> int:
        return int(np.searchsorted(starts, row, side="right")) - 1

    frame = {
        key: union_categoricals([part.frame[key] for part in tables]) for key in tables[0].frame
    }
    return Table(
        name,
        pd.DataFrame(frame),
        lambda row: origins[file_of(row)][0](row - starts[file_of(row)]),
        lambda row, key: origins[file_of(row)][1](row - starts[file_of(row)], key),
    )


def _from_file(source: Source, data: Data) -> Table:
    def layout_of(header: list[str], place: str) -> Layout:
        return find_layout(header, data, place, source.labels, is_file=True)

    request = Request(
        source.name,
        choose=lambda header, place: layout_of(header, place).used,
        expects=partial(is_expected, reading=data),
        part=data.sheet,
        read_matlab=data.columns.form.read_matlab,
    )
    sheet = read_sheet(Path(source.path), request)
    header, place, count = sheet.header, sheet.locator, len(sheet.lines)
    if not count:
        raise TomfitError(
            f"{source.name}: the table has a header but no rows.\n"
            "Export the trials again, or take the file out of data.path."
        )
    by_round = layout_of(header, source.name).positions
    limits.check_rows(count * len(by_round), source.name)

    def constant(text: object) -> list[pd.Categorical]:
        return [recoded(np.zeros(count, dtype=np.int8), [str(text)])]

    slices = []
    for number, positions in by_round.items():
        parts = {key: constant(label) for key, label in source.labels.items()}
        parts |= {} if number is None else {"round": constant(number)}
        for key, some in positions.items():
            parts[key] = parts.get(key, []) + [sheet.columns[at] for at in some]
        slices.append({key: _joined(some) for key, some in parts.items()})
    frame = pd.DataFrame(
        {key: union_categoricals([part[key] for part in slices]) for key in slices[0]}
    )

    def heading(row: int, key: str) -> str:
        positions = list(by_round.values())[row // count].get(key)
        return ", ".join(header[at] for at in positions) if positions else key

    return Table(source.name, frame, lambda row: place(row % count), heading)


def _joined(parts: list[pd.Categorical]) -> pd.Categorical:
    """Make one label of several, such as site/007. It is empty if any of them is."""
    if len(parts) == 1:
        return parts[0]

    def extend(codes: np.ndarray, part: pd.Categorical) -> np.ndarray:
        return pd.factorize(codes * len(part.categories) + part.codes)[0]

    codes = reduce(extend, parts, np.zeros(len(parts[0]), dtype=np.int64))
    firsts = np.unique(codes, return_index=True)[1]
    # Escaping keeps ("a/b", "c") apart from ("a", "b/c").
    labels = [
        "/".join(text.replace("\\", "\\\\").replace("/", "\\/") for text in texts) * all(texts)
        for texts in zip(*(part[firsts] for part in parts), strict=True)
    ]
    return recoded(codes, labels)
