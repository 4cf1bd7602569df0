"""What the evidence says of each player alone: her fit, and the strategies that tie for her."""

import math
from itertools import combinations

import numpy as np
import pandas as pd

from tomfit.analyses.group.populations import evidence_matrix, split
from tomfit.data.units import POPULATION

# A Bayes factor under 3 is conventionally too weak to choose by.
NEAR_TIE = math.log(3)


def absolute_fit_table(evidence: pd.DataFrame) -> pd.DataFrame:
    unit = ["player", "subject", "condition"]
    numbered = evidence.assign(unit=evidence.groupby(unit, sort=False).ngroup())
    ranked = numbered.sort_values(["unit", "log_evidence"], ascending=[True, False], kind="stable")
    best, second = (ranked.groupby("unit").nth(rank).set_index("unit") for rank in (0, 1))
    gain = best["log_evidence"] - best["chance_log_likelihood"]
    margin = best["log_evidence"] - second["log_evidence"]
    rounds = best["rounds"].where(best["rounds"] > 0)
    verdicts = {"no_moves": rounds.isna(), "at_chance": gain < NEAR_TIE, "tied": margin < NEAR_TIE}
    return best.assign(
        runner_up=second["strategy"],
        verdict=np.select(list(verdicts.values()), list(verdicts), "classified"),
        gain_over_chance=gain,
        probability_a_move=np.exp(best["log_evidence"] / rounds),
        chance_a_move=np.exp(best["chance_log_likelihood"] / rounds),
        margin=margin,
    )


def near_tie_table(evidence: pd.DataFrame) -> pd.DataFrame:
    """Count, for each pair of strategies, the players for whom both are in reach of the best."""
    found = []
    for labels, rows in split(evidence, POPULATION):
        matrix = evidence_matrix(rows)
        in_reach = matrix.gt(matrix.max(axis=1) - NEAR_TIE, axis=0)
        for pair in combinations(matrix.columns, 2):
            tied = matrix.loc[in_reach[list(pair)].all(axis=1), list(pair)]
            if len(tied):
                ahead, behind = tied.mean().sort_values(ascending=False, kind="stable").index
                margin = (tied[ahead] - tied[behind]).mean()
                counts = {"subjects": len(tied), "share": len(tied) / len(matrix)}
                found.append(
                    labels | {"strategy": ahead, "rival": behind, "margin": margin} | counts
                )
    return pd.DataFrame(found)
