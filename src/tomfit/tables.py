"""Tables as Parquet, with their format version and provenance."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from tomfit.files import replacing

FORMAT_VERSION = 1

Tables = Mapping[str, pd.DataFrame]


def schema(
    text: str = "", real: str = "", whole: str = "", flag: str = "", texts: str = ""
) -> pa.Schema:
    """Declare a table by the names of its columns of each type, with spaces between them."""
    kinds = [
        (text, pa.string()),
        (texts, pa.list_(pa.string())),
        (real, pa.float64()),
        (whole, pa.int64()),
        (flag, pa.bool_()),
    ]
    return pa.schema([(name, kind) for names, kind in kinds for name in names.split()])


def with_interval(name: str) -> str:
    """Name the columns of a share and its interval."""
    return f"{name} {name}_lower {name}_upper"


def _conformed(table: pd.DataFrame, columns: pa.Schema | None) -> pa.Table:
    if columns is None:
        return pa.Table.from_pandas(table, preserve_index=False)
    if not len(table):
        return columns.empty_table()
    arrays = [pa.array(table[field.name]).cast(field.type) for field in columns]
    return pa.table(arrays, schema=columns)


def tidy(columns: pa.Schema, rows: pd.DataFrame | Iterable[Mapping[str, object]]) -> pd.DataFrame:
    """Give rows the columns and types of a table, even if there are none."""
    table = rows if isinstance(rows, pd.DataFrame) else pd.DataFrame(list(rows))
    return _conformed(table, columns).to_pandas()


def write_table(table: pd.DataFrame, columns: pa.Schema | None, path: Path) -> None:
    """Write these columns or, without a schema, all that the table has."""
    write_arrow(_conformed(table, columns), path, {"table": path.stem})


def read_table(path: Path) -> pd.DataFrame:
    # pq.read_table would import and set up the machinery for data sets of many files.
    with pq.ParquetFile(path) as file:
        return file.read().to_pandas()


def row_count(path: Path) -> int:
    return pq.read_metadata(path).num_rows


def copy_with_provenance(source: Path, target: Path, provenance: Mapping[str, object]) -> None:
    stamp = json.loads(pq.read_schema(source).metadata[b"tomfit"])
    join_tables([source], target, stamp | dict(provenance))


def join_tables(
    sources: Sequence[Path], target: Path, metadata: Mapping[str, object] | None = None
) -> None:
    """Write tables of one schema as one, with only a group of rows in memory at a time."""
    columns = pq.read_schema(sources[0]).with_metadata(_stamp(metadata or {"table": target.stem}))
    with replacing(target) as partial, pq.ParquetWriter(partial, columns) as writer:
        for source in sources:
            with pq.ParquetFile(source) as file:
                for group in range(file.num_row_groups):
                    writer.write_table(file.read_row_group(group))


def write_arrow(table: pa.Table, path: Path, metadata: Mapping[str, object]) -> None:
    with replacing(path) as partial:
        pq.write_table(table.replace_schema_metadata(_stamp(metadata)), partial)


def _stamp(metadata: Mapping[str, object]) -> dict[str, str]:
    return {"tomfit": json.dumps({"format_version": FORMAT_VERSION, **metadata})}
