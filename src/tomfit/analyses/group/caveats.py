"""What a reader must be told beside group inference."""

from collections.abc import Iterator, Mapping
from itertools import combinations

import numpy as np
import pandas as pd

from tomfit.analyses.group.contrasts import MOST_LEVELS_IN_PAIRS, condition_sets
from tomfit.analyses.group.populations import split
from tomfit.errors import listed
from tomfit.inference.group.contrasts import MOST_TUPLES

STOPPED_EARLY = (
    "Inference reached its limit before it converged{where}. "
    "Exact results then have larger Monte Carlo errors than usual; variational ones are unreliable."
)


def group_caveats(evidence: pd.DataFrame, tables: Mapping[str, pd.DataFrame]) -> list[str]:
    units = evidence.pivot(
        index=["player", "subject", "condition"], columns="strategy", values="log_evidence"
    )
    return [*twin_caveats(units), *contrast_caveats(evidence), *convergence_caveats(tables)]


def convergence_caveats(tables: Mapping[str, pd.DataFrame]) -> list[str]:
    names = [name for name, table in tables.items() if not np.all(table.get("converged", True))]
    where = f" where `converged` is false in {listed(names)}"
    return [STOPPED_EARLY.format(where=where)] if names else []


def twin_caveats(matrix: pd.DataFrame) -> list[str]:
    columns = dict(
        zip(matrix.columns, np.nan_to_num(matrix.to_numpy().T, neginf=-1e300), strict=True)
    )
    return [
        f'"{name}" and "{twin}" have the same evidence for every subject, so they split the vote.'
        for name, twin in combinations(columns, 2)
        if np.abs(columns[name] - columns[twin]).max() < 1e-9
    ]


def contrast_caveats(evidence: pd.DataFrame) -> list[str]:
    return list(dict.fromkeys(_contrast_caveats(evidence)))


def _contrast_caveats(evidence: pd.DataFrame) -> Iterator[str]:
    models = evidence["strategy"].nunique()
    if evidence["group"].nunique() > MOST_LEVELS_IN_PAIRS:
        yield f"Over {MOST_LEVELS_IN_PAIRS} groups are compared only all together, not in pairs."
    for labels, rows in split(evidence, ["player", "group"]):
        conditions = rows["condition"].unique().tolist()
        if len(conditions) < 2 or models < 2:
            continue
        sets = condition_sets(conditions, models)
        if conditions not in sets:
            outcome = "in pairs only" if sets else "not at all; give fewer of either"
            yield (
                f"{models} models in {len(conditions)} conditions make over {MOST_TUPLES:,} "
                f"tuples, so the conditions are compared {outcome}."
            )
        if len(conditions) > MOST_LEVELS_IN_PAIRS:
            yield f"Of over {MOST_LEVELS_IN_PAIRS} conditions, only neighbours have a persistence."
        played = rows.groupby("subject", sort=False, observed=True)["condition"].nunique()
        if played.max() == 1:
            yield "No subject has two conditions. To compare different people, make it a group."
        elif len(lacking := played.index[played < len(conditions)]):
            who = f"each {labels['player']}"
            yield f"Contrasts leave out {who} where she lacks a condition: {listed(lacking)}."
