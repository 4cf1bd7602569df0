"""Whether the leading strategy and family survive other kinds of evidence, and other priors."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from tomfit.analyses.group.populations import evidence_matrix, split
from tomfit.analyses.group.selection import Families, select_models
from tomfit.data.scores.table import TO_LOG_EVIDENCE
from tomfit.data.units import POPULATION
from tomfit.inference.group.islands import Precision
from tomfit.inference.group.selector import PriorCount, Selector

_COLUMNS = {
    "marginal": "log_evidence",
    "bic": "bic",
    "aic": "aic",
    "max_likelihood": "max_log_likelihood",
}
# Only the leaders are wanted here.
_ROUGH = Precision(frequency=0.006, exceedance=np.inf, risk=np.inf, particles=60)


def sensitivity_table(
    evidence: pd.DataFrame, selector: Selector, families: Families
) -> pd.DataFrame:
    """Return a row for each choice. A population's first is its main analysis."""
    priors: list[PriorCount] = list(dict.fromkeys([selector.prior, 1.0, "1/K"]))
    parts = []
    for labels, rows in split(evidence, POPULATION):
        found: list[dict[str, object]] = []
        for (kind, column), prior in product(_COLUMNS.items(), priors):
            matrix = evidence_matrix(rows, column) * TO_LOG_EVIDENCE[column]
            variant = replace(selector, prior=prior, precision=_ROUGH) if found else selector
            result = select_models(matrix, variant, families)
            assert result.families is not None
            strategies, of_families = result.table, result.families.table
            found.append(
                {
                    "evidence": kind,
                    "prior": prior if prior == "1/K" else f"{prior:g}",
                    "strategy": strategies["frequency"].idxmax(),
                    "strategy_frequency": strategies["frequency"].max(),
                    "family": of_families["frequency"].idxmax(),
                    "family_frequency": of_families["frequency"].max(),
                    "error": max(
                        table["frequency_error"].max() for table in (strategies, of_families)
                    ),
                    "converged": result.all_converged,
                }
            )
        table = pd.DataFrame(found)
        same = {f"same_{of}": table[of] == table[of][0] for of in ("strategy", "family")}
        parts.append(table.assign(**labels, **same))
    return pd.concat(parts, ignore_index=True)
