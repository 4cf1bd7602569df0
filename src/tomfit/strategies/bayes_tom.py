"""Bayesian theory of mind (Devaine, Hollard & Daunizeau 2014), as the VBA toolbox computes it.

Level 0 tracks the log-odds that the other plays her second action. Level k simulates an opponent of
each lower level, and learns that opponent's parameters and how likely each level is. Payoffs are
taken as they are, unscaled.

A state is flat: the entries of the simulated opponent of level j have keys that start with "j/".
"""

import math

import numpy as np
from scipy.special import expit, logit

from tomfit.arrays import Floats, Integers
from tomfit.errors import TomfitError
from tomfit.games.matrix import MatrixGame, Seat
from tomfit.strategies.biased_logistic import BIASED_LOGISTIC, FLOOR, second_action, squash
from tomfit.strategies.priors import Normal
from tomfit.strategies.strategy import Learner, Parameter, Parameters, State, Strategy

# Her own payoffs and the other's.
Tables = tuple[Floats, Floats]

_LIMITS = (-math.inf, math.inf)
_STEP = 1e-4
_OPENING_LOGIT_DILUTION = -2.0


def bayesian_theory_of_mind(level: int, game: MatrixGame) -> Strategy:
    if game.seats[0].payoffs.shape != (2, 2):
        raise TomfitError(f"bayes_tom{level} needs a 2 x 2 game. Remove it, or change the game.")

    def learning_of(parameters: Parameters) -> list[Floats]:
        return [
            parameters[key] for key in ("log_volatility", "logit_dilution") if key in parameters
        ]

    def start(seat: Seat, parameters: Parameters, lanes: int) -> State:
        count = len(learning_of(parameters)) + 2
        state = _start(level, (seat.payoffs, seat.other_payoffs), count, lanes)
        if "logit_dilution" in parameters:
            for lower in range(level):
                state[f"means{lower}"][1] = _OPENING_LOGIT_DILUTION
        return state

    def value(state: State, seat: Seat, parameters: Parameters) -> Floats:
        advantage = _advantage(level, state, seat.payoffs)
        return np.array([np.zeros_like(advantage), advantage])

    def learn(
        state: State, seat: Seat, parameters: Parameters, action: Integers, other: Integers
    ) -> State:
        tables = seat.payoffs, seat.other_payoffs
        return _update(level, state, tables, learning_of(parameters), action, other)

    def describe(state: State, seat: Seat) -> dict[str, Floats]:
        second = _prediction(level, state)
        beliefs = zip(seat.other_actions, (1 - second, second), strict=True)
        levels = enumerate(state["levels"]) if level > 1 else []
        return {f"belief_{name}": belief for name, belief in beliefs} | {
            f"level_belief_{lower}": belief for lower, belief in levels
        }

    def standard(points: int) -> Parameter:
        return Parameter(Normal(0, 1), points, _LIMITS)

    return Strategy(
        f"bayes_tom{level}",
        "theory_of_mind" if level else "behaviour_based",
        Learner(start, value, learn, describe),
        BIASED_LOGISTIC,
        {"log_volatility": standard(40), "log_temperature": standard(24), "bias": standard(24)},
        optional={"logit_dilution": standard(16)} if level > 1 else {},
        uses_payoff_scale=True,
    )


def _start(level: int, tables: Tables, count: int, lanes: int) -> State:
    """`count` is the number of parameters: the learning ones, then log temperature and bias."""
    if level == 0:
        return {"mean": np.zeros(lanes), "variance": np.ones(lanes)}
    state = {"levels": np.full((level, lanes), 1 / level)}
    for lower in range(level):
        opponent, means = _start(lower, tables[::-1], count, lanes), np.zeros((count, lanes))
        state |= _model_of(
            lower, [opponent] * (count - 1), tables[1], means, np.ones((count, lanes))
        )
    return state


def _prediction(level: int, state: State) -> Floats:
    """Return her probability that the other plays her second action."""
    if level == 0:
        return squash(state["mean"] / np.sqrt(1 + 0.36 * state["variance"]))
    total = np.zeros(state["levels"].shape[1])
    for lower, belief in enumerate(state["levels"]):
        total += belief * squash(state[f"odds{lower}"] / np.sqrt(1 + 0.36 * _spread(lower, state)))
    return total


