"""Contrasts between groups, and between conditions within subjects."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from itertools import combinations, pairwise
from typing import Any

import pandas as pd

from tomfit.analyses.group.populations import evidence_matrix, partner_columns, split
from tomfit.analyses.group.schemas import SCHEMAS
from tomfit.inference.group.contrasts import MOST_TUPLES, between_conditions, between_groups
from tomfit.inference.group.persistence import fit_persistence
from tomfit.inference.group.selector import Selector
from tomfit.report.display import html_of, text_of

# Beyond this many groups or conditions, their pairs are too many to read.
MOST_LEVELS_IN_PAIRS = 8


@dataclass(frozen=True, repr=False)
class Contrasts:
    """The result of `tomfit.contrast`. A table is empty where there is nothing to compare.

    Attributes
    ----------
    groups : pandas.DataFrame
        The `probability_same` that groups have the same frequencies of the models.
    conditions : pandas.DataFrame
        VBA's `frequency_same`, which is far too high where subjects are ambiguous.
    persistence : pandas.DataFrame
        The share who keep their model between two conditions beyond chance, with its 90% interval.
    """

    groups: pd.DataFrame
    conditions: pd.DataFrame
    persistence: pd.DataFrame

    def __repr__(self) -> str:
        return text_of(*self._summary())

    def _repr_html_(self) -> str:
        return html_of(*self._summary())

    def _summary(self) -> Iterator[str | pd.DataFrame]:
        if len(self.groups):
            yield ".groups: the probability that the groups have the same frequencies"
            yield self.groups[["player", "condition", "groups", "probability_same"]]
        if len(self.persistence):
            yield ".persistence: the share who keep their model beyond chance, with a 90% interval"
            yield self.persistence[
                ["player", "group", "conditions", "persistence", "lower", "upper"]
            ]
        if len(self.conditions):
            yield ".conditions has VBA's statistic, which is too high where subjects are ambiguous."
        if not (len(self.groups) or len(self.persistence) or len(self.conditions)):
            yield "Contrasts: .groups, .persistence and .conditions are all empty."


def find_contrasts(
    evidence: pd.DataFrame, selectors: Sequence[Selector], pairs: Mapping[str, int]
) -> Contrasts:
    return Contrasts(
        group_contrasts(evidence, selectors),
        condition_contrasts(evidence, selectors),
        _persistence_table(evidence, pairs, selectors[0].seed),
    )


def group_contrasts(evidence: pd.DataFrame, selectors: Sequence[Selector]) -> pd.DataFrame:
    return pd.DataFrame(row for selector in selectors for row in _group_rows(evidence, selector))


def condition_contrasts(evidence: pd.DataFrame, selectors: Sequence[Selector]) -> pd.DataFrame:
    rows = (row for selector in selectors for row in _condition_rows(evidence, selector))
    return pd.DataFrame(rows)


def _persistence_table(evidence: pd.DataFrame, pairs: Mapping[str, int], seed: int) -> pd.DataFrame:
    def twos(levels: list[Any]) -> Iterable[Sequence[Any]]:
        return combinations(levels, 2) if len(levels) <= MOST_LEVELS_IN_PAIRS else pairwise(levels)

    rows = []
    if evidence["strategy"].nunique() > 1:
        for labels, both in _within_subjects(evidence, twos):
            first, second = (matrix.to_numpy() for matrix in both)
            fit = fit_persistence(first, second, seed)
            partners = partner_columns(fit.influences[:, None], both[0].index, pairs)
            found = {
                "persistence": fit.mean,
                "lower": fit.lower,
                "upper": fit.upper,
                "error": fit.error,
                "converged": fit.converged,
                "pairs": partners["pairs"],
                "widening": partners["widening"].item(),
            }
            rows.append(labels | found)
    return pd.DataFrame(rows, columns=SCHEMAS["persistence"].names)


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
    sets = partial(condition_sets, models=evidence["strategy"].nunique())
    for labels, matrices in _within_subjects(evidence, sets):
        fit = between_conditions([matrix.to_numpy() for matrix in matrices], selector)
        yield {
            "player": labels["player"],
            "group": labels["group"],
            "method": selector.method,
            "conditions": labels["conditions"],
            "subjects": labels["subjects"],
            "frequency_same": fit.frequency[0],
            "lower": fit.lower[0],
            "upper": fit.upper[0],
            "exceedance": fit.exceedance[0],
            "protected_exceedance": fit.protected_exceedance[0],
            "error": fit.frequency_error[0],
            "converged": fit.converged,
            "left_out": labels["left_out"],
        }


def _within_subjects(
    evidence: pd.DataFrame, sets_of: Callable[[list[Any]], Iterable[Sequence[Any]]]
) -> Iterator[tuple[dict[str, Any], list[pd.DataFrame]]]:
    """For each set of conditions, yield the evidence of the subjects who have all of them."""
    for labels, rows in split(evidence, ["player", "group"]):
        matrices, everyone = _matrices(rows, "condition"), rows["subject"].unique().tolist()
        for conditions in sets_of(list(matrices)):
            present = set.intersection(*(set(matrices[name].index) for name in conditions))
            if subjects := [subject for subject in everyone if subject in present]:
                left_out = [subject for subject in everyone if subject not in present]
                who = {"conditions": [*conditions], "subjects": len(subjects), "left_out": left_out}
                yield labels | who, [matrices[name].loc[subjects] for name in conditions]
