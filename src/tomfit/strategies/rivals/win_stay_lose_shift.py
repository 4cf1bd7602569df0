"""Repeat a winning move at one rate, and leave a losing one at another.

A round is won when it pays more than the mean of her payoff table.
"""

import numpy as np

from tomfit.arrays import Flags, Floats, Integers
from tomfit.citations import Citation
from tomfit.games.matrix import Seat
from tomfit.strategies.description import Description
from tomfit.strategies.strategy import Parameters, State, Tally

MEANING = "staying at one rate after a win, and at another after a loss"
CITATION = Citation(
    authors=("Nowak, M.", "Sigmund, K."),
    year=1993,
    title="A strategy of win-stay, lose-shift that outperforms tit-for-tat in the Prisoner's "
    "Dilemma game",
    venue="Nature",
    volume=364,
    pages="56-58",
    doi="10.1038/364056a0",
)
CHOICE = "probabilities"
FAMILY = "behaviour_based"
PARAMETERS = {
    "win_stay": {"uniform": [0, 1], "limits": [0, 1]},
    "lose_shift": {"uniform": [0, 1], "limits": [0, 1]},
}
DESCRIPTION = Description(
    r"""
She repeats a winning move at one rate, and leaves a losing one at another. A round is won if
$U(a, o) > \bar{U}$, and any other counts as lost.

$$
P(a) = w \text{ after a win}, \qquad P(a) = 1 - l \text{ after a loss}
$$

Her other actions share the rest equally. She chooses at random until a round is complete.
""",
    {
        "win_stay": ("w", "How often she repeats a move that won."),
        "lose_shift": ("l", "How often she leaves a move that did not."),
    },
)


def start(seat: Seat, parameters: Parameters, lanes: int) -> State:
    return {"play": np.full((len(seat.actions), lanes), 1 / len(seat.actions))}


def value(state: State, seat: Seat, parameters: Parameters) -> Floats:
    return state["play"]


def learn(
    state: State, seat: Seat, parameters: Parameters, action: Integers, other: Integers
) -> State:
    stay = np.where(_won(seat, action, other), parameters["win_stay"], 1 - parameters["lose_shift"])
    is_last = np.arange(len(seat.actions))[:, None] == action
    return {"play": np.where(is_last, stay, (1 - stay) / (len(seat.actions) - 1))}


def _won(seat: Seat, action: Integers, other: Integers) -> Flags:
    return seat.scaled_payoffs[action, other] > seat.scaled_payoffs.mean() + 1e-12


def _classify(
    seat: Seat, last_action: Integers, last_other: Integers, action: Integers
) -> tuple[Integers, Floats]:
    stays, options = action == last_action, len(seat.actions)
    outcomes = np.where(_won(seat, last_action, last_other), 1 - stays, 2 + stays)
    shares = np.where(stays, 1, 1 / (options - 1))
    is_first = last_action < 0
    return np.where(is_first, -1, outcomes), np.where(is_first, 1 / options, shares)


# The closed form, which a user's file cannot give.
TALLY = Tally((("win_stay",), ("lose_shift",)), _classify)
