"""Read a table of model scores from a file or a notebook."""

from pathlib import Path

import numpy as np
import pandas as pd

from tomfit.data.formats import read_sheet
from tomfit.data.formats.matlab import load_variables
from tomfit.data.formats.sheet import Request, choose_part
from tomfit.data.scores.long_form import long_evidence
from tomfit.data.scores.table import Scores, score_key
from tomfit.data.sources import with_index_as_columns
from tomfit.errors import TomfitError


def load_evidence(
    source: object, kind: str | None, models_in: str | None, sheet: str | None = None
) -> tuple[pd.DataFrame, list[str]]:
    """Return the long table of log-evidence, and notes on what had to be assumed."""
    if not isinstance(source, str | Path):
        scores = _from_memory(source)
    elif not (path := Path(source)).is_file():
        raise TomfitError(f"{path}: there is no such file.\nGive the path of a table of scores.")
    elif path.suffix.lower() == ".mat":
        scores, models_in = _from_matlab(path, Request(str(path), part=sheet), models_in), "columns"
    else:
        scores = _from_table(path, sheet)
    return long_evidence(scores, kind, models_in), scores.notes


def _from_table(path: Path, sheet: str | None) -> Scores:
    known = {"subject", "strategy"}
    request = Request(str(path), expects=lambda cell: score_key(cell) in known, part=sheet)
    table = read_sheet(path, request)
    frame = pd.DataFrame({at: np.asarray(column) for at, column in table.columns.items()})
    frame = frame.set_axis(table.header, axis=1).set_axis(np.arange(len(frame)) + 1)
    numeric = pd.to_numeric(pd.Series(table.header).str.replace(",", "."), errors="coerce")
    has_scores = (numeric.notna() & ~pd.Series(table.header).str.isdecimal()).mean() > 0.5
    if has_scores or (numeric.notna().all() and (numeric[0] > 1 or numeric.diff().max() != 1)):
        raise TomfitError(
            f"{path}: the first row holds scores, not names.\nAdd a header that names the models."
        )
    return Scores(frame, table.name, table.locator)


def _from_memory(source: object) -> Scores:
    try:
        frame = pd.DataFrame(source)
    except (ValueError, TypeError):
        raise TomfitError("evidence must be a table, or a matrix of subjects x models.") from None
    if frame.index.nlevels == 1 and frame.index.name is not None:
        # A named index labels the rows, whatever its name.
        is_known = score_key(frame.index.name) in ("strategy", "group", "condition")
        frame = frame if is_known else frame.rename_axis("subject")
    frame = with_index_as_columns(frame)
    return Scores(frame, "evidence", lambda row: f"evidence, row {frame.index[row]}", is_file=False)


def _from_matlab(path: Path, request: Request, models_in: str | None) -> Scores:
    """Read the one matrix. Cell arrays named `models` or `subjects` label it."""
    stored = load_variables(path, str(path))
    arrays = {name: value for name, value in stored.items() if isinstance(value, np.ndarray)}

    def labels(key: str) -> list[str]:
        named = [value for name, value in arrays.items() if score_key(name) == key]
        return [str(np.squeeze(cell)).strip() for value in named[:1] for cell in value.ravel()]

    matrices = [
        name
        for name, value in arrays.items()
        if value.dtype.kind in "fiu"
        if value.ndim == 2 and value.size > 1 and score_key(name) != "subject"
    ]
    if not matrices:
        raise TomfitError(
            f"{path}: it holds no plain matrix.\nSave subjects x models as a variable."
        )
    matrix = arrays[choose_part(matrices, request, "matrices")].astype(float)
    models, subjects = labels("strategy"), labels("subject")
    fitting = {
        side: shape
        for side, shape in {"columns": matrix.shape, "rows": matrix.shape[::-1]}.items()
        if len(subjects) in (0, shape[0]) and len(models) in (0, shape[1])
        if models_in in (None, side)
    }
    size = f"{path}: the matrix is {matrix.shape[0]} x {matrix.shape[1]}"
    if not fitting:
        raise TomfitError(f"{size}, which its labels do not fit.\nGive a name to each model.")
    # SPM has subjects in rows and VBA has models there. Only a tall matrix speaks for itself.
    if len(fitting) == 2 and 1 < len(matrix) <= matrix.shape[1]:
        raise TomfitError(
            f"{size}, and no label says which side the models are on.\n"
            "Give --models-in rows (as in VBA) or --models-in columns (as in SPM)."
        )
    side, (people, options) = next(iter(fitting.items()))
    frame = pd.DataFrame(
        matrix if side == "columns" else matrix.T,
        pd.Index(subjects or range(1, people + 1), name="subject"),
        models or [f"model_{number + 1}" for number in range(options)],
    )
    return Scores(frame.reset_index(), str(path), lambda row: str(path))
