"""The data files of Stata, SPSS and R. A labelled value is read as its label."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tomfit.data.formats import limits
from tomfit.data.formats.sheet import Request, Sheet, as_text, choose_part, recoded, sheet_of
from tomfit.errors import TomfitError


def read_stata(path: Path, request: Request) -> Sheet:
    from pyreadstat import read_dta

    with _refusing_damage(request, "Stata"):
        frame, _ = read_dta(path, apply_value_formats=True, formats_as_category=False)
    return _sheet(frame, request)


def read_spss(path: Path, request: Request) -> Sheet:
    from pyreadstat import read_sav

    with _refusing_damage(request, "SPSS"):
        frame, _ = read_sav(path, apply_value_formats=True, formats_as_category=False)
    return _sheet(frame, request)


def read_r(content: bytes, request: Request) -> Sheet:
    """Read an .rds file, or a data frame of an .RData file."""
    try:
        import rdata
    except ImportError:
        raise TomfitError(
            f'{request.name}: reading R\'s files needs the extra "r".\n'
            "Install it, with `uv sync --extra r` or `pip install '.[r]'`, or save it as CSV."
        ) from None

    def data_frame(columns: Mapping[str, Any], attributes: Mapping[str, Any]) -> pd.DataFrame:
        plain = {name: _plain(column) for name, column in columns.items()}
        kept = {name: column for name, column in plain.items() if column is not None}
        return rdata.conversion.dataframe_constructor(kept, attributes)

    def factor(codes: np.ndarray, attributes: Mapping[str, Any]) -> pd.Categorical:
        # NA may be a level too.
        return recoded(np.ma.filled(codes, 0), [*map(as_text, [None, *attributes["levels"]])])

    constructors: dict[Any, Any] = {"data.frame": data_frame, "factor": factor, "ordered": factor}
    with _refusing_damage(request, "R", "Save the data frame alone with saveRDS, or as CSV"):
        parsed = rdata.parser.parse_data(
            content, extension=".rda" if content[:2] == b"RD" else ".rds"
        )
        stored = rdata.conversion.convert(
            parsed, {**rdata.conversion.DEFAULT_CLASS_MAP, **constructors}
        )
    variables = stored if isinstance(stored, dict) else {"": stored}
    frames = {str(key): item for key, item in variables.items() if isinstance(item, pd.DataFrame)}
    if not frames:
        raise TomfitError(f"{request.name}: it holds no data frame.\nSave the trials as one.")
    return _sheet(frames[choose_part([*frames], request, "data frames")], request)


def _plain(column: Any) -> Any:
    """Return a column of R's as a vector. `scale` makes a matrix of one column; wider ones go."""
    if getattr(column, "ndim", 1) == 1:
        return column
    return np.asarray(column).ravel() if column.shape[1:] == (1,) else None


def _sheet(frame: pd.DataFrame, request: Request) -> Sheet:
    limits.check_rows(len(frame), request.name)
    return sheet_of(frame, request, np.arange(len(frame)) + 1)


@contextmanager
def _refusing_damage(
    request: Request, program: str, remedy: str = "Save it again, or as CSV"
) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # About classes such as tibble, which do not matter.
            yield
    except Exception as error:  # These libraries raise whatever their parsers stumble into.
        raise TomfitError(
            f"{request.name}: this {program} file cannot be read "
            f"({str(error) or 'it holds more than data'}).\n{remedy}."
        ) from None
