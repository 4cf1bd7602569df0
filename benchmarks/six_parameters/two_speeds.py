"""Two beliefs that can swap places, with weights of either sign: there are several modes."""

import numpy as np

PARAMETERS = {
    "first_rate": {"uniform": [0, 1]},
    "second_rate": {"log_uniform": [0.01, 1]},
    "first_weight": {"uniform": [-2, 2]},
    "second_weight": {"uniform": [-2, 2]},
    "root_of_bias": {"uniform": [-0.7, 0.7]},
}


def start(seat, parameters, lanes):
    other = len(seat.other_actions)
    return {name: np.full((other, lanes), 1 / other) for name in ("first", "second")}


def value(state, seat, parameters):
    belief = sum(parameters[f"{name}_weight"] * state[name] for name in state)
    values = seat.scaled_payoffs @ belief
    values[0] += parameters["root_of_bias"] ** 2
    return values


def learn(state, seat, parameters, action, other):
    seen = np.arange(len(seat.other_actions))[:, None] == other
    return {name: held + parameters[f"{name}_rate"] * (seen - held) for name, held in state.items()}
