"""Choice rules: from a learner's values to the probabilities of actions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.strategies.softmax_curve import CurveScore, curve_error
from tomfit.strategies.softmax_kernel import SoftmaxScore
from tomfit.strategies.softmax_moves import softmax_of_moves


class Score(Protocol):
    """A running log-likelihood for each lane, at each point of the choice parameters."""

    def add(self, values: Floats, actions: Integers) -> None:
        """Score more rounds (rounds x actions x lanes); a negative action is not scored."""

    def total(self) -> Floats:
        """Return lanes x points."""


@dataclass(frozen=True)
class Approximation:
    """A faster score. Both functions get the points and, last, the number of actions."""

    # The most by which it may be off in a round, in nats.
    error: Callable[[Mapping[str, Floats], int], float]
    score: Callable[[Mapping[str, Floats], int, int], Score]


@dataclass(frozen=True)
class ChoiceRule:
    """Its parameters do not affect learning, so one trace of the values serves all their points."""

    parameters: tuple[str, ...]
    probabilities: Callable[[Floats, Mapping[str, Floats]], Floats]
    score: Callable[[Mapping[str, Floats], int], Score]
    approximation: Approximation | None = None
    # A faster way to what `of_moves` gives. A test must hold the two equal.
    shortcut: Callable[[Floats, Integers, Mapping[str, Floats]], Floats] | None = None

    def of_moves(self, values: Floats, actions: Integers, points: Mapping[str, Floats]) -> Floats:
        """Return the probability of each round's move, as rounds x points x lanes.

        `values` is rounds x actions x lanes, and the parameters broadcast to points x lanes.
        """
        if self.shortcut:
            return self.shortcut(values, actions, points)
        play = self.probabilities(values.swapaxes(0, 1)[:, :, None], points)
        return play[actions, np.arange(len(actions))]


class _DirectScore:
    def __init__(self, points: Mapping[str, Floats], lanes: int) -> None:
        self._total = np.zeros(lanes)

    def add(self, values: Floats, actions: Integers) -> None:
        played = np.take_along_axis(values, actions[:, None, :], axis=1)[:, 0]
        with np.errstate(divide="ignore"):
            for logs in np.log(np.where(actions >= 0, played, 1.0)):
                self._total += logs

    def total(self) -> Floats:
        return self._total[:, None]


# The values are the probabilities.
DIRECT = ChoiceRule((), lambda values, parameters: values, _DirectScore)


def _softmax(values: Floats, parameters: Mapping[str, Floats]) -> Floats:
    """de Weerd et al., Eq. 4."""
    odds = np.exp((values - values.max(axis=0)) / parameters["temperature"])
    return odds / odds.sum(axis=0)


SOFTMAX = ChoiceRule(
    ("temperature",),
    _softmax,
    lambda points, lanes: SoftmaxScore(points["temperature"], lanes, is_bounded=False),
    shortcut=lambda values, actions, points: softmax_of_moves(
        values, actions, points["temperature"]
    ),
)
# The same rule, but faster, for values that never differ by more than 1.
BOUNDED_SOFTMAX = replace(
    SOFTMAX,
    score=lambda points, lanes: SoftmaxScore(points["temperature"], lanes, is_bounded=True),
    approximation=Approximation(
        lambda points, options: curve_error(points["temperature"], options),
        lambda points, lanes, options: CurveScore(points["temperature"], lanes, options),
    ),
)
