"""What is said of simulated players who switch."""

import math
from collections.abc import Iterator, Sequence

import pandas as pd

from tomfit.analyses.recovery.simulation.courses import STEADY
from tomfit.errors import listed
from tomfit.inference.switching.result import CHANGES_PARAMETERS, CHANGES_STRATEGY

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


def sentences(rows: pd.DataFrame, where: str, unfitted: Sequence[str]) -> Iterator[str]:
    """Sum up one design's rows. Its switchers use the `unfitted` strategies too."""
    totals = rows[rows["generator"] == "all"].set_index("truth")
    found = [
        "for {}% (90% interval {} to {}%) of {}".format(*_found(totals.loc[truth]), who)
        for truth, who in _WHO.items()
        if truth in totals.index
    ]
    yield f"In {where}, the Bayes factor for switching is over 3 {'; '.join(found)}."
    rounds = "the rounds whose true strategy was fitted" if unfitted else "rounds"
    for _, row in totals.filter([CHANGES_STRATEGY], axis=0).dropna(subset="accuracy").iterrows():
        yield (
            "For those who change strategy, the most probable one is the true one in "
            f"{_percent(row['accuracy'])} of {rounds}, at a stated probability of "
            f"{_percent(row['stated_probability'])}. That of the ordinary fit is right in "
            f"{_percent(row['ordinary_accuracy'])}."
        )
        if unfitted:
            yield f"That leaves out their rounds of {listed(unfitted)}."


def found_rows(rows: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            **_named(row),
            "players": f"{row['players']:,}",
            "switching found": "{}% ({}-{})".format(*_found(row)),
            "of strategy": _percent(row["found_strategy"]),
            "of parameters": _percent(row["found_parameters"]),
            "of either": _percent(row["found_either"]),
            "rounds right": _percent(row["accuracy"]),
            "stated": _percent(row["stated_probability"]),
        }
        for _, row in rows.iterrows()
    )


def ordinary_rows(rows: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            **_named(row),
            "most often taken for": f"{row['taken_for']} ({_percent(row['taken_for_share'])})",
            "rounds right": _percent(row["ordinary_accuracy"]),
            "given a strategy never used": _percent(row["never_used"]),
            "ToM wrongly credited": _percent(row["false_credit"]),
        }
        for _, row in rows.iterrows()
    )


def _found(row: pd.Series) -> list[str]:
    return [_points(row[name]) for name in ("found", "found_lower", "found_upper")]


def _percent(share: float) -> str:
    return "" if pd.isna(share) else f"{_points(share)}%"


def _points(share: float) -> str:
    """False alarms are rare, so small shares get a decimal, and none is rounded to 0 or 100.

    >>> [*map(_points, [0, 0.0003, 0.013, 0.68, 0.997, 1])]
    ['0', '0.03', '1.3', '68', '99.7', '100']
    """
    margin = round(100 * min(share, 1 - share), 6)
    decimals = max(int(share < 0.1), math.ceil(-math.log10(margin))) if margin else 0
    return f"{100 * share:.{decimals}f}"


def _named(row: pd.Series) -> dict[str, str]:
    return {"generator": row["generator"], "those who": _REALLY[row["truth"]]}
