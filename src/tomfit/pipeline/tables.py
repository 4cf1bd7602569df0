"""How tables are written and read."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from tomfit.pipeline.folder import FORMAT_VERSION, replacing
from tomfit.pipeline.schemas import SCHEMAS


def _conformed(table: pd.DataFrame, name: str) -> pa.Table:
    schema = SCHEMAS["tiger_trials" if name == "trials" and "growl" in table else name]
    columns = [pa.array(table[field.name]).cast(field.type) for field in schema if len(table)]
    return pa.table(columns, schema=schema) if columns else schema.empty_table()


def tidy(name: str, rows: pd.DataFrame | Iterable[Mapping[str, object]]) -> pd.DataFrame:
    """Give rows the columns and types of a table, even if there are none."""
    table = rows if isinstance(rows, pd.DataFrame) else pd.DataFrame(list(rows))
    return _conformed(table, name).to_pandas()


def write_table(table: pd.DataFrame, name: str, path: Path) -> None:
    write_arrow(_conformed(table, name), path, {"table": name})


def read_table(path: Path) -> pd.DataFrame:
    return pq.read_table(path).to_pandas()


def copy_with_provenance(source: Path, target: Path, provenance: Mapping[str, object]) -> None:
    table = pq.read_table(source)
    write_arrow(table, target, json.loads(table.schema.metadata[b"tomfit"]) | dict(provenance))


def write_arrow(table: pa.Table, path: Path, metadata: Mapping[str, object]) -> None:
    stamp = json.dumps({"format_version": FORMAT_VERSION, **metadata})
    with replacing(path) as partial:
        pq.write_table(table.replace_schema_metadata({"tomfit": stamp}), partial)
