"""Recovery as short tables."""

import pandas as pd

from tomfit.report.phrases import percent, percent_with_interval
from tomfit.tables import Tables


def design_rows(designs: pd.DataFrame, tables: Tables) -> pd.DataFrame:
    credited, challengers = (
        tables[name].query("generator == 'all'").groupby("design").last().reindex(designs["design"])
        for name in ("false_credit", "challenger_credit")
    )
    designs = designs.set_index("design")
    shown = {
        "players": designs["players"].map("{:,}".format),
        "right at fitted parameters": designs["fitted_accuracy"].map(percent),
        "strategy right": designs["accuracy"].map(percent),
        "family right": designs["family_accuracy"].map(percent),
        "theory of mind wrongly credited": credited["share"].map(percent),
        "to challengers": challengers["share"].map(percent),
        "with the check": challengers["checked_share"].map(percent),
    }
    table = pd.DataFrame({name: cells for name, cells in shown.items() if (cells != "").any()})
    return table.reset_index(names="simulated design")


def challenger_rows(challenger_credit: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "challenger": row["generator"],
            "players": row["players"],
            "without the check": percent_with_interval(row, "share"),
            "with it": percent_with_interval(row, "checked_share"),
        }
        for _, row in challenger_credit.iterrows()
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
    shown = table.drop(columns="design").rename(columns={"generator": "true strategy"})
    shown = shown.rename(columns=lambda name: name.replace("_", " "))
    numbers = shown.select_dtypes(float).map(lambda value: "" if pd.isna(value) else f"{value:.2f}")
    return shown.assign(**numbers)
