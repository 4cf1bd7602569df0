"""From covariates to the terms of a regression, and its design."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from tomfit.arrays import Floats
from tomfit.data.cells import in_natural_order
from tomfit.errors import TomfitError, listed, suggestion
from tomfit.inference.effects.design import Design
from tomfit.play.histories import starts_of

MOST_LEVELS = 20
_CURVE_POINTS = 15
# Terms are collinear when the others leave less than this share of one's variance.
_LEAST_OWN_VARIANCE = 1e-3


@dataclass(frozen=True)
class Term:
    name: str
    # By unit.
    values: pd.Series
    # The reference comes first. A number has none.
    levels: list[str]

    @property
    def points(self) -> pd.Series:
        """The values at which its curve is given."""
        if self.levels:
            return pd.Series(self.levels)
        return pd.Series(np.linspace(self.values.min(), self.values.max(), _CURVE_POINTS))

    @property
    def kinds(self) -> np.ndarray:
        """Each unit's level or, for a number, her third of the units."""
        if self.levels or self.values.nunique() <= 3:
            return self.values.to_numpy()
        return np.ceil(3 * self.values.rank(pct=True)).to_numpy()

    def columns(self, values: pd.Series) -> Floats:
        """Return these values as centred columns of the design."""
        if self.levels:
            shares = self.values.value_counts(normalize=True)
            return np.column_stack([(values == level) - shares[level] for level in self.levels[1:]])
        # Two SDs, so that a coefficient's prior means the same as for two equal groups.
        return ((values - self.values.mean()) / (2 * self.values.std(ddof=0))).to_numpy()[:, None]

    @property
    def contrasts(self) -> dict[str | None, Floats]:
        """The weights that turn its curve into each effect, by level.

        A number's effect is the slope of the least-squares line through the curve at the units'
        values, which is what a regression on their true outcomes would estimate.
        """
        alone = np.eye(len(self.points))
        if self.levels:
            return dict(zip(self.levels[1:], alone[1:] - alone[0], strict=True))
        centred = (self.values - self.values.mean()).to_numpy()
        shares = np.array([np.interp(self.values, self.points, point) for point in alone])
        return {None: shares @ centred / (centred @ centred)}


def terms_of(covariates: pd.DataFrame, reference: Mapping[str, str]) -> list[Term]:
    """Check that each effect can be told from the others. The covariates have no gaps."""
    if covariates.empty:
        raise TomfitError(
            f"No subject has a value of {listed(covariates.columns)}"
            f"{' together' if covariates.shape[1] > 1 else ''}.\nFill in the values, or ask for "
            "other terms."
        )
    terms = [_term(name, values, reference.get(name)) for name, values in covariates.items()]
    subjects = len(covariates.index.unique("subject"))
    if subjects <= (coefficients := 1 + sum(len(term.contrasts) for term in terms)):
        raise TomfitError(
            f"{subjects} subjects are too few for the {coefficients} coefficients of "
            f"{listed(covariates.columns)}.\nAsk for fewer terms, or for ones with fewer levels."
        )
    for size in range(2, len(terms) + 1):
        for chosen in filter(_are_collinear, combinations(terms, size)):
            names = listed(f'"{term.name}"' for term in chosen)
            raise TomfitError(
                f"The terms {names} are collinear: one follows from the "
                f"{'other' if size == 2 else 'others'}, so their effects cannot be told apart.\n"
                "Leave one out."
            )
    return terms


def design_of(terms: list[Term]) -> Design:
    values = terms[0].values
    subjects = pd.factorize(values.index.get_level_values("subject"))[0]
    matrix = np.hstack([np.ones((len(values), 1)), *(term.columns(term.values) for term in terms)])
    kinds = [values.index.get_level_values("condition"), *(term.kinds for term in terms)]
    strata = values.groupby(kinds, sort=False).ngroup().to_numpy(copy=True)
    return Design(np.ascontiguousarray(matrix), starts_of(np.bincount(subjects)), strata)


def curve_rows(terms: list[Term], varied: Term) -> Floats:
    """Return rows of the design at one term's points, with the other terms at their means."""
    points = varied.points
    parts = [
        term.columns(points) if term is varied else np.zeros((len(points), len(term.contrasts)))
        for term in terms
    ]
    return np.hstack([np.ones((len(points), 1)), *parts])


def _term(name: str, values: pd.Series, reference: str | None) -> Term:
    # Fifteen digits also hide differences that are only rounding.
    texts = values.map("{:.15g}".format) if values.dtype == float else values
    if texts.nunique() == 1:
        raise TomfitError(
            f'"{name}" is constant: it is "{texts.iloc[0]}" for every subject who can be used, so '
            "it has no effect to estimate.\nName a column that varies."
        )
    if values.dtype == float and reference is None:
        return Term(name, values, [])
    levels = in_natural_order(texts.unique())
    if len(levels) > MOST_LEVELS:
        raise TomfitError(
            f'"{name}" has {len(levels):,} levels, such as "{levels[0]}".\n'
            f"Write it as plain numbers without a reference, or keep {MOST_LEVELS} levels at most."
        )
    if reference is not None and reference not in levels:
        raise TomfitError(f'"{name}" has no level "{reference}". {suggestion(reference, levels)}')
    return Term(name, texts, sorted(levels, key=lambda level: level != reference))


def _are_collinear(terms: tuple[Term, ...]) -> bool:
    # Orthonormal within each term, so that a rare level is not taken for collinearity.
    bases = np.hstack([np.linalg.qr(term.columns(term.values))[0] for term in terms])
    return bool(np.linalg.eigvalsh(bases.T @ bases)[0] < _LEAST_OWN_VARIANCE / 2)
