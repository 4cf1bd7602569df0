"""Contrasts between groups, and between conditions within subjects."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import Any

import pandas as pd

from tomfit.analyses.group.populations import evidence_matrix, split
from tomfit.inference.group.contrasts import MOST_TUPLES, between_conditions, between_groups
from tomfit.inference.group.selector import Selector

# Beyond this many groups or conditions, their pairs are too many to read.
MOST_LEVELS_IN_PAIRS = 8


@dataclass(frozen=True)
class Contrasts:
    """A table for each kind of contrast; it is empty where there is nothing to compare."""

    groups: pd.DataFrame
    conditions: pd.DataFrame


def find_contrasts(evidence: pd.DataFrame, selectors: Sequence[Selector]) -> Contrasts:
    return Contrasts(
        pd.DataFrame([row for selector in selectors for row in _group_rows(evidence, selector)]),
        pd.DataFrame(
            [row for selector in selectors for row in _condition_rows(evidence, selector)]
        ),
    )


def condition_sets(conditions: list[Any], models: int) -> list[list[Any]]:
    """Return all conditions together and each pair, as far as their tuples are few enough."""
    return [
        chosen
        for chosen in _whole_and_pairs(conditions)
        if 1 < models ** len(chosen) <= MOST_TUPLES
    ]


def _whole_and_pairs(levels: list[Any]) -> list[list[Any]]:
    pairs = combinations(levels, 2) if 2 < len(levels) <= MOST_LEVELS_IN_PAIRS else []
    return [levels, *map(list, pairs)] if len(levels) > 1 else []


def _matrices(rows: pd.DataFrame, by: str) -> dict[Any, pd.DataFrame]:
    models = rows["strategy"].unique()
    return {labels[by]: evidence_matrix(part)[models] for labels, part in split(rows, [by])}


def _group_rows(evidence: pd.DataFrame, selector: Selector) -> Iterator[dict[str, Any]]:
    for labels, rows in split(evidence, ["player", "condition"]):
        matrices = _matrices(rows, "group")
        for groups in _whole_and_pairs(list(matrices)):
            chosen = [matrices[group].to_numpy() for group in groups]
            names = {"method": selector.method, "groups": groups, "subjects": sum(map(len, chosen))}
            yield labels | names | asdict(between_groups(chosen, selector))


def _condition_rows(evidence: pd.DataFrame, selector: Selector) -> Iterator[dict[str, Any]]:
    for labels, rows in split(evidence, ["player", "group"]):
        matrices, everyone = _matrices(rows, "condition"), rows["subject"].unique().tolist()
        for conditions in condition_sets(list(matrices), rows["strategy"].nunique()):
            present = set.intersection(
                *(set(matrices[condition].index) for condition in conditions)
            )
            subjects = [subject for subject in everyone if subject in present]
            if not subjects:
                continue
            chosen = [matrices[condition].loc[subjects].to_numpy() for condition in conditions]
            fit = between_conditions(chosen, selector)
            yield labels | {
                "method": selector.method,
                "conditions": conditions,
                "subjects": len(subjects),
                "frequency_same": fit.frequency[0],
                "lower": fit.lower[0],
                "upper": fit.upper[0],
                "exceedance": fit.exceedance[0],
                "protected_exceedance": fit.protected_exceedance[0],
                "error": fit.frequency_error[0],
                "converged": fit.converged,
                "left_out": [subject for subject in everyone if subject not in present],
            }
