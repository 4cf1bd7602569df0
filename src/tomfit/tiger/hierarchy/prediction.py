"""What the fitted units would choose."""

import numpy as np
from scipy.special import expit

from tomfit.arrays import Floats, Integers
from tomfit.tiger.hierarchy.model import FIRST_COEFFICIENT, Model, logits


def choice_curves(draws: Floats, beliefs: Floats) -> Floats:
    """Average over [draw, unit, parameter]'s units, with any further predictors at zero.

    Return probabilities as [draw, belief, action].
    """
    curves = np.empty((len(draws), len(beliefs), 3))
    for curve, units in zip(curves, draws, strict=True):
        lean, cut = logits(units[:, None, :FIRST_COEFFICIENT], beliefs, np.zeros(0), False)
        left, right = expit(-lean - cut).mean(axis=0), expit(lean - cut).mean(axis=0)
        curve[:] = np.column_stack([left, (1 - left - right).clip(min=0), right])
    return curves


def replicated_actions(model: Model, draws: Floats, random: np.random.Generator) -> Integers:
    """Make every choice again under each draw, at its recorded predictors: [draw, choice]."""
    actions = np.empty((len(draws), len(model.actions)), dtype=np.int8)
    for row, units in zip(actions, draws, strict=True):
        lean, cut = logits(units[model.units], model.beliefs, model.predictors, model.changes_width)
        felt = lean + random.logistic(size=len(lean))
        row[:] = 1 + (felt > cut) - (felt < -cut)
    return actions
