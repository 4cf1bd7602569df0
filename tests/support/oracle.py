"""The paper's equations read literally and recursively, sharing nothing with tomfit's code.

It keeps a belief for every order, and is far too slow for anything but tests.
"""

from itertools import product

import numpy as np


def _best_reply(values):
    best = values >= values.max() - 1e-12
    return best / best.sum()


def _prediction(own, other, beliefs, order, reading):
    confidences = np.zeros(order - 1)
    if order > 1:
        confidences[-1 if reading == "highest" else 0] = 1
    return _best_reply(_values(other, own, beliefs[1 : order + 1], confidences, reading))


def _values(own, other, beliefs, confidences, reading):
    values = own @ beliefs[0]
    for order, confidence in enumerate(confidences, start=1):
        if confidence:
            predicted = _prediction(own, other, beliefs, order, reading)
            values = confidence * (own @ predicted) + (1 - confidence) * values
    return values


def _after_lowest_order(confidences, credits, speed):
    """Average over the ways in which tied predictions could have fallen."""
    expected = np.zeros(len(confidences))
    for was_right in product([False, True], repeat=len(credits)):
        after = (1 - speed) * confidences + speed * np.array(was_right)
        for level, is_right in enumerate(was_right):
            if is_right and any(was_right[:level]):
                after[level] = confidences[level]
        expected += np.where(was_right, credits, 1 - credits).prod() * after
    return expected


def tom_values(trials, game, order, speed, reading="highest", update="every_order"):
    """Yield the action played and all actions' values, for each round with a known move."""
    for _, block in trials.groupby("block"):
        role = block["role"].iloc[0]
        (other_role,) = set(game["payoffs"]) - {role}
        own, other = (np.array(game["payoffs"][name], float) for name in (role, other_role))
        own, other = own / (np.ptp(own) or 1), other / (np.ptp(other) or 1)
        sizes = [own.shape[1 - level % 2] for level in range(order + 1)]
        beliefs = [np.full(size, 1 / size) for size in sizes]
        confidences = np.zeros(order)
        for moves in block[["opponent_action", "action"]].to_numpy(float):
            if not np.isnan(moves[1]):
                yield int(moves[1]), _values(own, other, beliefs, confidences, reading)
            if np.isnan(moves).any():
                continue
            credits = np.array(
                [
                    _prediction(own, other, beliefs, level, reading)[int(moves[0])]
                    for level in range(1, order + 1)
                ]
            )
            if update == "lowest_order":
                confidences = _after_lowest_order(confidences, credits, speed)
            else:
                confidences = (1 - speed) * confidences + speed * credits
            for level, belief in enumerate(beliefs):
                belief *= 1 - speed
                belief[int(moves[level % 2])] += speed


def tom_log_likelihoods(trials, game, order, speed, temperatures, *readings):
    total = np.zeros(len(temperatures))
    for action, values in tom_values(trials, game, order, speed, *readings):
        scaled = values[:, None] / temperatures
        total += scaled[action] - np.logaddexp.reduce(scaled, axis=0)
    return total


def pennies_tom0_surface(trials, speeds, temperatures):
    """Return speeds x temperatures for a matcher in one complete block."""
    belief_in_one = np.full(len(speeds), 0.5)
    total = np.zeros((len(speeds), len(temperatures)))
    for action, other in trials[["action", "opponent_action"]].to_numpy():
        margin = (2 * belief_in_one - 1) * (2 * action - 1)
        total -= np.logaddexp(0, -margin[:, None] / temperatures)
        belief_in_one += speeds * (other - belief_in_one)
    return total
