"""Model selection in one population, and its tables over all of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from tomfit.analyses.group.populations import evidence_matrix, split
from tomfit.analyses.group.settings import family_numbers
from tomfit.arrays import Integers
from tomfit.data.units import POPULATION
from tomfit.inference.group.selector import METHODS, Selector

Families = Mapping[str, Sequence[str]]

_BY_MODEL = [
    *("frequency", "lower", "upper", "exceedance", "protected_exceedance"),
    *("frequency_error", "exceedance_error"),
]


@dataclass(frozen=True, repr=False)
class ModelSelection:
    """The result of random-effects Bayesian model selection.

    `table` has a row for each model and `assignments` is subjects x models. `families` is the same
    kind of result for the families. Errors are Monte Carlo standard errors.
    """

    table: pd.DataFrame
    assignments: pd.DataFrame
    omnibus_risk: float
    risk_error: float
    log_bayes_factor: float
    converged: bool
    families: "ModelSelection | None" = None

    def __repr__(self) -> str:
        subjects, models = self.assignments.shape
        heading = f"{subjects} subjects x {models} models, omnibus risk {self.omnibus_risk:.3f}"
        return f"{heading}\n{self.table[_BY_MODEL[:5]].round(3).to_string()}"

    @property
    def all_converged(self) -> bool:
        return self.converged and (self.families is None or self.families.converged)

    def as_rows(self) -> pd.DataFrame:
        return self.table.reset_index().assign(
            omnibus_risk=self.omnibus_risk,
            log_bayes_factor=self.log_bayes_factor,
            risk_error=self.risk_error,
            subjects=len(self.assignments),
            converged=self.converged,
        )


def select_models(
    matrix: pd.DataFrame, selector: Selector, families: Families | None
) -> ModelSelection:
    """Compare the columns of subjects x models, and then their families in a fit of their own."""
    by_family = select_families(matrix, selector, families) if families else None
    return replace(_select(matrix, selector, matrix.columns, None), families=by_family)


def select_families(matrix: pd.DataFrame, selector: Selector, families: Families) -> ModelSelection:
    numbers = family_numbers(families, matrix.columns)
    return _select(matrix, selector, pd.Index(families, name="family"), numbers)


def _select(
    matrix: pd.DataFrame, selector: Selector, labels: pd.Index, numbers: Integers | None
) -> ModelSelection:
    fit = selector(matrix.to_numpy(dtype=float), numbers)
    return ModelSelection(
        pd.DataFrame({name: getattr(fit, name) for name in _BY_MODEL}, index=labels),
        pd.DataFrame(fit.assignments, matrix.index, labels),
        fit.omnibus_risk,
        fit.risk_error,
        fit.log_bayes_factor,
        fit.converged,
    )


def selection_tables(
    evidence: pd.DataFrame, selector: Selector, families: Families
) -> dict[str, pd.DataFrame]:
    parts: dict[str, list[pd.DataFrame]] = {"frequencies": [], "families": [], "assignments": []}
    for labels, rows in split(evidence, POPULATION):
        probabilities = {}
        for method in METHODS:
            result = select_models(
                evidence_matrix(rows), replace(selector, method=method), families
            )
            assert result.families is not None
            parts["frequencies"].append(result.as_rows().assign(**labels, method=method))
            parts["families"].append(result.families.as_rows().assign(**labels, method=method))
            column = "probability" if method == "exact" else f"{method}_probability"
            probabilities[column] = result.assignments.stack()
        parts["assignments"].append(pd.DataFrame(probabilities).reset_index().assign(**labels))
    return {name: pd.concat(tables, ignore_index=True) for name, tables in parts.items()}
