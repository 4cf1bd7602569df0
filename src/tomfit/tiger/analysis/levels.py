"""Compare depths of theory of mind, within and between contexts."""

import numpy as np
import pandas as pd
from scipy.special import logsumexp

from tomfit.analyses.group import (
    condition_contrasts,
    evidence_matrix,
    group_contrasts,
    select_families,
    select_models,
    split,
)
from tomfit.data.units import POPULATION
from tomfit.inference.group.selector import Selector
from tomfit.tiger.analysis.schemas import LEVEL_SCHEMAS
from tomfit.tiger.planners import PLANNERS


def level_tables(evidence: pd.DataFrame, selector: Selector) -> dict[str, pd.DataFrame]:
    """Each level is a family. Level 0 holds every strategy that has no model of the partner."""
    depths = {name: level for level, name in enumerate(PLANNERS)}
    evidence = evidence.assign(
        level=evidence["strategy"].map(lambda name: f"level {depths.get(name, 0)}")
    )
    families = evidence.groupby("level")["strategy"].unique().map(list).to_dict()
    if len(families) < 2:
        return dict.fromkeys(LEVEL_SCHEMAS, pd.DataFrame())
    frequencies = []
    for labels, rows in split(evidence, POPULATION):
        found = select_families(evidence_matrix(rows), selector, families)
        frequencies.append(found.as_rows().assign(**labels, method=selector.method))
    of_levels = _evidence_of_levels(evidence, selector)
    compared = group_contrasts(of_levels, [selector]), condition_contrasts(of_levels, [selector])
    table = pd.concat(frequencies).rename(columns={"family": "level"})
    return dict(zip(LEVEL_SCHEMAS, (table, *compared), strict=True))


def _evidence_of_levels(evidence: pd.DataFrame, selector: Selector) -> pd.DataFrame:
    """Mix a level's strategies by their frequencies in the whole study.

    Equal shares would charge level 0 for strategies that no one uses, and shares by context would
    let a change within a level pass for a change of level.
    """
    units = evidence.groupby(["subject", "condition"]).ngroup()
    pooled = select_models(evidence_matrix(evidence.assign(subject=units)), selector, None)
    weights = evidence["strategy"].map(pooled.table["frequency"])
    weights /= weights.groupby([units, evidence["level"]]).transform("sum")
    return (
        evidence.assign(log_evidence=evidence["log_evidence"] + np.log(weights))
        .groupby([*POPULATION, "subject", "rounds", "level"])["log_evidence"]
        .agg(lambda members: logsumexp(members))
        .reset_index()
        .rename(columns={"level": "strategy"})
    )
