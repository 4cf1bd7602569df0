"""Gather the Tiger Task's tables. This works without the optional sampler."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from tomfit.errors import TomfitError
from tomfit.tables import read_table, tidy
from tomfit.tiger.analysis.comparison import comparison_table
from tomfit.tiger.analysis.model_free import PAIR, model_free_tables
from tomfit.tiger.analysis.schemas import TIGER_SCHEMAS
from tomfit.tiger.hierarchy.design import scored
from tomfit.tiger.hierarchy.fit_folder import POINTWISE
from tomfit.tiger.hierarchy.schemas import FIT_SCHEMAS


def tiger_tables(steps: pd.DataFrame, folders: Sequence[Path] = ()) -> dict[str, pd.DataFrame]:
    """Return every table of TIGER_SCHEMAS. Without fits, those of fits are empty."""
    tables = model_free_tables(steps)
    for name in FIT_SCHEMAS:
        parts = [read_table(folder / f"{name}.parquet") for folder in folders]
        tables[name] = tidy(
            TIGER_SCHEMAS[name], pd.concat(parts, ignore_index=True) if parts else []
        )

    pairs = scored(steps).groupby(PAIR, observed=True).ngroup().to_numpy()
    pointwise = [read_table(folder / POINTWISE) for folder in folders]
    for folder, scores in zip(folders, pointwise, strict=True):
        if len(scores) != len(pairs):
            raise TomfitError(
                f"{folder} holds a fit to {len(scores)} choices, but the steps have {len(pairs)}."
            )
    comparison = comparison_table(tables["tiger_diagnostics"], pointwise, pairs)
    return tables | {"tiger_comparison": comparison}
