"""Read files, or a notebook's table, into a row for each player and round."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial, reduce
from pathlib import Path

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from tomfit.data.cells import check_single_values
from tomfit.data.formats import limits, read_sheets
from tomfit.data.formats.sheet import Request, Sheet, recoded
from tomfit.data.header import Slice, covariate_key, find_slices, is_expected
from tomfit.data.layouts.rounds import BESIDE_ROLE
from tomfit.data.paths import Source
from tomfit.data.section import Data, Reading
from tomfit.data.table import Table
from tomfit.data.trials import ALL
from tomfit.errors import TomfitError, listed


def from_frame(frame: pd.DataFrame, reading: Reading) -> Table:
    """Wrap a notebook's table, which uses tomfit's column names."""
    if not isinstance(frame, pd.DataFrame):
        raise TomfitError(f"trials must be a pandas DataFrame, not a {type(frame).__name__}.")
    index, frame = frame.index, with_index_as_columns(frame)
    (layout,) = find_slices(list(frame.columns), reading, "trials", (), is_file=False)
    found = {key: at for key, (at,) in layout.positions.items()}
    table = Table(
        "trials",
        frame.iloc[:, list(found.values())].set_axis(list(found), axis=1).reset_index(drop=True),
        lambda row: f"trials, row {index[row]}",
        lambda row, key: key.removeprefix(covariate_key("")),
        is_file=False,
    )
    for key, cells in table.frame.items():
        check_single_values(cells, table.heading(0, key), table.locate)
    return table


def with_index_as_columns(frame: pd.DataFrame) -> pd.DataFrame:
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    return frame.reset_index(levels) if levels else frame


def from_files(sources: Sequence[Source], data: Data) -> Table:
    name = listed((source.name for source in sources), 3)
    tables: list[Table] = []
    by_stem: dict[Path, list[Table]] = {}
    copies, rows = [], 0
    for source in sources:
        own = _from_file(source, data)
        # Programs save a session in two formats, under one name.
        earlier = by_stem.setdefault(Path(source.path).with_suffix(""), own)
        if earlier is not own and _are_equal(earlier, own):
            copies.append(source.name)
            continue
        tables += own
        limits.check_rows(rows := rows + sum(map(len, own)), name)
    table = _stacked(tables, name)
    if not copies:
        return table
    return table.with_note(
        f"These files repeat the trials of another of their name, which were read once: "
        f"{listed(copies, 3)}."
    )


def _are_equal(some: list[Table], others: list[Table]) -> bool:
    return len(some) == len(others) and all(
        one.frame.astype(str).equals(other.frame.astype(str))
        for one, other in zip(some, others, strict=True)
    )


def _stacked(tables: list[Table], name: str) -> Table:
    for table in tables:
        if differing := set(table.frame) ^ set(tables[0].frame):
            raise TomfitError(
                f"{table.name} and {tables[0].name}: only one has the column "
                f"{listed(differing)}.\nAdd it to both, or set it to null in data.columns."
            )
    starts = np.cumsum([0, *map(len, tables)])
    origins = [(table.locate, table.heading) for table in tables]

    def file_of(row: int) -> int:
        return int(np.searchsorted(starts, row, side="right")) - 1

    frame = _end_to_end([table.frame for table in tables])
    files = np.arange(len(tables), dtype=np.min_scalar_type(len(tables)))
    frame["file"] = files.repeat(np.diff(starts))
    return Table(
        name,
        frame,
        lambda row: origins[file_of(row)][0](row - starts[file_of(row)]),
        lambda row, key: origins[file_of(row)][1](row - starts[file_of(row)], key),
        notes=tuple(note for table in tables for note in table.notes),
    )


def _end_to_end(frames: list[pd.DataFrame]) -> pd.DataFrame:
    if len(frames) == 1:
        return frames[0]
    return pd.DataFrame(
        {key: union_categoricals([frame[key] for frame in frames]) for key in frames[0]}
    )


def _from_file(source: Source, data: Data) -> list[Table]:
    def slices_of(header: list[str], place: str) -> list[Slice]:
        return find_slices(header, data, place, source.labels, is_file=True)

    def used(header: list[str], place: str) -> set[int]:
        found = slices_of(header, place)
        return {at for part in found for some in part.positions.values() for at in some}

    columns = data.columns
    # Whoever names columns reads the file as it stands.
    task_files = columns.form.task_files
    if task_files and any(map(columns.is_named, ("subject", "round", "action"))):
        task_files = replace(task_files, recognises=lambda header: False)
    expects = cache(partial(is_expected, reading=data))
    request = Request(source.name, used, expects, data.sheet, task_files)
    return [
        _from_sheet(sheet, slices_of(sheet.header, source.name), source, data)
        for sheet in read_sheets(Path(source.path), request)
    ]


def _from_sheet(sheet: Sheet, slices: list[Slice], source: Source, data: Data) -> Table:
    header, place, count = sheet.header, sheet.locator, len(sheet.lines)
    if not count:
        raise TomfitError(
            f"{source.name}: the table has a header but no rows.\n"
            "Export the trials again, or take the file out of data.path."
        )
    limits.check_rows(count * len(slices), source.name)

    def constant(text: str) -> pd.Categorical:
        return recoded(np.zeros(count, dtype=np.int8), [text])

    def columns_of(part: Slice) -> pd.DataFrame:
        columns: dict[str, list[pd.Categorical]] = {}
        for key, label in [*source.labels.items(), *part.labels.items()]:
            columns.setdefault(key, []).append(constant(label))
        for key, positions in part.positions.items():
            columns.setdefault(key, []).extend(sheet.columns[at] for at in positions)

        def without_role(key: str) -> list[pd.Categorical]:
            others = [some for some in columns[key] if some is not columns["role"][0]]
            return others or [constant(ALL)]

        if data.columns.has_block_for_each_role and "role" in columns:
            # What partners share of their blocks.
            columns["supergame"] = without_role("block")
        if data.columns.has_condition_for_each_role and {"role", "condition"} <= set(columns):
            columns[BESIDE_ROLE] = without_role("condition")
        return pd.DataFrame({key: _joined(some) for key, some in columns.items()})

    def heading(row: int, key: str) -> str:
        positions = slices[row // count].positions
        if key not in positions and key in ("action", "opponent_action"):
            # Each role has a column of moves.
            found = [some[0] for name, some in positions.items() if name.startswith("action")]
        else:
            found = positions.get(key, [])
        return ", ".join(header[at] for at in found) or key

    frame = _end_to_end([*map(columns_of, slices)])
    return Table(source.name, frame, lambda row: place(row % count), heading, notes=sheet.notes)


def _joined(parts: list[pd.Categorical]) -> pd.Categorical:
    """Make one label of several, such as site/007. It is empty if any of them is."""
    if len(parts) == 1:
        return parts[0]

    def extend(codes: np.ndarray, part: pd.Categorical) -> np.ndarray:
        return pd.factorize(codes * len(part.categories) + part.codes)[0]

    codes = reduce(extend, parts, np.zeros(len(parts[0]), dtype=np.int64))
    firsts = np.unique(codes, return_index=True)[1]
    labels = [
        "/".join(map(_escaped, texts)) if all(texts) else ""
        for texts in zip(*(part[firsts] for part in parts), strict=True)
    ]
    return recoded(codes, labels)


def _escaped(text: str) -> str:
    """Keep ("a/b", "c") apart from ("a", "b/c")."""
    return text.replace("\\", "\\\\").replace("/", "\\/")
