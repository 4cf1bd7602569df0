"""`recency`: drawn to, or put off by, her own recent moves and the replies to the other's."""

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.games.matrix import Seat
from tomfit.strategies.best_reply import expected_payoffs
from tomfit.strategies.challengers.recency_kernel import RecencyScore
from tomfit.strategies.choice import ChoiceRule
from tomfit.strategies.description import Description
from tomfit.strategies.priors import Uniform
from tomfit.strategies.strategy import Learner, Parameter, Parameters, State, Strategy
from tomfit.strategies.tom import update_beliefs

_WEIGHTS = ("own_weight", "reply_weight")
# The limits keep the odds of a few rounds within a float.
_WEIGHT = Parameter(Uniform(-4, 4), points=16, limits=(-50, 50))
_SPEEDS = 12
_DESCRIPTION = Description(
    r"""
She is drawn to, or put off by, her own recent moves and whatever would have paid against the
other's. Someone who tries to look random by avoiding her recent moves plays so. $f$ holds the
recent shares of her actions, and $g$ those of the other's. Both start uniform.

$$
P(j) \propto e^{V(j)}, \qquad V(j) = u \, f(j) + v \sum_i U(j, i) \, g(i)
$$

$$
f'(j) = (1 - \lambda) \, f(j) + \lambda \, [j = a], \qquad
g'(i) = (1 - \lambda) \, g(i) + \lambda \, [i = o]
$$
""",
    {
        "learning_speed": (r"\lambda", "How much the last round counts in the shares."),
        "own_weight": ("u", "Above 0 she repeats her recent moves, and below 0 she avoids them."),
        "reply_weight": (
            "v",
            "Above 0 she expects the other's recent moves again, and below 0 she expects a change.",
        ),
    },
)


def recency() -> Strategy:
    return Strategy(
        "recency",
        "behaviour_based",
        Learner(_start, _value, _learn),
        ChoiceRule(_WEIGHTS, _probabilities, RecencyScore),
        {"learning_speed": Parameter(Uniform(0, 1), _SPEEDS), **dict.fromkeys(_WEIGHTS, _WEIGHT)},
        meaning="repeating or avoiding recent moves",
        description=_DESCRIPTION,
    )


def _start(seat: Seat, parameters: Parameters, lanes: int) -> State:
    own, other = seat.payoffs.shape
    return {"own": np.full((own, lanes), 1 / own), "other": np.full((other, lanes), 1 / other)}


def _value(state: State, seat: Seat, parameters: Parameters) -> Floats:
    """Return what the first weight multiplies, and under it what the second does."""
    return np.vstack([state["own"], expected_payoffs(seat.scaled_payoffs, state["other"])])


def _learn(
    state: State, seat: Seat, parameters: Parameters, action: Integers, other: Integers
) -> State:
    update_beliefs(state["own"], action, parameters["learning_speed"])
    update_beliefs(state["other"], other, parameters["learning_speed"])
    return state


def _probabilities(values: Floats, parameters: Parameters) -> Floats:
    shares, payoffs = np.split(values, 2)
    log_odds = parameters["own_weight"] * shares + parameters["reply_weight"] * payoffs
    odds = np.exp(log_odds - log_odds.max(axis=0))
    return odds / odds.sum(axis=0)
