"""Score a player's predictions of her partner beside her actions.

She names an action with a probability proportional to its predicted one, raised to the power
1 / `prediction_temperature`: at 1 she matches the probabilities, and near 0 she names the best.
"""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.strategies.choice import SOFTMAX, ChoiceRule
from tomfit.strategies.priors import LogUniform
from tomfit.strategies.strategy import Learner, Parameter, Parameters, State, Strategy
from tomfit.tiger.rules import ACTIONS, Context, unpacked_choice

_TEMPERATURE = "prediction_temperature"
# The values are those of her actions, and then the logs of what she predicts.
_OWN, _PREDICTED = slice(len(ACTIONS)), slice(len(ACTIONS), None)


class _Score:
    def __init__(self, points: Mapping[str, Floats], lanes: int) -> None:
        # The two parts add, so each needs only its own distinct temperatures.
        found = [np.unique(points[name], return_inverse=True) for name in _RULE.parameters]
        self._parts = [SOFTMAX.score({"temperature": distinct}, lanes) for distinct, _ in found]
        self._places = [places for _, places in found]

    def add(self, values: Floats, actions: Integers) -> None:
        choices = unpacked_choice(actions)
        for part, rows, chosen in zip(self._parts, (_OWN, _PREDICTED), choices, strict=True):
            part.add(np.ascontiguousarray(values[:, rows]), chosen)

    def total(self) -> Floats:
        own, predicted = (part.total() for part in self._parts)
        return own[:, self._places[0]] + predicted[:, self._places[1]]


_RULE = ChoiceRule(
    ("temperature", _TEMPERATURE),
    lambda values, parameters: SOFTMAX.probabilities(values[_OWN], parameters),
    _Score,
)


def _log_predicted(
    learner: Learner, state: State, context: Context, parameters: Parameters
) -> Floats:
    assert learner.predict_other is not None
    return np.log(np.maximum(learner.predict_other(state, context, parameters), 1e-12))


def with_predictions(strategy: Strategy) -> Strategy:
    learner = strategy.learner

    def value(state: State, context: Context, parameters: Parameters) -> Floats:
        predicted = _log_predicted(learner, state, context, parameters)
        return np.concatenate([learner.value(state, context, parameters), predicted])

    temperature = Parameter(LogUniform(0.1, 10), 20, (1e-6, math.inf))
    return replace(
        strategy,
        learner=replace(learner, value=value, shortcut=lambda context, parameters: None),
        choice=_RULE,
        parameters={**strategy.parameters, _TEMPERATURE: temperature},
        variant=f"{strategy.variant} with predictions",
    )


def prediction_probabilities(
    strategy: Strategy, state: State, context: Context, parameters: Parameters
) -> Floats | None:
    """Return the probability that she names each action, or None if she has no partner model."""
    if strategy.learner.predict_other is None:
        return None
    predicted = _log_predicted(strategy.learner, state, context, parameters)
    return SOFTMAX.probabilities(
        predicted, {"temperature": parameters.get(_TEMPERATURE, np.ones(1))}
    )
