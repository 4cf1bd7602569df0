"""What simulation takes from the data: each recorded unit's schedule, and what was fitted to it."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import pandas as pd
from scipy.special import softmax

from tomfit.play.pairings import Schedule

# In a form that JSON holds: "schedules" has one for each unit. With fits, "own" and "other" give
# each strategy's "weights" (its posterior probability) and "parameters" (means), unit by unit.
Recorded = dict[str, Any]


def distinct_schedules(schedules: Iterable[Schedule]) -> list[tuple[Schedule, float]]:
    """Return each schedule that has a round, with its share, in an order of their own."""
    counts = Counter(tuple((role, rounds) for role, rounds in one) for one in schedules if one)
    return [(schedule, counts[schedule] / counts.total()) for schedule in sorted(counts)]


def fitted_side(
    units: pd.MultiIndex, evidence: pd.DataFrame, parameters: pd.DataFrame
) -> dict[str, Any]:
    """Summarise one player's fits for the given (subject, condition) pairs."""
    unit = list(units.names)
    matrix = evidence.pivot(index=unit, columns="strategy", values="log_evidence").loc[units]
    weights = pd.DataFrame(softmax(matrix.clip(lower=-1e300), axis=1), columns=matrix.columns)
    side = {name: {"weights": weights[name].tolist(), "parameters": {}} for name in weights}
    for (strategy, name), rows in parameters.groupby(["strategy", "parameter"]):
        side[strategy]["parameters"][name] = rows.set_index(unit)["mean"].loc[units].tolist()
    return side
