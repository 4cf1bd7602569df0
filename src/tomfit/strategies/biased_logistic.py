"""The choice rule of Bayesian theory of mind: a logistic with a bias outside the temperature."""

from collections.abc import Mapping

import numpy as np
from scipy.special import expit

from tomfit.arrays import Floats, Integers
from tomfit.compiled import kernel
from tomfit.strategies.choice import ChoiceRule
from tomfit.strategies.vector_math import exp, log_of_large

# No probability comes closer than this to 0 or 1.
FLOOR = 1e-9
# Odds beyond e**60 are all the same beside the floor, and so many such factors cannot overflow.
_MOST_LOG_ODDS = 60.0
_FACTORS = 8
# Nor can the inverses of so many probabilities.
_ROUNDS = 4 * _FACTORS
# Sizes are constants so that LLVM can prove that rows do not overlap, and vectorise over lanes.
_TILE = 64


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
        self._bias_odds = np.exp(points["bias"][:biases].clip(-100, 100))
        self._total = np.zeros((len(points["bias"]), lanes))

    def add(self, values: Floats, actions: Integers) -> None:
        advantages, is_missed = values[:, 1] - values[:, 0], actions < 0
        # With odds q for the second action, P = (constant + slope q) / (1 + q).
        # A slope of 0 marks a missed move, whose q is made 0 so that it changes no bit.
        constants = np.where(is_missed, 1.0, np.where(actions == 1, FLOOR, 1 - FLOOR))
        slopes = np.where(is_missed, 0.0, np.where(actions == 1, 1 - FLOOR, FLOOR))
        for first in range(0, len(values), _ROUNDS):
            part = slice(first, first + _ROUNDS)
            terms = advantages[part], constants[part], slopes[part]
            _add_logs(*terms, self._rates, self._bias_odds, self._total)

    def total(self) -> Floats:
        return np.ascontiguousarray(self._total.T)


@kernel
def _add_logs(
    advantages: Floats,
    constants: Floats,
    slopes: Floats,
    rates: Floats,
    bias_odds: Floats,
    total: Floats,
) -> None:
    """Multiply up the probabilities' numerators and denominators, and take one logarithm."""
    rounds, lanes = advantages.shape
    groups, most = -(-rounds // _FACTORS), np.exp(_MOST_LOG_ODDS)
    # The rounds that fill up the last group count as missed.
    odds, slope = np.zeros((2, groups * _FACTORS * _TILE))
    constant, inverse = np.ones(len(odds)), np.ones(_TILE)
    for first in range(0, lanes, _TILE):
        start, count = np.uint64(first), min(_TILE, lanes - first)
        for step in range(rounds):
            for lane in range(count):
                constant[step * _TILE + lane] = constants[step, start + np.uint64(lane)]
                slope[step * _TILE + lane] = slopes[step, start + np.uint64(lane)]
        for row, rate in enumerate(rates):
            for step in range(rounds):
                for lane in range(count):
                    log_odds = advantages[step, start + np.uint64(lane)] * rate
                    is_scored = slope[step * _TILE + lane] > 0
                    odds[step * _TILE + lane] = is_scored * exp(min(max(log_odds, -200.0), 200.0))
            for column, bias in enumerate(bias_odds):
                for group in range(groups):
                    for lane in range(count):
                        numerator = denominator = 1.0
                        for factor in range(_FACTORS):
                            place = np.uint64((group * _FACTORS + factor) * _TILE + lane)
                            both = min(odds[place] * bias, most)
                            numerator *= constant[place] + slope[place] * both
                            denominator *= 1 + both
                        inverse[lane] *= denominator / numerator
                point = row * len(bias_odds) + column
                for lane in range(count):
                    total[point, start + np.uint64(lane)] -= log_of_large(inverse[lane])
                    inverse[lane] = 1.0


BIASED_LOGISTIC = ChoiceRule(("log_temperature", "bias"), _probabilities, _Score)
