"""Recovery as short tables."""

import pandas as pd

from tomfit.report.phrases import percent, percent_with_interval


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
            "P(fitted | true)": percent_with_interval(row, "fitted_given_true"),
            "P(true | fitted)": percent_with_interval(row, "true_given_fitted"),
        }
        for _, row in family_confusion.iterrows()
    )


def calibration_rows(calibration: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "stated probability": percent(row["stated"]),
            "right": percent_with_interval(row, "observed"),
            "players": row["players"],
        }
        for _, row in calibration.iterrows()
    )


def rounded(table: pd.DataFrame) -> pd.DataFrame:
    """Show a stored table as it is, to two decimals."""
    shown = table.drop(columns="design").rename(columns=lambda name: name.replace("_", " "))
    numbers = shown.select_dtypes(float).map(lambda value: "" if pd.isna(value) else f"{value:.2f}")
    return shown.assign(**numbers)
