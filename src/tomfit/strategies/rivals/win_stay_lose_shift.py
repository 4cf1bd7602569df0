"""Repeat a winning move at one rate, and leave a losing one at another.

A round is won when it pays more than the mean of her payoff table.
"""

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.citations import Citation
from tomfit.games.matrix import Seat
from tomfit.strategies.strategy import Parameters, State

MEANING = "staying at one rate after a win, and at another after a loss"
CITATION = Citation(
    "Nowak and Sigmund, 1993",
    "Nowak, M. and Sigmund, K. (1993). A strategy of win-stay, lose-shift that outperforms "
    "tit-for-tat in the Prisoner's Dilemma game. Nature 364, 56-58. doi:10.1038/364056a0.",
)
CHOICE = "probabilities"
FAMILY = "behaviour_based"
PARAMETERS = {
    "win_stay": {"uniform": [0, 1], "limits": [0, 1]},
    "lose_shift": {"uniform": [0, 1], "limits": [0, 1]},
}


def start(seat: Seat, parameters: Parameters, lanes: int) -> State:
    return {"play": np.full((len(seat.actions), lanes), 1 / len(seat.actions))}


def value(state: State, seat: Seat, parameters: Parameters) -> Floats:
    return state["play"]


def learn(
    state: State, seat: Seat, parameters: Parameters, action: Integers, other: Integers
) -> State:
    won = seat.scaled_payoffs[action, other] > seat.scaled_payoffs.mean() + 1e-12
    stay = np.where(won, parameters["win_stay"], 1 - parameters["lose_shift"])
    is_last = np.arange(len(seat.actions))[:, None] == action
    return {"play": np.where(is_last, stay, (1 - stay) / (len(seat.actions) - 1))}
