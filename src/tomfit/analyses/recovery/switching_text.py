"""What is said of simulated players who switch."""

from collections.abc import Iterator, Sequence

import pandas as pd

from tomfit.analyses.recovery.simulation.courses import STEADY
from tomfit.errors import listed
from tomfit.inference.switching.result import CHANGES_PARAMETERS, CHANGES_STRATEGY
from tomfit.report.phrases import (
    estimate,
    percent,
    percent_range,
    percent_with_interval,
    with_interval,
)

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
        f"for {estimate(*with_interval(totals.loc[truth], 'found'), is_fine=True)} of {who}"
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


def in_short(table: pd.DataFrame) -> Iterator[str]:
    """Sum up the rows of all designs."""
    totals = table[table["generator"] == "all"]
    found = [
        f"{percent_range(shares, is_fine=True)} of {who}"
        for truth, who in _WHO.items()
        if len(shares := totals.loc[totals["truth"] == truth, "found"])
    ]
    count = totals["design"].nunique()
    where = "simulation" if count == 1 else f"{count:,} simulated designs"
    yield f"In {where}, a switch is found in {'; '.join(found)}."


def found_rows(rows: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            **_named(row),
            "players": f"{row['players']:,}",
            "switching found": percent_with_interval(row, "found", is_fine=True),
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
            "theory of mind wrongly credited": _percent(row["false_credit"]),
        }
        for _, row in rows.iterrows()
    )


def _percent(share: float) -> str:
    # False alarms are rare, and must not be rounded to none.
    return percent(share, is_fine=True)


def _named(row: pd.Series) -> dict[str, str]:
    return {"simulated as": row["generator"], "those who": _REALLY[row["truth"]]}
