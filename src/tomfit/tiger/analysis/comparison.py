"""Compare fits by LOOIC: minus twice the expected log predictive density, so less is better."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from tomfit.arrays import Floats, Integers
from tomfit.tables import tidy
from tomfit.tiger.analysis.schemas import TIGER_SCHEMAS
from tomfit.tiger.hierarchy.settings import PREDICTORS

# A difference under 4 in log density is small, whatever its standard error says.
SMALL_DIFFERENCE = 8.0


def comparison_table(
    diagnostics: pd.DataFrame, pointwise: Sequence[pd.DataFrame], pairs: Integers
) -> pd.DataFrame:
    """Take each fit's diagnostics and its choices' scores, and the number of each choice's pair."""
    if not pointwise:
        return tidy(TIGER_SCHEMAS["tiger_comparison"], [])
    losses = [-2 * scores["elpd"].to_numpy() for scores in pointwise]
    best = min(losses, key=np.sum)
    rows = []
    for fit, scores, loss in zip(diagnostics.to_dict("records"), pointwise, losses, strict=True):
        # Vehtari et al. (2024): fewer draws can be trusted only with a lighter tail.
        limit = min(0.7, 1 - 1 / np.log10(fit["chains"] * fit["draws"]))
        rows.append(
            fit
            | {
                "looic": loss.sum(),
                "looic_error": _error_of_sum(loss),
                "difference": (loss - best).sum(),
                "difference_error": _error_of_sum(loss - best),
                "pair_error": _error_by_pair(loss - best, pairs),
                "p_loo": scores["p_loo"].sum(),
                "max_pareto_k": scores["pareto_k"].max(),
                "pareto_k_limit": limit,
                "high_pareto_k": (scores["pareto_k"] > limit).sum(),
                "choices": len(loss),
            }
        )
    table = pd.DataFrame(rows)
    table["is_preferred"] = table.index == _preferred(table)
    return tidy(TIGER_SCHEMAS["tiger_comparison"], table.sort_values("looic", kind="stable"))


def _error_of_sum(values: Floats) -> float:
    return np.sqrt(len(values) * values.var())


def _error_by_pair(values: Floats, pairs: Integers) -> float:
    """Return the sum's standard error if pairs, not choices, are independent."""
    totals = np.bincount(pairs, values - values.mean())
    count = len(totals)
    return np.sqrt((totals**2).sum() * count / (count - 1)) if count > 1 else np.nan


def is_close_to_best(comparison: pd.DataFrame) -> pd.Series:
    error = np.fmax(comparison["difference_error"], comparison["pair_error"])
    return comparison["difference"] <= np.fmax(2 * error, SMALL_DIFFERENCE)


def _preferred(table: pd.DataFrame) -> int:
    """Of the fits that cannot be told from the best, take a converged one, and the simplest."""
    close = table[is_close_to_best(table)]
    ranked = close.assign(
        failed=~close["converged"], size=[len(PREDICTORS[model]) for model in close["model"]]
    )
    return ranked.sort_values(["failed", "size", "looic"]).index[0]
