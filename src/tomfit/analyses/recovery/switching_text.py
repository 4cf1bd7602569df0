"""What is said of simulated players who switch."""

from collections.abc import Iterator

import pandas as pd

from tomfit.analyses.recovery.simulation.courses import STEADY
from tomfit.inference.switching.result import CHANGES_PARAMETERS, CHANGES_STRATEGY
from tomfit.report.phrases import estimate, percent, percent_with_interval

_REALLY = {
    STEADY: "are steady",
    CHANGES_PARAMETERS: "change parameters",
    CHANGES_STRATEGY: "change strategy",
}
_WHO = {
    CHANGES_STRATEGY: "players who change strategy",
    CHANGES_PARAMETERS: "players who change only their parameters",
    STEADY: "steady players (false alarms)",
}


def sentences(rows: pd.DataFrame, where: str) -> Iterator[str]:
    """Sum up one design's rows."""
    totals = rows[rows["generator"] == "all"].set_index("truth")
    found = [
        f"for {estimate(*totals.loc[truth, ['found', 'found_lower', 'found_upper']])} of {who}"
        for truth, who in _WHO.items()
        if truth in totals.index
    ]
    yield f"In {where}, the Bayes factor for switching is over 3 {'; '.join(found)}."
    for _, row in totals.filter([CHANGES_STRATEGY], axis=0).dropna(subset="accuracy").iterrows():
        yield (
            "For those who change strategy, the most probable one is the true one in "
            f"{percent(row['accuracy'])} of rounds, at a stated probability of "
            f"{percent(row['stated_probability'])}. That of the ordinary fit is right in "
            f"{percent(row['ordinary_accuracy'])}."
        )


def found_rows(rows: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            **_named(row),
            "players": f"{row['players']:,}",
            "switching found": percent_with_interval(row, "found"),
            "of strategy": percent(row["found_strategy"]),
            "of parameters": percent(row["found_parameters"]),
            "of either": percent(row["found_either"]),
            "rounds right": percent(row["accuracy"]),
            "stated": percent(row["stated_probability"]),
        }
        for _, row in rows.iterrows()
    )


def ordinary_rows(rows: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            **_named(row),
            "most often taken for": f"{row['taken_for']} ({percent(row['taken_for_share'])})",
            "rounds right": percent(row["ordinary_accuracy"]),
            "given a strategy never used": percent(row["never_used"]),
            "ToM wrongly credited": percent(row["false_credit"]),
        }
        for _, row in rows.iterrows()
    )


def _named(row: pd.Series) -> dict[str, str]:
    return {"generator": row["generator"], "those who": _REALLY[row["truth"]]}
