"""Tell the labels of a wide table from its scores, and its subjects from its models."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from tomfit.data.cells import check_single_values
from tomfit.data.formats.sheet import heading_key
from tomfit.data.scores.table import OUR_MODEL, Scores, score_key
from tomfit.errors import TomfitError, listed

_NUMBER = r"(?i)[-+\u2212]?([\d.,' ]+(e[-+]?\d+)?|inf)"
_NUMBERED = re.compile(r"([^\W\d]*?)[-_ .]?\d+")
_SUMMARIES = {"total", "sum", "mean", "average"}


def from_wide(scores: Scores, labels: dict[str, object], models_in: str | None) -> pd.DataFrame:
    """`labels` has the columns of players, groups and conditions, and of subjects or models."""
    side = next((key for key in ("subject", "strategy") if key in labels), None)
    rest = [column for column in scores.frame.columns if column not in labels.values()]
    naming, columns = _sort_columns(scores, labels.get(side or ""), rest)
    others = {key: column for key, column in labels.items() if key != side}
    rows = scores.labels(others if naming is None else others | {"row": naming})
    if naming is None:
        rows["row"] = scores.frame.index
    if summaries := [
        label for label in [*rows["row"], *columns] if str(label).casefold() in _SUMMARIES
    ]:
        raise TomfitError(f'{scores.name}: "{summaries[0]}" is no subject or model.\nRemove it.')
    if models_in is None and side is None and _lean(rows["row"]) > _lean(columns):
        scores.notes.append(
            f"By their names, the rows were taken as models: {listed(rows['row'])}."
        )
        side = "strategy"
    in_rows = models_in == "rows" if models_in else side == "strategy"
    down, across = ("strategy", "subject") if in_rows else ("subject", "strategy")
    long = rows.rename(columns={"row": down}).loc[rows.index.repeat(len(columns))]
    values = scores.numbers(columns).ravel()
    return long.assign(**{across: columns * len(rows)}, log_evidence=values)


def _sort_columns(
    scores: Scores, naming: object | None, columns: list[object]
) -> tuple[object | None, list[object]]:
    """Return the column that names the rows, if any, and the columns of scores."""
    kinds = {column: _kind(scores.frame[column]) for column in columns}
    has_fractions = "fractions" in kinds.values()
    kept = []
    for column, kind in kinds.items():
        check_single_values(scores.frame[column], column, scores.locate)
        is_unnamed, place = score_key(column) == "", f'{scores.name}: the column "{column}"'
        is_count = kind == "counting" or (kind == "whole" and has_fractions)
        is_distinct = (kind == "text" or is_count) and scores.frame[column].is_unique
        if naming is None and (is_distinct or (is_unnamed and column == columns[0])):
            naming = column
            if is_count and not is_unnamed:
                scores.notes.append(f'The column "{column}" was taken to name the rows.')
        elif is_unnamed and kind not in ("empty", "counting"):
            raise TomfitError(f"{scores.name}: a column has no heading.\nName it, or remove it.")
        elif kind == "text":
            scores.notes.append(f'The column "{column}" holds no scores, and was left out.')
        elif is_count and not is_unnamed:
            raise TomfitError(
                f"{place} holds only whole numbers, unlike a score.\n"
                "Remove it; or, if it is a model, give the table in long form."
            )
        elif not is_unnamed:
            kept.append(column)
    if not kept:
        raise TomfitError(f"{scores.name}: no column holds scores.\nGive a column to each model.")
    return naming, kept


def _kind(cells: pd.Series) -> str:
    if pd.api.types.is_numeric_dtype(cells) and not pd.api.types.is_bool_dtype(cells):
        values = cells.to_numpy(dtype=float, na_value=np.nan)
    else:
        texts = cells.astype(str).fillna("")
        if not texts.str.fullmatch(_NUMBER).any():
            return "empty" if texts.str.fullmatch("(?i)|nan?").all() else "text"
        values = pd.to_numeric(texts, errors="coerce").to_numpy(dtype=float, na_value=np.nan)
    if not (np.isfinite(values) & (values == np.round(values))).all():
        return "fractions"
    if len(values) > 2 and values[0] in (0, 1) and (np.diff(values) == 1).all():
        return "counting"
    # A reference model may score 0 throughout, and nothing is counted in negative numbers.
    return "whole" if values.min() >= 0 and values.any() else "other"


def _lean(names: Iterable[object]) -> int:
    """Say how much some names look like those of models, rather than of subjects."""
    keys = [heading_key(name) for name in names]
    if any(map(OUR_MODEL.fullmatch, keys)):
        return 2
    stems = {match[1] if match else None for match in map(_NUMBERED.fullmatch, keys)}
    if len(stems) > 1 or None in stems:
        return 0
    return {"model": 2, "m": 0, "": -1}.get(str(stems.pop()), -2)
