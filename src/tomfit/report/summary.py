"""The results in a few lines, for the terminal and the top of the report."""

import pandas as pd

POPULATION = ["player", "group", "condition"]


def population_title(player: str, group: str, condition: str) -> str:
    labels = {"group": group, "condition": condition}
    parts = [f"{kind} {label}" for kind, label in labels.items() if label != "all"]
    return ", ".join([f"{player}s", *parts])


def with_interval(value: float, lower: float, upper: float) -> str:
    return f"{value:.2f} ({lower:.2f}-{upper:.2f})"


def leading_strategies(frequencies: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for key, table in frequencies.groupby(POPULATION, sort=False):
        first, *others = table.sort_values("frequency", ascending=False, kind="stable").itertuples()
        rows.append(
            {
                "players": population_title(*key),
                "n": first.subjects,
                "leading": first.strategy,
                "frequency (90%)": with_interval(first.frequency, first.lower, first.upper),
                "protected exceedance": f"{first.protected_exceedance:.2f}",
                "next": "".join(f"{row.strategy} {row.frequency:.2f}" for row in others[:1]),
            }
        )
    return pd.DataFrame(rows)


def recovered_share(confusion: pd.DataFrame) -> str:
    total = confusion["count"].sum()
    right = confusion.loc[confusion["generator"] == confusion["fitted"], "count"].sum()
    return f"the true strategy fitted best for {right / total:.0%} of {total:,} simulated players."
