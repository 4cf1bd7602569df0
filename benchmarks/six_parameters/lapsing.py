"""Reinforcement that forgets, with a softmax of its own, a bias, a habit and lapses."""

import numpy as np

CHOICE = "probabilities"
PARAMETERS = {
    "learning_rate": {"uniform": [0, 1]},
    "forgetting": {"beta": [1, 3]},
    "precision": {"log_uniform": [0.5, 32]},
    "bias": {"uniform": [-1, 1]},
    "stickiness": {"uniform": [-2, 2]},
    "lapse": {"uniform": [0, 0.3]},
}


def start(seat, parameters, lanes):
    shape = len(seat.actions), lanes
    return {"worth": np.full(shape, 0.5), "last": np.zeros(shape)}


def value(state, seat, parameters):
    logits = parameters["precision"] * state["worth"] + parameters["stickiness"] * state["last"]
    logits[0] += parameters["bias"]
    odds = np.exp(logits - logits.max(axis=0))
    return (1 - parameters["lapse"]) * odds / odds.sum(axis=0) + parameters["lapse"] / len(odds)


def learn(state, seat, parameters, action, other):
    played = np.arange(len(seat.actions))[:, None] == action
    learned = parameters["learning_rate"] * (seat.scaled_payoffs[action, other] - state["worth"])
    forgotten = parameters["forgetting"] * (0.5 - state["worth"])
    return {
        "worth": state["worth"] + np.where(played, learned, forgotten),
        "last": played.astype(float),
    }
