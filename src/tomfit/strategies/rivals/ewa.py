"""Experience-weighted attraction: reinforcement that also counts what she might have had.

`decay` is the paper's phi, `imagination` its delta and `experience_decay` its rho. Attractions
start at the mean of her payoff table, with the experience of one round.
"""

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.citations import Citation
from tomfit.games.matrix import Seat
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
