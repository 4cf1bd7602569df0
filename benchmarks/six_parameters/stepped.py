"""Follow best replies and an aspiration. Both flip as parameters move: the likelihood has steps."""

import numpy as np

PARAMETERS = {
    "belief_rate": {"uniform": [0, 1]},
    "payoff_rate": {"uniform": [0, 1]},
    "aspiration": {"uniform": [0, 1]},
    "reply_weight": {"uniform": [0, 1]},
    "stay_weight": {"uniform": [0, 1]},
}


def start(seat, parameters, lanes):
    own, other = seat.payoffs.shape
    return {
        "belief": np.full((other, lanes), 1 / other),
        "payoff": np.full(lanes, 0.5),
        "last": np.zeros((own, lanes)),
    }


def value(state, seat, parameters):
    expected = seat.scaled_payoffs @ state["belief"]
    is_best = expected >= expected.max(axis=0) - 1e-12
    stays = np.where(state["payoff"] > parameters["aspiration"], 1, -1) * state["last"]
    return parameters["reply_weight"] * is_best + parameters["stay_weight"] * stays


def learn(state, seat, parameters, action, other):
    seen = np.arange(len(seat.other_actions))[:, None] == other
    surprise = seat.scaled_payoffs[action, other] - state["payoff"]
    return {
        "belief": state["belief"] + parameters["belief_rate"] * (seen - state["belief"]),
        "payoff": state["payoff"] + parameters["payoff_rate"] * surprise,
        "last": (np.arange(len(seat.actions))[:, None] == action).astype(float),
    }
