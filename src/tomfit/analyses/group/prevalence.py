"""How common each strategy and family is, with a prior count that is learned."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from tomfit.analyses.group.populations import evidence_matrix, partner_columns, split
from tomfit.analyses.group.selection import Families, select_models
from tomfit.data.units import POPULATION
from tomfit.inference.group.selector import Selector


def prevalence_tables(
    evidence: pd.DataFrame, families: Families, pairs: Mapping[str, int], seed: int
) -> dict[str, pd.DataFrame]:
    parts: dict[str, list[pd.DataFrame]] = {"prevalence": [], "family_prevalence": []}
    for labels, rows in split(evidence, POPULATION):
        result = select_models(evidence_matrix(rows), Selector("learned", seed=seed), families)
        for tables, found in zip(parts.values(), (result, result.families), strict=True):
            assert found is not None
            # A subject pulls a frequency by her probability of belonging to it.
            assignments = found.assignments
            partners = partner_columns(np.asarray(assignments), assignments.index, pairs)
            tables.append(found.as_rows().assign(**labels, method="exact", **partners))
    return {name: pd.concat(tables, ignore_index=True) for name, tables in parts.items()}
