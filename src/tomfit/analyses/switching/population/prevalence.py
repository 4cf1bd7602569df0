"""The table `switching_prevalence`: how many of each population switch."""

import numpy as np
import pandas as pd

from tomfit.analyses.group import split
from tomfit.analyses.switching.population.schemas import POPULATION_SCHEMAS
from tomfit.data.units import POPULATION
from tomfit.inference.group.exact import exact_fit
from tomfit.inference.group.islands import Precision
from tomfit.inference.switching.result import (
    CHANGES_EITHER,
    CHANGES_PARAMETERS,
    CHANGES_STRATEGY,
    NO_CHANGE_FOUND,
)
from tomfit.tables import tidy, with_interval

VERDICTS = (CHANGES_STRATEGY, CHANGES_PARAMETERS, CHANGES_EITHER, NO_CHANGE_FOUND)
_STEADY, _PARAMETERS, _STRATEGY = _ACCOUNTS = [
    f"{account}_log_evidence" for account in ("steady", "parameter_change", "strategy_change")
]
# No exceedance or risk is reported.
_PRECISION = Precision(frequency=0.005, exceedance=np.inf, risk=np.inf)


def prevalence_table(players: pd.DataFrame, strategies: int, seed: int) -> pd.DataFrame:
    """Counting the verdicts would miss all whose switch left too little trace.

    `strategies` is the number among which a player may switch.
    """
    rows = []
    for labels, members in split(players, POPULATION):
        counts = {verdict: (members["verdict"] == verdict).sum() for verdict in VERDICTS}
        rows.append(
            labels | {"subjects": len(members)} | counts | _shares(members, strategies, seed)
        )
    return tidy(POPULATION_SCHEMAS["switching_prevalence"], rows)


def _shares(members: pd.DataFrame, strategies: int, seed: int) -> dict[str, object]:
    """A share stays empty where the strategies or the rounds allow no such switch."""
    switching, changing = (
        with_interval(name).split() for name in ("switching", "changing_strategy")
    )
    row: dict[str, object] = {**dict.fromkeys(switching + changing, np.nan), "converged": True}
    evidence = members[_ACCOUNTS].dropna(axis=1, how="all")
    if evidence.shape[1] == 1:
        return row
    # One round says nothing of whether she would switch.
    matrix = np.where(evidence.isna(), evidence[[_STEADY]], evidence)
    # Steadiness gets half of the prior, and the rest is parted as a player's draws are.
    changes = pd.Series({_PARAMETERS: 1, _STRATEGY: strategies - 1})[evidence.columns[1:]]
    prior = np.append(1, changes / changes.sum())
    # One fit gives both shares, so that they cannot cross.
    fit = exact_fit(matrix, prior, True, np.arange(len(prior)), seed, _PRECISION)
    row |= zip(switching, (1 - fit.frequency[0], 1 - fit.upper[0], 1 - fit.lower[0]), strict=True)
    if _STRATEGY in evidence:
        row |= zip(changing, (fit.frequency[-1], fit.lower[-1], fit.upper[-1]), strict=True)
    return row | {"converged": fit.converged}
