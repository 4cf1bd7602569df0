"""Influence learning of the first order (Hampton, Bossaerts & O'Doherty 2008), in VBA's form."""

from dataclasses import replace

import numpy as np
from scipy.special import xlogy

from tomfit.arrays import Floats, Integers
from tomfit.citations import Citation
from tomfit.errors import TomfitError
from tomfit.games.matrix import Bimatrix, Seat
from tomfit.strategies.best_reply import TIE_TOLERANCE, expected_payoffs
from tomfit.strategies.choice import BOUNDED_SOFTMAX
from tomfit.strategies.description import NOISE, Description
from tomfit.strategies.priors import Uniform
from tomfit.strategies.strategy import Learner, Parameter, Parameters, State, Strategy
from tomfit.strategies.tom import TEMPERATURE

_HAMPTON = Citation(
    authors=("Hampton, A. N.", "Bossaerts, P.", "O'Doherty, J. P."),
    year=2008,
    title="Neural correlates of mentalizing-related computations during strategic interactions "
    "in humans",
    venue="PNAS",
    volume=105,
    issue=18,
    pages="6741-6746",
    doi="10.1073/pnas.0711099105",
)
_RATE = Parameter(Uniform(0, 1), points=24)
# VBA's default.
_ASSUMED_TEMPERATURE = 1.0
_DESCRIPTION = Description(
    r"""
She learns the other's habits as `tom0` does, and also allows for how her own last move will sway
the other. This is the model of the first order, in the form of the VBA toolbox, for 2 x 2 games.

The actions are 0 and 1. Her belief $p$ that the other plays 1 starts at 1/2, and she takes the
softmax of her expected payoffs.

$$
V(j) = (1 - p) \, U(j, 0) + p \, U(j, 1)
$$

From $p$ she infers $q$, the other's belief that she will play 1:

$$
k_1 = W(1, 1) - W(1, 0) - W(0, 1) + W(0, 0), \qquad k_2 = W(1, 0) - W(0, 0)
$$

$$
q = \frac{\beta_o \ln(p / (1 - p)) - k_2}{k_1}
$$

After a round, she corrects $p$ by her own surprise and by the other's, and keeps it between 0 and
1.

$$
p' = p + \eta \, (o - p) + \kappa \, k_1 \, p \, (1 - p) \, (a - q)
$$

VBA has $W(0, 1)$ in $k_2$, which is the same in matching pennies. A game in which $k_1$ is 0 for
either role is refused.
""",
    {
        "learning_speed": (r"\eta", "How much the other's last move counts."),
        "influence": (
            r"\kappa",
            "How much she thinks that her own move sways the other. At 0 she is `tom0`.",
        ),
        "temperature": NOISE,
        "assumed_temperature": (
            r"\beta_o",
            "The temperature that she ascribes to the other. By default 1, as in VBA.",
        ),
    },
)


def influence(game: Bimatrix) -> Strategy:
    if game.seats[0].payoffs.shape != (2, 2):
        raise TomfitError("influence needs a 2 x 2 game. Remove it, or change the game.")
    for index, seat in enumerate(game.seats):
        if abs(_others_advantage(seat)[1]) <= TIE_TOLERANCE:
            treatment, role = divmod(index, 2)
            other_role = game.roles[1 - role]
            where = f" in {game.treatments.names[treatment]}" if game.treatments else ""
            raise TomfitError(
                f'influence needs a player who can be swayed, but what "{other_role}" gains by '
                f"changing her move{where} does not depend on the other's. "
                "Remove it, or change the game."
            )
    return Strategy(
        "influence",
        "theory_of_mind",
        Learner(_start, _value, _learn, predict_other=_predict_other),
        BOUNDED_SOFTMAX,
        {"learning_speed": _RATE, "influence": _RATE, "temperature": TEMPERATURE},
        optional={"assumed_temperature": replace(TEMPERATURE, points=10)},
        meaning="allowing for how her own moves sway the other",
        citation=_HAMPTON,
        description=_DESCRIPTION,
    )


def _others_advantage(seat: Seat) -> tuple[float, float]:
    """Return what the other's second action gains, as intercept and slope in her own second."""
    against_first, against_second = seat.scaled_other_payoffs[1] - seat.scaled_other_payoffs[0]
    return against_first, against_second - against_first


def _start(seat: Seat, parameters: Parameters, lanes: int) -> State:
    return {"second": np.full(lanes, 0.5)}


def _predict_other(state: State, seat: Seat, parameters: Parameters) -> Floats:
    return np.array([1 - state["second"], state["second"]])


def _value(state: State, seat: Seat, parameters: Parameters) -> Floats:
    return expected_payoffs(seat.scaled_payoffs, _predict_other(state, seat, parameters))


def _learn(
    state: State, seat: Seat, parameters: Parameters, action: Integers, other: Integers
) -> State:
    first, second = _predict_other(state, seat, parameters)
    intercept, slope = _others_advantage(seat)
    # The paper's p (1 - p) logit p, in a form that is 0 where she is certain.
    spread_log_odds = first * xlogy(second, second) - second * xlogy(first, first)
    temperature = parameters.get("assumed_temperature", _ASSUMED_TEMPERATURE)
    # What her move gives the other's second action, less what the other must have expected.
    sway = first * second * (intercept + slope * action) - temperature * spread_log_odds
    change = parameters["learning_speed"] * (other - second) + parameters["influence"] * sway
    return {"second": (second + change).clip(0, 1)}
