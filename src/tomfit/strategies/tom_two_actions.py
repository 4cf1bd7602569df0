"""The theory-of-mind learner's replay in a 2 x 2 game, where a distribution is a single number.

That number is its lean: the probability of the first action minus that of the second.
"""

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.compiled import inlined, kernel
from tomfit.games.matrix import Seat
from tomfit.strategies.best_reply import TIE_TOLERANCE
from tomfit.strategies.strategy import Tracer

_TILE = 128


def two_action_tracer(seat: Seat, speed: Floats, sources: Integers, only_lowest: bool) -> Tracer:
    lanes = len(speed)
    own_line = _advantage_line(seat.scaled_payoffs)
    other_line = _advantage_line(seat.scaled_other_payoffs)
    # Row 0 is the belief about the other; row n the confidence in order n; the last, own beliefs.
    state = np.zeros((-(-lanes // _TILE), len(sources) + 1, _TILE))
    # Only differences between values matter, so the second action's stays 0.
    values = np.zeros((0, 2, lanes))

    def trace(actions: Integers, observed: Integers) -> Floats:
        nonlocal values
        if len(values) < len(actions):
            values = np.zeros((len(actions), 2, lanes))
        _trace(own_line, other_line, sources, only_lowest, speed, actions, observed, state, values)
        return values[: len(actions)]

    return trace


def _advantage_line(payoffs: Floats) -> tuple[float, float]:
    """Return the first action's advantage as intercept and slope in the other's lean."""
    against_first, against_second = payoffs[0] - payoffs[1]
    return float(against_first + against_second) / 2, float(against_first - against_second) / 2


@inlined
def _reply(line: tuple[float, float], lean: float) -> float:
    advantage = line[0] + line[1] * lean
    first = 1.0 if advantage > TIE_TOLERANCE else 0.0
    return -1.0 if advantage < -TIE_TOLERANCE else first


@kernel
def _trace(
    own_line: tuple[float, float],
    other_line: tuple[float, float],
    sources: Integers,
    only_lowest: bool,
    speed: Floats,
    actions: Integers,
    observed: Integers,
    state: Floats,
    values: Floats,
) -> None:
    orders = len(sources)
    # How she would reply to each order's prediction.
    replies = np.zeros((orders, _TILE))
    mixture, rate, seen, expected, lower_wrong = np.zeros((5, _TILE))
    for tile in range(len(state)):
        held = state[tile]
        start = np.uint64(tile * _TILE)
        count = min(_TILE, len(speed) - tile * _TILE)
        for step in range(len(actions)):
            for lane in range(count):
                source = start + np.uint64(lane)
                action, other = actions[step, source], observed[step, source]
                rate[lane] = speed[source] if (action | other) >= 0 else 0.0
                seen[lane] = 1 - 2 * float(other)
                mixture[lane] = belief = held[0, lane]
                held[0, lane] = belief + rate[lane] * (seen[lane] - belief)
            if orders > 2:
                for lane in range(count):
                    replies[0, lane] = _reply(own_line, mixture[lane])
            if orders > 1:
                for lane in range(count):
                    belief = held[orders, lane]
                    expected[lane], lower_wrong[lane] = belief, 1.0
                    played = 1 - 2 * float(actions[step, start + np.uint64(lane)])
                    held[orders, lane] = belief + rate[lane] * (played - belief)
            for order in range(1, orders):
                her_move = expected if order == 1 else replies[sources[order]]
                for lane in range(count):
                    prediction = _reply(other_line, her_move[lane])
                    replies[order, lane] = _reply(own_line, prediction)
                    confidence = held[order, lane]
                    mixture[lane] += confidence * (prediction - mixture[lane])
                    credit = 0.5 + 0.5 * seen[lane] * prediction
                    if only_lowest:
                        shared = credit * (1 - lower_wrong[lane])
                        lower_wrong[lane] *= 1 - credit
                        credit -= shared * (1 - confidence)
                    held[order, lane] = confidence + rate[lane] * (credit - confidence)
            for lane in range(count):
                values[step, 0, start + np.uint64(lane)] = own_line[0] + own_line[1] * mixture[lane]
