"""The verdict on one population: how many of its players the challengers explain better."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax

from tomfit.analyses.group import GroupSettings, family_numbers
from tomfit.arrays import Floats, Integers
from tomfit.inference.group.result import GroupFit
from tomfit.strategies.catalogue import default_families

# The fitted strategies are inadequate when the challengers' share is surely above this.
MOST_OUTSIDE = 0.25
OF_MIND = "theory_of_mind"
_MINDLESS = "behaviour_based"
# The error rates of the verdict were measured with this prior count, whatever the config's is.
_PRIOR = 1.0


@dataclass(frozen=True)
class Judgement:
    # The numbers and the verdict, as columns of the table.
    row: dict[str, Any]
    best_challenger: str | None
    # By subject: the probability that she plays as that challenger does.
    followers: pd.Series


def judge(matrix: pd.DataFrame, settings: GroupSettings) -> Judgement:
    """Judge subjects x (the fitted strategies, and then the challengers)."""
    challengers = [challenger.name for challenger in settings.challengers]
    own, everything = matrix[settings.names].to_numpy(), matrix[settings.names + challengers]
    families = families_of_mind(settings)
    prevalence = replace(settings.selector, prior="learned")
    fits = {
        f"{OF_MIND}_unchecked": prevalence(own, family_numbers(families, settings.names)),
        OF_MIND: prevalence(everything.to_numpy(), families_with_challengers(settings)),
    }
    row: dict[str, Any] = {"subjects": len(matrix)}
    for name, fit in fits.items():
        row |= _share(name, fit, [*families].index(OF_MIND) if OF_MIND in families else None)
    row["converged"] = all(fit.converged for fit in fits.values())
    if not challengers:
        nothing = dict.fromkeys(["outside", "outside_lower", "outside_upper", "followers"], 0.0)
        return Judgement(row | nothing | {"verdict": "adequate"}, None, pd.Series(dtype=float))

    is_challenger = everything.columns.isin(challengers).astype(np.int64)
    fit = replace(settings.selector, prior=_PRIOR)(everything.to_numpy(), is_challenger)
    row |= _share("outside", fit, 1) | {"verdict": verdict(fit.lower[1], fit.upper[1])}
    row["followers"] = fit.assignments[:, 1].sum()
    row["converged"] = row["converged"] and fit.converged
    among: Floats = softmax(matrix[challengers].to_numpy(), axis=1)
    followers = pd.DataFrame(fit.assignments[:, 1:] * among, matrix.index, challengers)
    best = followers.sum().idxmax()
    return Judgement(row, best, followers[best])


def verdict(lower: float, upper: float) -> str:
    """Give the verdict for an interval of the challengers' share.

    >>> verdict(0.3, 0.6), verdict(0.1, 0.3), verdict(0.0, 0.2)
    ('inadequate', 'unclear', 'adequate')
    """
    if lower > MOST_OUTSIDE:
        return "inadequate"
    return "adequate" if upper < MOST_OUTSIDE else "unclear"


def families_of_mind(settings: GroupSettings) -> Mapping[str, Sequence[str]]:
    """Return the config's families, or the usual ones if none of those is theory of mind."""
    if OF_MIND in settings.families:
        return settings.families
    return default_families(settings.built_strategies)


def families_with_challengers(settings: GroupSettings) -> Integers:
    """Number the families of the fitted strategies as above, and then those of the challengers."""
    families = families_of_mind(settings)
    mindless = [*families, _MINDLESS].index(_MINDLESS)
    own = family_numbers(families, settings.names)
    return np.concatenate([own, np.full(len(settings.challengers), mindless)])


def _share(name: str, fit: GroupFit, family: int | None) -> dict[str, object]:
    columns = {name: fit.frequency, f"{name}_lower": fit.lower, f"{name}_upper": fit.upper}
    return {key: np.nan if family is None else values[family] for key, values in columns.items()}
