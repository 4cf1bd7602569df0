"""`recency`: drawn to, or put off by, her own recent moves and the replies to the other's.

The log-odds of an action are `own_weight` times her share of it lately, plus `reply_weight` times
its expected payoff against the other's shares. Both shares follow Eq. 3.
"""

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.games.matrix import Seat
from tomfit.strategies.best_reply import expected_payoffs
from tomfit.strategies.challengers.recency_kernel import RecencyScore
from tomfit.strategies.choice import ChoiceRule
from tomfit.strategies.priors import Uniform
from tomfit.strategies.strategy import Learner, Parameter, Parameters, State, Strategy
from tomfit.strategies.tom import update_beliefs

_WEIGHTS = ("own_weight", "reply_weight")
# The limits keep the odds of a few rounds within a float.
_WEIGHT = Parameter(Uniform(-4, 4), points=16, limits=(-50, 50))
_SPEEDS = 12


def recency() -> Strategy:
    return Strategy(
        "recency",
        "behaviour_based",
        Learner(_start, _value, _learn),
        ChoiceRule(_WEIGHTS, _probabilities, RecencyScore),
        {"learning_speed": Parameter(Uniform(0, 1), _SPEEDS), **dict.fromkeys(_WEIGHTS, _WEIGHT)},
        meaning="repeating or avoiding recent moves",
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
