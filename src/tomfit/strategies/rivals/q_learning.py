"""Move the value of the action played towards what it paid.

Values start at the mean of her payoff table.
"""

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.citations import Citation
from tomfit.games.matrix import Seat
from tomfit.strategies.description import NOISE, Description
from tomfit.strategies.strategy import Parameters, State

MEANING = "learning what each of her actions pays"
CITATION = Citation(
    authors=("Watkins, C. J. C. H.", "Dayan, P."),
    year=1992,
    title="Q-learning",
    venue="Machine Learning",
    volume=8,
    pages="279-292",
    doi="10.1007/BF00992698",
)
FAMILY = "behaviour_based"
PARAMETERS = {"learning_rate": {"uniform": [0, 1], "limits": [0, 1]}}
DESCRIPTION = Description(
    r"""
She learns what each of her actions pays, with no thought of the other. Each value $V(j)$ starts at
$\bar{U}$, and she takes the softmax of the values. Only that of the action played changes.

$$
V'(a) = V(a) + \alpha \, (U(a, o) - V(a))
$$

This is Q-learning with a single state, and with no regard for later rounds.
""",
    {
        "learning_rate": (r"\alpha", "How far a value moves towards the last payoff."),
        "temperature": NOISE,
    },
)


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
