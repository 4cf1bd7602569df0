"""Cut a long table of evidence into populations, in which each subject counts once."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from tomfit.arrays import Floats
from tomfit.data.cells import in_natural_order
from tomfit.inference.partners import widening


def split(evidence: pd.DataFrame, by: list[str]) -> Iterator[tuple[dict[str, Any], pd.DataFrame]]:
    """Yield each part with its labels, subjects first. Players without a move are left out."""
    if "rounds" in evidence:
        evidence = evidence[evidence["rounds"] > 0]
    parts = dict(list(evidence.groupby(by, sort=False, observed=True)))
    for key in sorted(in_natural_order(parts), key=lambda key: key[0] == "opponent"):
        yield dict(zip(by, key, strict=True)), parts[key]


def evidence_matrix(evidence: pd.DataFrame, column: str = "log_evidence") -> pd.DataFrame:
    """Return subjects x models."""
    (rows, subjects), (columns, models) = map(pd.factorize, (evidence.subject, evidence.strategy))
    values = np.full((len(subjects), len(models)), np.nan)
    values[rows, columns] = evidence[column]
    return pd.DataFrame(values, subjects.rename("subject"), models.rename("strategy"))


def partner_columns(
    influences: Floats, subjects: Iterable[object], pairs: Mapping[str, int]
) -> dict[str, Any]:
    """Count the subjects' pairs, and give each quantity's widening. Both are empty if unknown."""
    if not pairs:
        return {"pairs": None, "widening": np.full(influences.shape[1], np.nan)}
    numbers = np.array([pairs[str(subject)] for subject in subjects])
    return {"pairs": len(set(numbers)), "widening": widening(influences, numbers)}
