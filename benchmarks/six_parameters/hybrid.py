"""Reinforcement with two rates, mixed with beliefs, and a habit. The temperature is the sixth."""

import numpy as np

PARAMETERS = {
    "gain_rate": {"uniform": [0, 1]},
    "loss_rate": {"uniform": [0, 1]},
    "belief_rate": {"uniform": [0, 1]},
    "belief_weight": {"uniform": [0, 1]},
    "stickiness": {"uniform": [-0.5, 0.5]},
}


def start(seat, parameters, lanes):
    own, other = seat.payoffs.shape
    return {
        "worth": np.full((own, lanes), 0.5),
        "belief": np.full((other, lanes), 1 / other),
        "last": np.zeros((own, lanes)),
    }


def value(state, seat, parameters):
    weight, expected = parameters["belief_weight"], seat.scaled_payoffs @ state["belief"]
    habit = parameters["stickiness"] * state["last"]
    return weight * expected + (1 - weight) * state["worth"] + habit


def learn(state, seat, parameters, action, other):
    played = np.arange(len(seat.actions))[:, None] == action
    seen = np.arange(len(seat.other_actions))[:, None] == other
    surprise = seat.scaled_payoffs[action, other] - state["worth"]
    rate = np.where(surprise > 0, parameters["gain_rate"], parameters["loss_rate"])
    return {
        "worth": state["worth"] + played * rate * surprise,
        "belief": state["belief"] + parameters["belief_rate"] * (seen - state["belief"]),
        "last": played.astype(float),
    }
