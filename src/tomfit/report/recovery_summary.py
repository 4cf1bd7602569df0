"""Recovery and the planner's results, as short tables and sentences."""

import pandas as pd

_QUESTIONS = {
    "leader": "Which strategy leads",
    "theory_of_mind": "Whether theory of mind is present",
    "groups": "Whether two groups differ",
}


def percent(value: float) -> str:
    return "" if pd.isna(value) else f"{value:.0%}"


def _with_interval(row: pd.Series, name: str) -> str:
    limits = f" ({100 * row[f'{name}_lower']:.0f}-{100 * row[f'{name}_upper']:.0f})"
    return percent(row[name]) and percent(row[name]) + limits


def design_rows(designs: pd.DataFrame, false_credit: pd.DataFrame) -> pd.DataFrame:
    credited = false_credit.query("generator == 'all'").groupby("design")["share"].last()
    return pd.DataFrame(
        {
            "simulated design": row["design"],
            "players": f"{row['players']:,}",
            "strategy right": percent(row["accuracy"]),
            "family right": percent(row["family_accuracy"]),
            "ToM wrongly credited": percent(credited.get(row["design"])),
        }
        for _, row in designs.iterrows()
    )


def family_rows(family_confusion: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "true family": row["generator"],
            "fitted family": row["fitted"],
            "players": row["count"],
            "P(fitted | true)": _with_interval(row, "fitted_given_true"),
            "P(true | fitted)": _with_interval(row, "true_given_fitted"),
        }
        for _, row in family_confusion.iterrows()
    )


def calibration_rows(calibration: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "stated probability": percent(row["stated"]),
            "right": _with_interval(row, "observed"),
            "players": row["players"],
        }
        for _, row in calibration.iterrows()
    )


def rounded(table: pd.DataFrame) -> pd.DataFrame:
    """Show a stored table as it is, to two decimals."""
    shown = table.drop(columns="design").rename(columns=lambda name: name.replace("_", " "))
    numbers = shown.select_dtypes(float).map(lambda value: "" if pd.isna(value) else f"{value:.2f}")
    return shown.assign(**numbers)


def opponent_ranking(designs: pd.DataFrame, power: pd.DataFrame) -> pd.DataFrame:
    """Rank the planner's opponents by the share of players whose strategy is recovered."""
    planned = designs[["design", "accuracy"]].merge(power.drop_duplicates("design"))
    table = planned.pivot_table("accuracy", "opponent", "rounds")
    table = table.loc[table.mean(axis=1).sort_values(ascending=False, kind="stable").index]
    named = table.rename(columns=lambda rounds: f"strategy right at {rounds:.0f} rounds")
    return named.map(percent).reset_index()


def advice(power: pd.DataFrame) -> list[str]:
    sentences = []
    for (question, assuming), rows in power.groupby(["question", "assuming"], sort=False):
        premise = f", with {assuming}" * (power["assuming"].nunique() > 1)
        found = rows["is_smallest"].any()
        row = rows.loc[rows["is_smallest" if found else "power"].idxmax()]
        lead = (
            "the smallest design that reaches the target is"
            if found
            else "no design reaches the target. The strongest is"
        )
        sentences.append(
            f"{_QUESTIONS[question]}{premise}: {lead} {row['subjects']} subjects"
            f"{' a group' * (question == 'groups')}, "
            f"{row['design'].removeprefix('plan, ')}, with power {_with_interval(row, 'power')} "
            f"and false alarms {_with_interval(row, 'false_alarm')}."
        )
    return sentences
