"""What model selection requires of a long table of evidence."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from tomfit.data.trials import ALL
from tomfit.errors import TomfitError, listed


def check_comparable(long: pd.DataFrame, locate: Callable[[int], str] | None = None) -> None:
    """Refuse evidence that model selection cannot use. `locate` is given a row's index."""

    def refuse(faulty: pd.Series, problem: str, remedy: str) -> None:
        if faulty.any():
            at = int(faulty.argmax())
            row, place = long.iloc[at], f"{locate(long.index[at])}: " if locate else ""
            where = "" if row["condition"] == ALL else f' in condition "{row["condition"]}"'
            fault = problem.format(model=row["strategy"], absent=absent(row))
            raise TomfitError(f'{place}subject "{row["subject"]}"{where} {fault}.\n{remedy}.')

    def absent(row: pd.Series) -> str:
        own = long.loc[(long[unit] == row[unit]).all(axis=1), "strategy"]
        return listed(f'"{name}"' for name in long["strategy"].unique() if name not in set(own))

    unit = ["player", "subject", "condition"]
    values = long["log_evidence"]
    by_unit = long.groupby(unit, sort=False, observed=True)["log_evidence"]
    refill = "Fit that model again, or leave out the subject or the model"
    refuse(
        long.duplicated([*unit, "strategy"]),
        'has a second score for "{model}"',
        "Give different people different names, and one person a column named condition",
    )
    refuse(values.isna(), 'has no score (NaN) for "{model}"', refill)
    refuse(values == np.inf, 'has an infinitely good score for "{model}"', "Check its kind")
    refuse(
        by_unit.transform("size") < long["strategy"].nunique(), "has no score for {absent}", refill
    )
    refuse(
        by_unit.transform("max") == -np.inf,
        'is impossible under "{model}" and every other model',
        "Add a model that can explain her, or leave her out",
    )
