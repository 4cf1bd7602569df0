"""The results as short tables and sentences, for the terminal and the report."""

import pandas as pd

from tomfit.analyses.findings import Findings
from tomfit.analyses.group.standings import Standing, standings
from tomfit.data.units import POPULATION
from tomfit.errors import listed
from tomfit.report.phrases import population_title, short_estimate

# Rarer near-ties are in near_ties.parquet only.
LEAST_TIED_SHARE = 0.2


def exact(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["method"] == "exact"]


def _interval(value: float, lower: float, upper: float) -> str:
    return f"{value:.2f} ({lower:.2f}-{upper:.2f})"


def _frequency(row: pd.Series) -> str:
    return _interval(row["frequency"], row["lower"], row["upper"])


def _lead(standing: Standing) -> str:
    if len(standing.ranked) == 1:
        return "no rival"
    return "least bad" if standing.adequacy == "inadequate" else standing.lead


def headline(findings: Findings) -> pd.DataFrame:
    """Give each set's leading strategy, and its share of theory of mind."""
    table = pd.DataFrame(
        {
            "players": population_title(*standing.key),
            "n": standing.count,
            "first": standing.first["strategy"],
            "its share": short_estimate(*standing.first[["frequency", "lower", "upper"]]),
            "its lead": _lead(standing),
            "theory of mind": short_estimate(*standing.of_mind) if standing.of_mind else "",
            "adequacy": standing.adequacy,
        }
        for standing in standings(findings)
    )
    return table.loc[:, (table != "").any()]


def headline_caption(findings: Findings) -> str:
    caption = "The most common strategy, and the share who use theory of mind (90% intervals)."
    if any(verdict.word != "adequate" for verdict in findings.verdicts.values()):
        caption += " Where adequacy is in doubt, the latter allows for mindless habits."
    return caption


def frequency_rows(table: pd.DataFrame, of: str) -> pd.DataFrame:
    return pd.DataFrame(
        {
            of: row[of],
            "frequency (90%)": _frequency(row),
            "exceedance": f"{row['exceedance']:.3f}",
            "protected exceedance": f"{row['protected_exceedance']:.3f}",
        }
        for _, row in table.iterrows()
    )


def both_methods(table: pd.DataFrame, of: str) -> pd.DataFrame:
    by_exact, variational = (frequency_rows(rows, of) for _, rows in table.groupby("method"))
    return by_exact.join(variational.iloc[:, [1, 3]].add_prefix("variational "))


def prevalence_rows(table: pd.DataFrame, of: str) -> pd.DataFrame:
    rows = frequency_rows(table, of).rename(columns={"frequency (90%)": "prevalence (90%)"})
    return _with_widening(rows, table)


def persistence_rows(table: pd.DataFrame) -> pd.DataFrame:
    rows = pd.DataFrame(
        {
            "players": population_title(row.player, row.group),
            "conditions": listed(row.conditions),
            "n": row.subjects,
            "persistence (90%)": _interval(row.persistence, row.lower, row.upper),
        }
        for row in table.itertuples()
    )
    return _with_widening(rows, table)


def _with_widening(rows: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    if table["widening"].isna().all():
        return rows
    factors = ["" if pd.isna(factor) else f"x {factor:.2f}" for factor in table["widening"]]
    return rows.assign(**{"width, allowing for partners": factors})


def risk_sentence(table: pd.DataFrame) -> str:
    row, error = table.iloc[0], table["frequency_error"].max()
    risk = (
        f"Omnibus risk {row['omnibus_risk']:.3f} (log Bayes factor {row['log_bayes_factor']:.2f})."
    )
    if not (error or row["risk_error"]):
        return risk
    return f"{risk} Monte Carlo error: frequencies {error:.4f}, risk {row['risk_error']:.4f}."


def group_contrast_rows(table: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "players": population_title(row.player, condition=row.condition),
            "groups": listed(row.groups),
            "n": row.subjects,
            "P(same frequencies)": f"{row.probability_same:.3f}",
        }
        for row in table.itertuples()
    )


def condition_contrast_rows(table: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "players": population_title(row.player, row.group),
            "conditions": listed(row.conditions),
            "n": row.subjects,
            "share unchanged, as in VBA (90%)": _interval(row.frequency_same, row.lower, row.upper),
            "P(most unchanged), protected": f"{row.protected_exceedance:.3f}",
        }
        for row in table.itertuples()
    )


def survival(sensitivity: pd.DataFrame) -> pd.DataFrame:
    def verdict(table: pd.DataFrame, of: str) -> str:
        changes = table[~table[f"same_{of}"]]
        rivals = f"; else {listed(changes[of].unique())}" if len(changes) else ""
        return f"{table[of].iloc[0]} in {len(table) - len(changes)} of {len(table)}{rivals}"

    return pd.DataFrame(
        {
            "players": population_title(*key),
            "leading strategy": verdict(table, "strategy"),
            "leading family": verdict(table, "family"),
        }
        for key, table in sensitivity.groupby(POPULATION, sort=False)
    )


def sensitivity_rows(sensitivity: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "players": population_title(row.player, row.group, row.condition),
            "evidence": row.evidence,
            "prior count": row.prior,
            "leading strategy": f"{row.strategy} {row.strategy_frequency:.2f}",
            "leading family": f"{row.family} {row.family_frequency:.2f}",
        }
        for row in sensitivity.itertuples()
    )


def near_ties(table: pd.DataFrame) -> pd.DataFrame:
    common = table[table["share"] >= LEAST_TIED_SHARE]
    return pd.DataFrame(
        {
            "players": population_title(*key),
            "strategies": f"{row.strategy} and {row.rival}",
            "tied for": f"{row.subjects} ({row.share:.0%})",
            "mean lead of the first (nats)": f"{row.margin:.2f}",
        }
        for key, rows in common.groupby(POPULATION, sort=False)
        for row in rows.nlargest(3, "subjects").itertuples()
    )
