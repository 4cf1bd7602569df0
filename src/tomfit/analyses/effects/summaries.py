"""From a regression's draws to effects and curves."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from tomfit.analyses.effects.outcomes import Outcomes
from tomfit.analyses.effects.terms import Term, curve_rows, design_of
from tomfit.analyses.group import partner_columns
from tomfit.arrays import Floats
from tomfit.inference.chains import monte_carlo_error
from tomfit.inference.effects.design import Regression
from tomfit.inference.intervals import TAILS


def effects_and_curves(
    outcomes: Outcomes, terms: list[Term], pairs: Mapping[str, int]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    effects, curves = [], []
    for term in terms:
        means = outcomes.means(curve_rows(terms, term))
        for name, curve in zip(outcomes.names, np.moveaxis(means, -1, 0), strict=True):
            labels = {"outcome": name, "term": term.name}
            curves.append(_curve(term, curve).assign(**labels))
            scaled = outcomes.effect_scale(curve)
            rows = _effects(term, scaled, outcomes.regression, terms, pairs)
            effects += [labels | row for row in rows]
    return pd.DataFrame(effects), pd.concat(curves, ignore_index=True)


def _curve(term: Term, draws: Floats) -> pd.DataFrame:
    lower, upper = np.quantile(draws, TAILS, axis=(0, 1))
    places = {"level": term.points, "value": np.nan} if term.levels else {"value": term.points}
    means = {"mean": draws.mean(axis=(0, 1)), "lower": lower, "upper": upper}
    return pd.DataFrame({"level": None} | places | means)


def _effects(
    term: Term, curve: Floats, regression: Regression, terms: list[Term], pairs: Mapping[str, int]
) -> Iterator[dict[str, Any]]:
    subjects = term.values.index.unique("subject")
    for level, weights in term.contrasts.items():
        draws = curve @ weights
        partners = partner_columns(_influences(draws, regression, terms), subjects, pairs)
        effect, widening = draws.mean(), partners["widening"].item()
        lower, upper = effect + (np.quantile(draws, TAILS) - effect) * np.fmax(widening, 1)
        yield {
            "level": level,
            "reference": term.levels[0] if term.levels else None,
            "adjusted_for": [other.name for other in terms if other is not term],
            "effect": effect,
            "lower": lower,
            "upper": upper,
            "error": float(monte_carlo_error(draws)),
            "widening": widening,
            "pairs": partners["pairs"],
            "subjects": len(subjects),
            "converged": regression.converged,
        }


def _influences(effect: Floats, regression: Regression, terms: list[Term]) -> Floats:
    """Return how far each subject pulls the effect, as a column.

    To first order that is her log-likelihood's slope in the coefficients, times their posterior
    covariance with the effect.
    """
    design = design_of(terms)
    covariance = np.tensordot(effect - effect.mean(), regression.coefficients, 2) / effect.size
    by_unit = (regression.scores * (design.matrix @ covariance.T)).sum(axis=1)
    return np.add.reduceat(by_unit, design.subject_starts[:-1])[:, None]