def _advantage(level: int, state: State, payoffs: Floats) -> Floats:
    against_first, against_second = payoffs[1] - payoffs[0]
    return against_first + (against_second - against_first) * _prediction(level, state)


def _spread(lower: int, state: State) -> Floats:
    """Return the variance of a simulated opponent's log-odds."""
    terms = state[f"variances{lower}"] * state[f"gradient{lower}"] ** 2
    return sum(terms[1:], terms[0])


def _update(
    level: int,
    state: State,
    tables: Tables,
    learning: list[Floats],
    action: Integers,
    other: Integers,
) -> State:
    volatility = np.exp(np.minimum(learning[0], 700))
    if level == 0:
        expected = squash(state["mean"])
        variance = 1 / (1 / (state["variance"] + volatility) + expected * (1 - expected))
        return {"mean": _clamp(state["mean"] + variance * (other - expected)), "variance": variance}
    levels = _level_beliefs(state, learning, other) if level > 1 else state["levels"]
    updated = {"levels": levels}
    for lower, belief in enumerate(levels):
        expected, gradient = squash(state[f"odds{lower}"]), state[f"gradient{lower}"]
        variances = state[f"variances{lower}"].copy()
        variances[0] += volatility
        variances = 1 / (1 / variances + belief * expected * (1 - expected) * gradient**2)
        means = _clamp(
            state[f"means{lower}"] + variances * gradient * (belief * (other - expected))
        )
        prefix = f"{lower}/"
        before = {key[len(prefix) :]: one for key, one in state.items() if key.startswith(prefix)}
        # The opponent at the means, and again with each learning parameter nudged.
        nudges = np.eye(len(learning) + 1, len(learning), -1)[..., None] * _steps(means[:-2])
        opponents = [
            _update(lower, before, tables[::-1], list(means[:-2] + nudge), other, action)
            for nudge in nudges
        ]
        updated |= _model_of(lower, opponents, tables[1], means, variances)
    return updated


def _level_beliefs(state: State, learning: list[Floats], other: Integers) -> Floats:
    levels = state["levels"].copy()
    if len(learning) > 1:
        levels += squash(learning[1]) * (1 / len(levels) - levels)
    for lower in range(len(levels)):
        # VBA's approximation of exp(E[log likelihood]).
        odds, spread = state[f"odds{lower}"] * (2 * other - 1), _spread(lower, state)
        levels[lower] *= expit((odds - 0.319 * spread**0.781) / np.sqrt(1 + 0.205 * spread**0.870))
    # VBA stores all but the last as log-odds, and reads them back with a floor.
    levels = FLOOR + (1 - 2 * FLOOR) * levels / np.maximum(sum(levels[1:], levels[0]), 1e-300)
    levels[-1] = np.maximum(1 - sum(levels[1:-1], levels[0]), 0)
    return levels


def _model_of(
    lower: int, opponents: list[State], payoffs: Floats, means: Floats, variances: Floats
) -> State:
    """Store the first opponent, her log-odds and their gradient. The others were nudged."""
    advantage, *nudged = (_advantage(lower, opponent, payoffs) for opponent in opponents)
    steps, (log_temperature, bias) = _steps(means), means[-2:]
    odds, *moved = (
        logit(second_action(*arguments))
        for arguments in [
            *((one, log_temperature, bias) for one in [advantage, *nudged]),
            (advantage, log_temperature + steps[-2], bias),
            (advantage, log_temperature, bias + steps[-1]),
        ]
    )
    own = {"odds": odds, "gradient": (moved - odds) / steps, "means": means, "variances": variances}
    return {f"{key}{lower}": one for key, one in own.items()} | {
        f"{lower}/{key}": one for key, one in opponents[0].items()
    }


def _steps(means: Floats) -> Floats:
    return _STEP * np.where(np.abs(means) >= 1, means, 1.0)


def _clamp(log_odds: Floats) -> Floats:
    """Leave log-odds nearly as they are, but within about 20.7 of zero."""
    return logit(squash(log_odds))
