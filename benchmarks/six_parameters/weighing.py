"""Weigh traces of both players' moves, with normal priors. The temperature is the sixth.

A slow trace with a large weight is like a faster one with a small weight, so ridges are curved.
"""

import numpy as np

PARAMETERS = {
    "logit_own_rate": {"normal": [0, 1.5]},
    "logit_other_rate": {"normal": [0, 1.5]},
    "own_weight": {"normal": [0, 0.5]},
    "reply_weight": {"normal": [0.5, 1]},
    "bias": {"normal": [0, 0.2]},
}


def start(seat, parameters, lanes):
    own, other = seat.payoffs.shape
    return {"own": np.full((own, lanes), 1 / own), "other": np.full((other, lanes), 1 / other)}


def value(state, seat, parameters):
    expected = seat.scaled_payoffs @ state["other"]
    values = parameters["own_weight"] * state["own"] + parameters["reply_weight"] * expected
    values[0] += parameters["bias"]
    return values


def learn(state, seat, parameters, action, other):
    learned = {}
    for side, move in (("own", action), ("other", other)):
        rate = 1 / (1 + np.exp(-parameters[f"logit_{side}_rate"]))
        seen = np.arange(len(state[side]))[:, None] == move
        learned[side] = state[side] + rate * (seen - state[side])
    return learned
