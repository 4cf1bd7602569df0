"""Further columns that describe a subject, such as her age or her diagnosis."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from tomfit.data.cells import EMPTY, BadCell, distinct_texts, translate
from tomfit.data.header import covariate_key
from tomfit.data.numbers import NumberReader
from tomfit.data.table import Table
from tomfit.data.trials import UNIT
from tomfit.errors import listed

# These names mean tomfit's own columns, whatever the table calls those.
OWN_COLUMNS = ("group", "condition")
# What people write for an unknown number.
_CODES = (-9999, -999, -99, -9, -1, 99, 999, 9999)


def read_covariates(
    table: Table, trials: pd.DataFrame, names: Sequence[str]
) -> tuple[pd.DataFrame, list[str]]:
    """Return each covariate by subject and condition, as numbers or as text, and some notes."""
    if not names:
        return pd.DataFrame(), []
    units = trials.groupby(UNIT, sort=False, observed=True).ngroup()
    labels = trials.loc[~units.duplicated(), ["subject", *OWN_COLUMNS]].astype(str)
    covariates = pd.DataFrame(index=pd.MultiIndex.from_frame(labels[UNIT]))
    notes: list[str] = []
    for name in names:
        if name in OWN_COLUMNS:
            covariates[name] = labels[name].to_numpy()
        else:
            covariates[name] = _by_unit(table, covariate_key(name), units, trials["subject"])
            covariates[name] = _carried_over(covariates[name])
            notes += _doubts(covariates[name])
    return covariates, notes


def _by_unit(table: Table, column: str, units: pd.Series, subjects: pd.Series) -> np.ndarray:
    """A value may stand on only some of her rows."""
    cells = _values(table, column).loc[units.index]
    firsts = cells.groupby(units).transform("first")
    for row in cells.index[cells.notna() & (cells != firsts)][:1]:
        earlier = cells[units == units[row]].first_valid_index()
        raise table.error(
            row,
            column,
            f'subject "{subjects[row]}" has {_shown(cells[row])} here, but '
            f"{_shown(firsts[row])} on another row ({table.locate(earlier)}).\n"
            "A covariate has one value for a subject in a condition. Mend the cell or, if it "
            "changes by design, make it the condition.",
        )
    return firsts[~units.duplicated()].to_numpy()


def _values(table: Table, column: str) -> pd.Series:
    """Read numbers if most of the filled cells are, and otherwise text."""
    is_filled = translate(table, column, lambda text: text.casefold() not in EMPTY)
    is_numeric = 2 * translate(table, column, _is_number).sum() > is_filled.sum()
    reader = NumberReader(distinct_texts(table, column))
    values: list[object] = []

    def position(text: str) -> int:
        if is_numeric:
            values.append(_number(text, reader))
        else:
            values.append(None if text.casefold() in EMPTY else text)
        return len(values) - 1

    positions = translate(table, column, position)
    return pd.Series(np.array(values, dtype=float if is_numeric else object)[positions])


def _is_number(text: str) -> bool:
    try:
        # Alone, so that a number whose mark is in doubt still counts as one.
        return not math.isnan(NumberReader([text])(text))
    except BadCell:
        return False


def _number(text: str, reader: NumberReader) -> float:
    try:
        number = reader(text)
    except BadCell as problem:
        raise BadCell(f"{problem} Leave the cell empty if the value is unknown.") from None
    if math.isinf(number):
        raise BadCell(f'"{text}" is not finite.\nLeave the cell empty if the value is unknown.')
    return number


def _carried_over(values: pd.Series) -> pd.Series:
    """If no subject's value changes, one that she has in any condition holds in all."""
    by_subject = values.groupby(level="subject", sort=False)
    return by_subject.transform("first") if by_subject.nunique().max() <= 1 else values


def _doubts(values: pd.Series) -> Iterator[str]:
    counts = values.groupby(level="subject", sort=False).nunique()
    if len(changing := counts.index[counts > 1]):
        yield f'"{values.name}" changes between the conditions of: {listed(changing)}.'
    if values.dtype != float:
        texts = values.dropna().unique()
        if any(map(_is_number, texts)):
            yield f'"{values.name}" mixes numbers and text, so these are levels: {listed(texts)}.'
        return
    usual = values[~values.isin(_CODES)]
    margin = (usual.max() - usual.min()) / 4
    # Below 0 where nothing else is, or well beyond the rest.
    is_apart = ~values.between(usual.min() - margin, usual.max() + margin)
    is_apart |= (values < 0) & (usual.min() >= 0)
    if usual.nunique() > 1 and len(odd := values[values.isin(_CODES) & is_apart]):
        yield (
            f'"{values.name}" is {odd.iloc[0]:g} for subject "{odd.index[0][0]}", apart from the '
            "other values. If that marks an unknown value, leave such cells empty."
        )


def _shown(value: object) -> str:
    return f"{value:.15g}" if isinstance(value, float) else f'"{value}"'
