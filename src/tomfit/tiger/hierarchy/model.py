"""The ordered logit, its priors, and the choices that it is fitted to.

With s the slope, m the centre, h the half-width and b the belief that the tiger is left,

    P(open left) = logistic(-s (b - m) - s h),    P(open right) = logistic(s (b - m) - s h).

Further predictors are added to s (b - m), as by Kumar et al., or else to log h.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tomfit.arrays import Floats, Integers

# A unit's parameters, in order. One coefficient for each further predictor follows.
LOG_SLOPE, CENTRE, LOG_HALF_WIDTH, FIRST_COEFFICIENT = range(4)
NO_PARTNER = -1


class Prior(NamedTuple):
    """A context's mean is normal, and the spread of subjects around it is half-normal."""

    mean: float
    deviation: float
    spread: float


PRIORS = [Prior(np.log(20), 1.0, 0.5), Prior(0.5, 0.05, 0.05), Prior(np.log(0.3), 0.5, 0.3)]
SHIFT_PRIOR, WIDTH_PRIOR = Prior(0.0, 1.0, 0.5), Prior(0.0, 0.25, 0.1)


class Cells(NamedTuple):
    """The choices, with those of one unit that share all their predictors counted together."""

    # A unit's cells are those from its start to the next unit's.
    starts: Integers
    beliefs: Floats
    # As [predictor, cell] and [action, cell].
    predictors: Floats
    counts: Floats
    changes_width: bool


@dataclass(frozen=True)
class Model:
    """A unit is one subject in one context."""

    # By unit.
    contexts: Integers
    partners: Integers
    # By choice; the predictors as [choice, predictor].
    units: Integers
    beliefs: Floats
    predictors: Floats
    actions: Integers
    changes_width: bool = False

    @property
    def context_count(self) -> int:
        return int(self.contexts.max()) + 1

    @property
    def priors(self) -> Floats:
        """Return each parameter's prior, as [parameter, field of `Prior`]."""
        further = WIDTH_PRIOR if self.changes_width else SHIFT_PRIOR
        return np.array([*PRIORS, *[further] * self.predictors.shape[1]])

    @cached_property
    def _distinct(self) -> tuple[Floats, Integers]:
        rows = np.column_stack([self.units, self.beliefs, self.predictors])
        distinct, places = np.unique(rows, axis=0, return_inverse=True)
        return distinct, places.ravel()

    @property
    def cell_of_choice(self) -> Integers:
        return self._distinct[1]

    @cached_property
    def cells(self) -> Cells:
        distinct = self._distinct[0]
        counts = np.zeros((3, len(distinct)))
        np.add.at(counts, (self.actions, self.cell_of_choice), 1)
        starts = np.searchsorted(distinct[:, 0], np.arange(len(self.contexts) + 1))
        beliefs, predictors = distinct[:, 1].copy(), distinct[:, 2:].T.copy()
        return Cells(starts, beliefs, predictors, counts, self.changes_width)


def logits(
    parameters: Floats, beliefs: Floats | float, predictors: Floats, changes_width: bool
) -> tuple[Floats, Floats]:
    """Return the lean to the right and the cut-point. Last axes hold parameters and predictors."""
    slope = np.exp(parameters[..., LOG_SLOPE])
    effect = np.einsum("...p,...p->...", parameters[..., FIRST_COEFFICIENT:], predictors)
    shift, widening = (0.0, effect) if changes_width else (effect, 0.0)
    lean = slope * (beliefs - parameters[..., CENTRE]) + shift
    return lean, slope * np.exp(parameters[..., LOG_HALF_WIDTH] + widening)


def log_probability(action: int, lean: Floats, cut: Floats) -> Floats:
    """Return the log probability of opening left (0), listening (1) or opening right (2)."""
    if action != 1:
        return -np.logaddexp(0, cut - (action - 1) * lean)
    # As a product, since one minus the two openings would cancel to zero far from the centre.
    stays = np.logaddexp(0, lean - cut) + np.logaddexp(0, -lean - cut)
    return np.log(-np.expm1(-2 * cut)) - stays
