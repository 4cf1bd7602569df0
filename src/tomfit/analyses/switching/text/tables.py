"""Results about switching as short tables."""

import math

import pandas as pd

from tomfit.analyses.switching.population.prevalence import VERDICTS
from tomfit.analyses.switching.text.caveats import flagged, who_is
from tomfit.data.units import POPULATION
from tomfit.inference.switching.result import CHANGES_EITHER
from tomfit.report.phrases import percent_with_interval, population_title

MOST_LISTED = 300


def in_words(verdict: str) -> str:
    return "changes one or the other" if verdict == CHANGES_EITHER else verdict.replace("_", " ")


def bayes_factor(log: float) -> str:
    """
    >>> [bayes_factor(log) for log in (-1, 4, 900)]
    ['0.37', '55', 'over 1,000']
    """
    if log > math.log(1000):
        return "over 1,000"
    return f"{math.exp(log):.0f}" if log > math.log(10) else f"{math.exp(log):.2g}"


def prevalence_rows(prevalence: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "players": population_title(*row[POPULATION]),
            "n": row["subjects"],
            "share who switch": percent_with_interval(row, "switching"),
            "share who change strategy": percent_with_interval(row, "changing_strategy"),
        }
        for _, row in prevalence.iterrows()
    )


def verdict_rows(prevalence: pd.DataFrame) -> pd.DataFrame:
    counts = {in_words(verdict): prevalence[verdict] for verdict in VERDICTS}
    return prevalence_rows(prevalence)[["players"]].assign(**counts)


def change_rows(players: pd.DataFrame) -> pd.DataFrame:
    """List those who switch, the clearest first."""
    rows = flagged(players).sort_values("log_bayes_factor", ascending=False, kind="stable")
    table = pd.DataFrame(
        {
            "who": who_is(row["player"], row["subject"], row["condition"]),
            "group": row["group"],
            "verdict": in_words(row["verdict"]),
            "Bayes factor": bayes_factor(row["log_bayes_factor"]),
            "switches": f"{row['switches']:.1f}",
            **_likeliest_change(row),
        }
        for _, row in rows[:MOST_LISTED].iterrows()
    )
    unused = ["group"] if set(players["group"]) == {"all"} else []
    return table.loc[:, (table != "").any() & ~table.columns.isin(unused)]


def _likeliest_change(row: pd.Series) -> dict[str, str]:
    if pd.isna(row["to_strategy"]):
        return dict.fromkeys(["likeliest change", "when", "such changes"], "")
    block = "" if row["change_block"] == "all" else f"block {row['change_block']}, "
    return {
        "likeliest change": f"{row['from_strategy']} to {row['to_strategy']}",
        "when": f"{block}round {int(row['change_round'])}",
        "such changes": f"{row['such_changes']:.2f}",
    }


def trend_rows(trends: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "players": population_title(*row[POPULATION]),
            "n": row["subjects"],
            "family": row["family"],
            "rounds": f"{row['early_step']} and {row['late_step']}",
            "early": percent_with_interval(row, "early"),
            "late": percent_with_interval(row, "late"),
            "change, in points": (
                f"{points(row['change'])} "
                f"({points(row['change_lower'])} to {points(row['change_upper'])})"
            ),
            "verdict": in_words(row["verdict"]),
        }
        for _, row in trends.iterrows()
    )


def points(change: float) -> str:
    """
    >>> [points(change) for change in (0.25, -0.001, -0.1)]
    ['+25', '0', '-10']
    """
    return f"{round(100 * change):+d}" if round(100 * change) else "0"
