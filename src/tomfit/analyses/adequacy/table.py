"""The table `adequacy`."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from tomfit.analyses.adequacy.descriptions import description
from tomfit.analyses.adequacy.schemas import SCHEMAS
from tomfit.analyses.adequacy.verdicts import MOST_OUTSIDE, judge
from tomfit.analyses.group import GroupSettings, evidence_matrix, split
from tomfit.data.units import POPULATION, Units
from tomfit.tables import tidy


def adequacy_table(
    evidence: pd.DataFrame,
    parameters: pd.DataFrame,
    sides: Mapping[str, Units],
    settings: GroupSettings,
) -> pd.DataFrame:
    """Judge each population. The fits include the challengers'; each side's units are a sample."""
    rows = []
    for labels, fits in split(evidence, POPULATION):
        judgement, words = judge(evidence_matrix(fits), settings), None
        best, row = judgement.best_challenger, judgement.row
        # With hardly any followers, the words would describe noise.
        if best and row["followers"] > MOST_OUTSIDE * row["subjects"]:
            words = description(
                settings.named(best),
                fits[fits["strategy"] == best],
                parameters.merge(pd.DataFrame([labels | {"strategy": best}])),
                judgement.followers,
                _members(sides[labels["player"]], labels),
            )
        errors = fits.loc[~fits["strategy"].isin(settings.names), "error"]
        further = {"best_challenger": best, "description": words, "largest_error": errors.max()}
        rows.append(labels | row | further)
    return tidy(SCHEMAS["adequacy"], rows)


def _members(units: Units, population: Mapping[str, str]) -> Units:
    """Return those of a population's units who have a move."""
    is_member = (units.names[POPULATION] == pd.Series(population)[POPULATION]).all(axis=1)
    chosen = np.flatnonzero(is_member & (units.histories.scored_by_unit > 0))
    return Units(units.names.iloc[chosen], units.histories.chosen(chosen))
