"""Model selection in one population, and its tables over all of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import pandas as pd

from tomfit.analyses.group.populations import evidence_matrix, split
from tomfit.analyses.group.settings import family_numbers
from tomfit.arrays import Integers
from tomfit.data.units import POPULATION
from tomfit.inference.group.selector import METHODS, Selector
from tomfit.report.colours import Palette, palette_of
from tomfit.report.display import html_of, text_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Families = Mapping[str, Sequence[str]]

_BY_MODEL = [
    *("frequency", "lower", "upper", "exceedance", "protected_exceedance"),
    *("frequency_error", "exceedance_error"),
]


@dataclass(frozen=True, repr=False)
class ModelSelection:
    """The result of `tomfit.bms`: how common each model is in one population.

    Attributes
    ----------
    table : pandas.DataFrame
        A row for each model: its `frequency` with the 90% interval from `lower` to `upper`, the
        `exceedance` and `protected_exceedance`, and Monte Carlo standard errors.
    assignments : pandas.DataFrame
        Subjects x models: the probability that each subject used each model.
    omnibus_risk : float
        The probability that all models are equally frequent.
    risk_error : float
        Its Monte Carlo standard error.
    log_bayes_factor : float
        For unequal frequencies against equal ones.
    converged : bool
        Whether the method finished.
    families : ModelSelection or None
        The same for the families of models, if there are any.
    """

    table: pd.DataFrame
    assignments: pd.DataFrame
    omnibus_risk: float
    risk_error: float
    log_bayes_factor: float
    converged: bool
    families: "ModelSelection | None" = None
    # For names that have a colour of their own in the report, beyond the usual strategies.
    _colours: Palette = field(default_factory=dict, compare=False)

    def figure(self) -> "Figure":
        """Draw each model's frequency as a bar, with its 90% interval as a line.

        The report's figure is that of `tomfit.bms(evidence, prior="learned")`.

        Returns
        -------
        matplotlib.figure.Figure
            A new figure, 85 mm wide, to edit or to save with `savefig`.

        Examples
        --------
        >>> import pandas as pd, tomfit
        >>> scores = pd.DataFrame({"simple": [50, 50, 50, 90], "rich": [90, 90, 90, 50]})
        >>> (axes,) = tomfit.bms(scores, kind="bic").figure().axes
        >>> [round(float(bar.get_width()), 2) for bar in axes.patches]
        [0.67, 0.33]
        """
        from tomfit.analyses.group.figures import frequency_figure

        names = [*map(str, self.table.index)]
        rows = self.table.assign(model=names, subjects=len(self.assignments))
        return frequency_figure(rows, "model", palette_of(names, self._colours)).figure()

    def __repr__(self) -> str:
        return text_of(*self._summary())

    def _repr_html_(self) -> str:
        return html_of(*self._summary())

    def _summary(self) -> tuple[str, pd.DataFrame]:
        subjects, models = self.assignments.shape
        kind = "families" if self.table.index.name == "family" else "models"
        heading = f"{subjects} subjects x {models} {kind}, omnibus risk {self.omnibus_risk:.3f}"
        return heading, self.table[_BY_MODEL[:5]]

    @property
    def all_converged(self) -> bool:
        return self.converged and (self.families is None or self.families.converged)

    def _in_colours(self, colours: Palette) -> "ModelSelection":
        families = self.families and self.families._in_colours(colours)
        return replace(self, families=families, _colours=colours)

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
