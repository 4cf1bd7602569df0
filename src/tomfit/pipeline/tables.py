"""The schemas of the Parquet tables, and how they are written."""

import json
from collections.abc import Mapping
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from tomfit.pipeline.folder import FORMAT_VERSION, replacing


def _schema(text: str = "", real: str = "", whole: str = "", flag: str = "") -> pa.Schema:
    kinds = [(text, pa.string()), (real, pa.float64()), (whole, pa.int64()), (flag, pa.bool_())]
    return pa.schema([(name, kind) for names, kind in kinds for name in names.split()])


SCHEMAS = {
    "trials": _schema("subject group condition block", whole="round role action opponent_action"),
    "evidence": _schema(
        "player subject group condition strategy",
        "log_evidence error max_log_likelihood bic aic",
        "free_parameters rounds",
    ),
    "parameters": _schema("player subject group condition strategy parameter", "mean lower upper"),
    "frequencies": _schema(
        "player group condition method strategy",
        "frequency lower upper exceedance protected_exceedance omnibus_risk",
        "subjects",
        "converged",
    ),
    "assignments": _schema("player subject group condition strategy", "probability"),
    "recovered": _schema("design generator fitted", whole="simulated_player"),
    "confusion": _schema("design generator fitted", whole="count"),
}


def write_table(table: pd.DataFrame, name: str, path: Path) -> None:
    schema = SCHEMAS[name]
    columns = [pa.array(table[field.name]).cast(field.type) for field in schema]
    _write(pa.table(columns, schema=schema), path, {"table": name})


def read_table(path: Path) -> pd.DataFrame:
    return pq.read_table(path).to_pandas()


def copy_with_provenance(source: Path, target: Path, provenance: Mapping[str, object]) -> None:
    table = pq.read_table(source)
    _write(table, target, json.loads(table.schema.metadata[b"tomfit"]) | dict(provenance))


def _write(table: pa.Table, path: Path, metadata: Mapping[str, object]) -> None:
    stamp = json.dumps({"format_version": FORMAT_VERSION, **metadata})
    with replacing(path) as partial:
        pq.write_table(table.replace_schema_metadata({"tomfit": stamp}), partial)
