"""The data files of Stata, SPSS and R. A labelled value is read as its label."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd

from tomfit.data.formats import limits
from tomfit.data.formats.sheet import Request, Sheet, choose_part, sheet_of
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
    with _refusing_damage(request, "R"):
        extension = ".rda" if content.startswith(b"RD") else ".rds"
        stored = rdata.conversion.convert(rdata.parser.parse_data(content, extension=extension))
    variables = stored if isinstance(stored, dict) else {"": stored}
    frames = {str(key): item for key, item in variables.items() if isinstance(item, pd.DataFrame)}
    if not frames:
        raise TomfitError(f"{request.name}: it holds no data frame.\nSave the trials as one.")
    return _sheet(frames[choose_part([*frames], request, "data frames")], request)


def _sheet(frame: pd.DataFrame, request: Request) -> Sheet:
    limits.check_rows(len(frame), request.name)
    return sheet_of(frame, request, np.arange(len(frame)) + 1)


@contextmanager
def _refusing_damage(request: Request, program: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # About classes such as tibble, which do not matter.
            yield
    except Exception as error:  # These libraries raise whatever their parsers stumble into.
        raise TomfitError(
            f"{request.name}: this {program} file cannot be read ({error}).\n"
            "Save it again, or as CSV."
        ) from None
