"""How names and numbers are written, in the terminal and the report."""

import pandas as pd


def population_title(player: str, group: str = "all", condition: str = "all") -> str:
    labels = {"group": group, "condition": condition}
    parts = [f"{kind} {label}" for kind, label in labels.items() if label != "all"]
    return ", ".join([f"{player}s", *parts])


def unit_title(player: str, subject: str) -> str:
    return f"the opponent of {subject}" if player == "opponent" else subject


def percent(value: float) -> str:
    return "" if pd.isna(value) else f"{value:.0%}"


def probability(value: float) -> str:
    return "over 0.99" if value >= 0.995 else "under 0.01" if value < 0.005 else f"{value:.2f}"


def estimate(share: float, lower: float, upper: float) -> str:
    return f"{share:.0%} (90% interval {100 * lower:.0f} to {upper:.0%})"


def percent_with_interval(row: pd.Series, name: str) -> str:
    if pd.isna(row[name]):
        return ""
    lower, upper = 100 * row[f"{name}_lower"], 100 * row[f"{name}_upper"]
    return f"{percent(row[name])} ({lower:.0f}-{upper:.0f})"


def data_rows(overview: pd.DataFrame) -> pd.DataFrame:
    unused = [name for name in ("group", "condition") if (overview[name] == "all").all()]
    shares = overview.select_dtypes(float).map(percent)
    return (
        overview.drop(columns=unused)
        .assign(**shares)
        .rename(columns=lambda name: name.replace("_", " "))
    )
