"""Experience-weighted attraction: reinforcement that also counts what she might have had."""

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.citations import Citation
from tomfit.games.matrix import Seat
from tomfit.strategies.description import NOISE, Description
from tomfit.strategies.strategy import Parameters, State

MEANING = "learning what each action paid, or would have paid"
CITATION = Citation(
    authors=("Camerer, C.", "Ho, T.-H."),
    year=1999,
    title="Experience-weighted attraction learning in normal form games",
    venue="Econometrica",
    volume=67,
    issue=4,
    pages="827-874",
    doi="10.1111/1468-0262.00054",
)
FAMILY = "behaviour_based"
PARAMETERS = {
    "decay": {"uniform": [0, 1], "limits": [0, 1]},
    "imagination": {"uniform": [0, 1], "limits": [0, 1]},
    "experience_decay": {"uniform": [0, 1], "limits": [0, 1]},
}
DESCRIPTION = Description(
    r"""
She is drawn to actions that have paid, and in part to those that would have paid. This is
experience-weighted attraction. Each attraction $A(j)$ starts at $\bar{U}$, and her experience $N$
at 1. She takes the softmax of the attractions.

$$
N' = \rho \, N + 1, \qquad
A'(j) = \frac{\phi \, N \, A(j) + (\delta + (1 - \delta) \, [j = a]) \, U(j, o)}{N'}
$$

With three learning parameters it is [sampled](methods.md#many-parameters), and so is much slower to
fit than the default strategies.
""",
    {
        "decay": (r"\phi", "How much of her attractions she keeps from round to round."),
        "imagination": (
            r"\delta",
            "How much a payoff that she could have had counts, beside one that she got.",
        ),
        "experience_decay": (
            r"\rho",
            "How much of her experience she keeps. Near 0 payoffs add up, and near `decay` they "
            "are averaged.",
        ),
        "temperature": NOISE,
    },
)


def start(seat: Seat, parameters: Parameters, lanes: int) -> State:
    return {
        "attractions": np.full((len(seat.actions), lanes), seat.scaled_payoffs.mean()),
        "experience": np.ones(lanes),
    }


def value(state: State, seat: Seat, parameters: Parameters) -> Floats:
    return state["attractions"]


def learn(
    state: State, seat: Seat, parameters: Parameters, action: Integers, other: Integers
) -> State:
    played = np.arange(len(seat.actions))[:, None] == action
    earned = np.where(played, 1.0, parameters["imagination"]) * seat.scaled_payoffs[:, other]
    kept = parameters["decay"] * state["experience"] * state["attractions"]
    experience = parameters["experience_decay"] * state["experience"] + 1
    return {"attractions": (kept + earned) / experience, "experience": experience}


def describe(state: State, seat: Seat) -> State:
    rows = zip(seat.actions, state["attractions"], strict=True)
    return {f"attraction_{name}": row for name, row in rows}
