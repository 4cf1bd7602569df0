"""Do groups share their frequencies? Do subjects keep their model between conditions?

After Rigoux et al. (2014).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from tomfit.arrays import Floats
from tomfit.inference.group.islands import Precision
from tomfit.inference.group.result import GroupFit, logistic_error
from tomfit.inference.group.selector import Selector

MOST_TUPLES = 1000
# A tuple costs as much as a model, and only the two families' summaries are wanted.
_FOR_TUPLES = Precision(frequency=0.005, exceedance=0.015, risk=0.01, particles=125)
_FOR_MARGINALS = Precision(frequency=np.inf, exceedance=np.inf, risk=np.inf, log_bayes_factor=0.03)


@dataclass(frozen=True)
class GroupContrast:
    probability_same: float
    error: float
    converged: bool


def between_groups(groups: Sequence[Floats], selector: Selector) -> GroupContrast:
    # The null's evidence is a product over subjects, so it cancels between the two sides.
    precise = replace(selector, precision=_FOR_MARGINALS)
    pooled, *apart = fits = [precise(evidence) for evidence in [np.concatenate(groups), *groups]]
    log_odds = pooled.log_bayes_factor - sum(fit.log_bayes_factor for fit in apart)
    error = math.hypot(*(fit.log_bayes_factor_error for fit in fits))
    converged = all(fit.converged for fit in fits)
    return GroupContrast(float(expit(log_odds)), logistic_error(log_odds, error), converged)


def between_conditions(conditions: Sequence[Floats], selector: Selector) -> GroupFit:
    """Compare tuples of models, one for each condition: family 0 is all alike, family 1 the rest.

    Each condition has the same subjects x models.
    """
    models = conditions[0].shape[1]
    tuples = np.indices([models] * len(conditions)).reshape(len(conditions), -1)
    evidence = np.sum(
        [condition[:, picks] for condition, picks in zip(conditions, tuples, strict=True)], axis=0
    )
    differs = (tuples != tuples[0]).any(axis=0).astype(np.int64)
    return replace(selector, precision=_FOR_TUPLES)(evidence, differs)
