"""Move the value of the action played towards what it paid.

Values start at the mean of her payoff table.
"""

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.citations import Citation
from tomfit.games.matrix import Seat
from tomfit.strategies.strategy import Parameters, State

MEANING = "learning what each of her actions pays"
CITATION = Citation(
    "Watkins and Dayan, 1992",
    "Watkins, C. J. C. H. and Dayan, P. (1992). Q-learning. Machine Learning 8, 279-292. "
    "doi:10.1007/BF00992698.",
)
FAMILY = "behaviour_based"
PARAMETERS = {"learning_rate": {"uniform": [0, 1], "limits": [0, 1]}}


def start(seat: Seat, parameters: Parameters, lanes: int) -> State:
    return {"values": np.full((len(seat.actions), lanes), seat.scaled_payoffs.mean())}


def value(state: State, seat: Seat, parameters: Parameters) -> Floats:
    return state["values"]


def learn(
    state: State, seat: Seat, parameters: Parameters, action: Integers, other: Integers
) -> State:
    played = np.arange(len(seat.actions))[:, None] == action
    surprise = seat.scaled_payoffs[action, other] - state["values"]
    return {"values": state["values"] + played * parameters["learning_rate"] * surprise}


def describe(state: State, seat: Seat) -> State:
    return {f"value_{name}": row for name, row in zip(seat.actions, state["values"], strict=True)}
