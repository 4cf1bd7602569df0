"""The softmax probability of each round's move, at many temperatures."""

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.compiled import kernel
from tomfit.strategies.vector_math import exp


def softmax_of_moves(values: Floats, actions: Integers, temperatures: Floats) -> Floats:
    """Return rounds x points x lanes, for temperatures that broadcast to points x lanes."""
    rates = np.ones(values.shape[2]) / temperatures
    return _of_moves(np.ascontiguousarray(values), actions, rates).reshape(-1, *rates.shape)


@kernel
def _of_moves(values: Floats, actions: Integers, rates: Floats) -> Floats:
    rounds, options, lanes = values.shape
    probabilities = np.ones((rounds, rates.size))
    # All points lie in one row, which is long enough to vectorise.
    leads, flat_rates = np.empty(rates.size), rates.ravel()
    for step in range(rounds):
        row, played = probabilities[step], values[step, actions[step]]
        for option in range(options):
            if option == actions[step]:
                continue
            other = values[step, option]
            for first in range(0, len(leads), lanes):
                part = leads[first : first + lanes]
                for lane in range(lanes):
                    part[lane] = other[lane] - played[lane]
            for cell in range(len(row)):
                row[cell] += exp(leads[cell] * flat_rates[cell])
        for cell in range(len(row)):
            row[cell] = 1 / row[cell]
    return probabilities
