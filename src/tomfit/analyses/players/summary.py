"""Single players' results as short tables."""

import pandas as pd

from tomfit.data.units import POPULATION
from tomfit.errors import listed
from tomfit.report.phrases import population_title
from tomfit.strategies.strategy import Strategy


def verdicts(absolute_fit: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "players": population_title(*key),
            "probability of a move, median": f"{rows['probability_a_move'].median():.2f}",
            "by chance": f"{rows['chance_a_move'].median():.2f}",
            "classified": (rows["verdict"] == "classified").sum(),
            "tied": (rows["verdict"] == "tied").sum(),
            "at chance": (rows["verdict"] == "at_chance").sum(),
        }
        for key, rows in absolute_fit.dropna(subset="chance_a_move").groupby(POPULATION, sort=False)
    )


def unclassified(absolute_fit: pd.DataFrame) -> pd.DataFrame:
    rows = absolute_fit[absolute_fit["verdict"] != "classified"]
    return pd.DataFrame(
        {
            "players": population_title(*key[:3]),
            "why": key[3].replace("_", " "),
            "who": listed(part["subject"], 200),
        }
        for key, part in rows.groupby([*POPULATION, "verdict"], sort=False)
    )


def best_parameters(
    parameters: pd.DataFrame, absolute_fit: pd.DataFrame, strategies: list[Strategy]
) -> pd.DataFrame:
    """Keep each player's quantities under the strategy that fits her best."""
    quantities = [(strategy.name, name) for strategy in strategies for name in strategy.quantities]
    parameters = parameters[
        pd.MultiIndex.from_frame(parameters[["strategy", "parameter"]]).isin(quantities)
    ]
    best = absolute_fit[absolute_fit["verdict"] != "no_moves"]
    return parameters.merge(best[["player", "subject", "condition", "strategy"]])


def parameter_rows(best: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "players": population_title(*key[:3]),
            "strategy": key[3],
            "parameter": key[4],
            "n": len(rows),
            "median": f"{rows['mean'].median():.3g}",
            "range": f"{rows['mean'].min():.3g} to {rows['mean'].max():.3g}",
        }
        for key, rows in best.groupby([*POPULATION, "strategy", "parameter"])
    )
