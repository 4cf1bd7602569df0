"""The choice rule of Bayesian theory of mind: a logistic with a bias outside the temperature."""

from collections.abc import Mapping

import numpy as np
from scipy.special import expit

from tomfit.arrays import Floats, Integers
from tomfit.compiled import kernel
from tomfit.strategies.choice import ChoiceRule
from tomfit.strategies.vector_math import log_of_large

# No probability comes closer than this to 0 or 1.
FLOOR = 1e-9
# Odds beyond e**60 are all the same beside the floor, and so many such factors cannot overflow.
_MOST_LOG_ODDS = 60.0
_FACTORS = 11


def squash(log_odds: Floats) -> Floats:
    return FLOOR + (1 - 2 * FLOOR) * expit(log_odds)


def _probabilities(values: Floats, parameters: Mapping[str, Floats]) -> Floats:
    rate = np.exp(-parameters["log_temperature"])
    second = squash((values[1] - values[0]) * rate + parameters["bias"])
    return np.array([1 - second, second])


class _Score:
    def __init__(self, points: Mapping[str, Floats], lanes: int) -> None:
        # The points are a product, with the bias changing fastest.
        biases = int((points["log_temperature"] == points["log_temperature"][0]).sum())
        self._rates = np.exp(-points["log_temperature"][::biases])
        self._bias_odds = np.exp(np.outer([1, -1], points["bias"][:biases].clip(-100, 100)))
        self._total = np.zeros((lanes, len(points["bias"])))

    def add(self, values: Floats, actions: Integers) -> None:
        _add_logs(values, actions, self._rates, self._bias_odds, self._total)

    def total(self) -> Floats:
        return self._total


@kernel
def _add_logs(
    values: Floats, actions: Integers, rates: Floats, bias_odds: Floats, total: Floats
) -> None:
    """With odds q against the move, P = (1 - floor + floor q) / (1 + q): multiply up both parts."""
    biases, most = bias_odds.shape[1], np.exp(_MOST_LOG_ODDS)
    inverse, numerator = np.ones(total.shape[1]), np.ones(total.shape[1])
    for lane in range(len(total)):
        for first in range(0, len(values), _FACTORS):
            for step in range(first, min(first + _FACTORS, len(values))):
                action = actions[step, lane]
                if action < 0:
                    continue
                against = values[step, 1 - action, lane] - values[step, action, lane]
                for row in range(len(rates)):
                    odds, start = np.exp(min(against * rates[row], 600.0)), np.uint64(row * biases)
                    for column in range(biases):
                        point = start + np.uint64(column)
                        both = min(odds * bias_odds[action, column], most)
                        inverse[point] += inverse[point] * both
                        numerator[point] *= 1 - FLOOR + FLOOR * both
            for index in range(len(inverse)):
                total[lane, index] -= log_of_large(inverse[index] / numerator[index])
                inverse[index] = numerator[index] = 1.0


BIASED_LOGISTIC = ChoiceRule(("log_temperature", "bias"), _probabilities, _Score)
