"""Parquet, read column by column."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from tomfit.data.formats import limits
from tomfit.data.formats.sheet import Request, Sheet, as_text, categorical, recoded
from tomfit.errors import TomfitError


def read_parquet(path: Path, request: Request) -> Sheet:
    try:
        with pq.ParquetFile(path) as file:
            return _read(file, request)
    except TomfitError:
        raise
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise TomfitError(
            f"{request.name}: the Parquet file is damaged ({error}).\nWrite or copy it again."
        ) from None


def _read(file: pq.ParquetFile, request: Request) -> Sheet:
    about, names = file.metadata, file.schema_arrow.names
    limits.check_rows(about.num_rows, request.name)
    groups = map(about.row_group, range(about.num_row_groups))
    limits.check_bytes(sum(group.total_byte_size for group in groups), request.name)
    # pandas stores an index without a name under this one.
    header = ["" if name == "__index_level_0__" else name.strip() for name in names]
    columns = {
        index: _as_text(file.read([names[index]]).column(0))
        for index in request.choose(header, request.name)
    }
    return Sheet(request.name, header, columns, np.arange(1, about.num_rows + 1), "row")


def _as_text(column: pa.ChunkedArray) -> pd.Categorical:
    if pa.types.is_nested(column.type) or pa.types.is_null(column.type):
        return categorical([as_text(value) for value in column.to_pylist()])
    encoded = column.combine_chunks().dictionary_encode()
    texts = [as_text(value) for value in encoded.dictionary.to_pylist()]
    return recoded(encoded.indices.cast(pa.int64()).fill_null(len(texts)).to_numpy(), [*texts, ""])
