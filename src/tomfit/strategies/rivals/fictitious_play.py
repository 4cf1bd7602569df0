"""Reply to how often the other has played each action, through a softmax.

Each action starts with a count of one.
"""

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.games.matrix import Seat
from tomfit.strategies.description import NOISE, Description
from tomfit.strategies.strategy import Parameters, State

MEANING = "replying to how often the other has played each action"
CITATION = None
FAMILY = "behaviour_based"
DESCRIPTION = Description(
    r"""
She counts how often the other has played each action, forgets nothing, and tends to play what pays
best against those counts. Each count $C(i)$ starts at 1, and she takes the softmax of $V$.

$$
V(j) = \frac{\sum_i U(j, i) \, C(i)}{\sum_i C(i)}, \qquad C'(i) = C(i) + [i = o]
$$
""",
    {
        "temperature": NOISE,
    },
)


def start(seat: Seat, parameters: Parameters, lanes: int) -> State:
    return {"counts": np.ones((len(seat.other_actions), lanes))}


def value(state: State, seat: Seat, parameters: Parameters) -> Floats:
    totals = (seat.scaled_payoffs[:, :, None] * state["counts"]).sum(axis=1)
    return totals / state["counts"].sum(axis=0)


def learn(
    state: State, seat: Seat, parameters: Parameters, action: Integers, other: Integers
) -> State:
    return {"counts": state["counts"] + (np.arange(len(seat.other_actions))[:, None] == other)}


def describe(state: State, seat: Seat) -> State:
    beliefs = state["counts"] / state["counts"].sum(axis=0)
    return {f"belief_{name}": row for name, row in zip(seat.other_actions, beliefs, strict=True)}
