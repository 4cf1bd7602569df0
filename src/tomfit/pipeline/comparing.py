"""From a table of evidence to the tables of group inference."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tomfit.data.cells import in_natural_order
from tomfit.errors import TomfitError
from tomfit.inference.group.variational import variational_fit

POPULATION = ["player", "group", "condition"]


@dataclass(frozen=True)
class ModelSelection:
    """The result of random-effects Bayesian model selection."""

    table: pd.DataFrame
    omnibus_risk: float
    assignments: pd.DataFrame
    converged: bool


def select_models(matrix: pd.DataFrame, prior: float) -> ModelSelection:
    """Compare the columns of subjects x models."""
    values = matrix.to_numpy(dtype=float)
    unusable = np.isnan(values) | np.isposinf(values) | np.isneginf(values).all(axis=1)[:, None]
    for row, column in np.argwhere(unusable)[:1]:
        raise TomfitError(
            f'Subject "{matrix.index[row]}" has the log-evidence {values[row, column]} under '
            f'"{matrix.columns[column]}".\nGive her a number for each model, at least one finite.'
        )
    fit = variational_fit(values, np.full(values.shape[1], prior))
    columns = ["frequency", "lower", "upper", "exceedance", "protected_exceedance"]
    return ModelSelection(
        pd.DataFrame({name: getattr(fit, name) for name in columns}, index=matrix.columns),
        fit.omnibus_risk,
        pd.DataFrame(fit.assignments, matrix.index, matrix.columns),
        fit.converged,
    )


def evidence_matrix(evidence: pd.DataFrame) -> pd.DataFrame:
    matrix = evidence.pivot(index="subject", columns="strategy", values="log_evidence")
    return matrix.loc[evidence["subject"].unique(), evidence["strategy"].unique()]


def group_tables(evidence: pd.DataFrame, prior: float) -> dict[str, pd.DataFrame]:
    """Compare the strategies in each population: one player, one group, one condition."""
    frequencies, assignments = [], []
    populations = dict(list(evidence[evidence["rounds"] > 0].groupby(POPULATION)))
    for key in sorted(in_natural_order(populations), key=lambda key: key[0] != "subject"):
        names = dict(zip(POPULATION, key, strict=True)) | {"method": "variational"}
        result = select_models(evidence_matrix(populations[key]), prior)
        frequencies.append(
            result.table.reset_index().assign(
                **names,
                omnibus_risk=result.omnibus_risk,
                subjects=len(result.assignments),
                converged=result.converged,
            )
        )
        probability = result.assignments.stack().rename("probability")
        assignments.append(probability.reset_index().assign(**names))
    return {"frequencies": pd.concat(frequencies), "assignments": pd.concat(assignments)}
