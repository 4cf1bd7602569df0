"""Favour the actions that would have paid more than the ones she played, and slowly forget."""

import numpy as np

FAMILY = "behaviour_based"
PARAMETERS = {"memory": {"uniform": [0, 1]}}


def start(seat, parameters, lanes):
    return {"regret": np.zeros((len(seat.actions), lanes))}


def value(state, seat, parameters):
    return np.maximum(state["regret"], 0)


def learn(state, seat, parameters, action, other):
    missed_out = seat.scaled_payoffs[:, other] - seat.scaled_payoffs[action, other]
    return {"regret": parameters["memory"] * state["regret"] + missed_out}
