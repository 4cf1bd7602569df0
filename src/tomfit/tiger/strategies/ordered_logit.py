"""The choice rule of Kumar et al.: open left < listen < open right, along the belief.

She listens between two cuts, `centre` minus and plus `half_width`. Their intercept and two free
cut-points cannot all be identified.
"""

import math
from collections.abc import Mapping

import numpy as np
from scipy.special import expit

from tomfit.arrays import Floats, Integers
from tomfit.compiled import kernel
from tomfit.strategies.choice import ChoiceRule
from tomfit.strategies.priors import LogUniform, Normal, Uniform
from tomfit.strategies.strategy import Parameter
from tomfit.strategies.vector_math import LOG2_E, exp2, log_of_large
from tomfit.tiger.rules import LISTEN, OPEN_LEFT, OPEN_RIGHT

PARAMETERS = {
    "slope": Parameter(LogUniform(2, 128), 14, (0.0, math.inf)),
    "centre": Parameter(Normal(0.5, 0.05), 14, (-math.inf, math.inf)),
    "half_width": Parameter(Uniform(0, 0.6), 14, (0.0, math.inf)),
}
# So many points stay in the processor's cache.
_POINTS = 512


def _probabilities(values: Floats, parameters: Mapping[str, Floats]) -> Floats:
    slope, offset = parameters["slope"], values[0] - parameters["centre"]
    above_lower = slope * (offset + parameters["half_width"])
    above_upper = slope * (offset - parameters["half_width"])
    # As a product, the middle probability keeps its digits where both others round to 0 or 1.
    listen = expit(above_lower) * expit(-above_upper) * -np.expm1(above_upper - above_lower)
    return np.array([expit(-above_lower), listen, expit(above_upper)])


class _Score:
    """Beliefs repeat, so each distinct one is scored once and weighted by its count."""

    def __init__(self, points: Mapping[str, Floats], lanes: int) -> None:
        self._slope, half_width = points["slope"], points["half_width"]
        self._cuts = points["centre"] - half_width, points["centre"] + half_width
        self._log_gap = np.log(np.maximum(-np.expm1(-2 * self._slope * half_width), 1e-300))
        self._total = np.zeros((lanes, len(self._slope)))

    def add(self, values: Floats, actions: Integers) -> None:
        lower, upper = self._cuts
        terms = {OPEN_LEFT: [(lower, 1.0)], LISTEN: [(lower, -1.0), (upper, 1.0)]}
        terms[OPEN_RIGHT] = [(upper, -1.0)]
        for total, beliefs, chosen in zip(self._total, values[:, 0].T, actions.T, strict=True):
            total += (chosen == LISTEN).sum() * self._log_gap
            for action, sides in terms.items():
                distinct, counts = np.unique(beliefs[chosen == action], return_counts=True)
                for cut, sign in sides:
                    _add_log_logistics(distinct, counts, sign * self._slope, cut, total)

    def total(self) -> Floats:
        return self._total


@kernel
def _add_log_logistics(
    beliefs: Floats, counts: Integers, slopes: Floats, cuts: Floats, total: Floats
) -> None:
    """Add count x log(logistic(slope x (cut - belief))), at every point."""
    product = np.empty(_POINTS)
    for first in range(0, len(total), _POINTS):
        part = slice(first, first + _POINTS)
        slope, cut, sums = slopes[part], cuts[part], total[part]
        product[:] = 1.0
        for cell, belief in enumerate(beliefs):
            count = float(counts[cell])
            # Factors between 1 and 2 multiply up safely, and spare a logarithm each.
            if count == 1:
                for point in range(len(sums)):
                    against = slope[point] * (belief - cut[point])
                    product[point] *= 1 + exp2(-abs(against) * LOG2_E)
                    sums[point] -= max(against, 0.0)
            else:
                for point in range(len(sums)):
                    against = slope[point] * (belief - cut[point])
                    rest = log_of_large(1 + exp2(-abs(against) * LOG2_E))
                    sums[point] -= count * (max(against, 0.0) + rest)
            if cell % 1000 == 999 or cell == len(beliefs) - 1:
                for point in range(len(sums)):
                    sums[point] -= log_of_large(product[point])
                    product[point] = 1.0


ORDERED_LOGIT = ChoiceRule(tuple(PARAMETERS), _probabilities, _Score)
