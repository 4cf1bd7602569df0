"""The theory-of-mind learner's replay in a 3 x 3 game, where a distribution is a triple.

A triple stays in the processor's registers, while the general learner goes through memory for
each of its steps.
"""

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.compiled import inlined, kernel
from tomfit.games.matrix import Seat
from tomfit.strategies.best_reply import TIE_TOLERANCE
from tomfit.strategies.strategy import Tracer

Triple = tuple[float, float, float]
Payoffs = tuple[Triple, Triple, Triple]

# A constant, so that LLVM can prove that a triple's rows do not overlap, and vectorise over lanes.
_TILE = 64


def three_action_tracer(seat: Seat, speed: Floats, sources: Integers, only_lowest: bool) -> Tracer:
    lanes, tiles = len(speed), -(-len(speed) // _TILE)
    payoffs = tuple(
        tuple(map(tuple, table.tolist()))
        for table in (seat.scaled_payoffs, seat.scaled_other_payoffs)
    )
    # About the other's action, then about her own.
    beliefs = np.full((tiles, 2, 3 * _TILE), 1 / 3)
    confidences = np.zeros((tiles, len(sources), _TILE))
    values = np.empty((0, 3, lanes))

    def trace(actions: Integers, observed: Integers) -> Floats:
        nonlocal values
        if len(values) < len(actions):
            values = np.empty((len(actions), 3, lanes))
        moves, state = (actions, observed), (beliefs, confidences)
        _trace(*payoffs, sources, only_lowest, speed, *moves, *state, values)
        return values[: len(actions)]

    return trace


@inlined
def _load(rows: Floats, lane: int) -> Triple:
    return rows[lane], rows[_TILE + lane], rows[2 * _TILE + lane]


@inlined
def _store(rows: Floats, lane: int, triple: Triple) -> None:
    rows[lane], rows[_TILE + lane], rows[2 * _TILE + lane] = triple


@inlined
def _dot(one: Triple, other: Triple) -> float:
    return one[0] * other[0] + one[1] * other[1] + one[2] * other[2]


@inlined
def _towards(start: Triple, target: Triple, share: float) -> Triple:
    return (
        start[0] + share * (target[0] - start[0]),
        start[1] + share * (target[1] - start[1]),
        start[2] + share * (target[2] - start[2]),
    )


@inlined
def _certainty(move: float) -> Triple:
    return 1.0 if move == 0 else 0.0, 1.0 if move == 1 else 0.0, 1.0 if move == 2 else 0.0


@inlined
def _expected_payoffs(payoffs: Payoffs, belief: Triple) -> Triple:
    return _dot(payoffs[0], belief), _dot(payoffs[1], belief), _dot(payoffs[2], belief)


@inlined
def _best_replies(payoffs: Payoffs, belief: Triple) -> Triple:
    first, second, third = _expected_payoffs(payoffs, belief)
    bar = max(first, second, third) - TIE_TOLERANCE
    first = 1.0 if first >= bar else 0.0
    second = 1.0 if second >= bar else 0.0
    third = 1.0 if third >= bar else 0.0
    share = 1 / (first + second + third)
    return first * share, second * share, third * share


@kernel
def _trace(
    payoffs: Payoffs,
    other_payoffs: Payoffs,
    sources: Integers,
    only_lowest: bool,
    speed: Floats,
    actions: Integers,
    observed: Integers,
    beliefs: Floats,
    confidences: Floats,
    values: Floats,
) -> None:
    predictions = np.zeros((len(sources), 3 * _TILE))
    mixture, first_prediction = np.zeros(3 * _TILE), predictions[0]
    rate, played, seen, lower_wrong = np.zeros((4, _TILE))
    for tile in range(len(beliefs)):
        about_other, about_self = beliefs[tile, 0], beliefs[tile, 1]
        start = np.uint64(tile * _TILE)
        count = min(_TILE, len(speed) - tile * _TILE)
        for step in range(len(actions)):
            for lane in range(count):
                source = start + np.uint64(lane)
                action, other = actions[step, source], observed[step, source]
                rate[lane] = speed[source] * ((action | other) >= 0)
                played[lane], seen[lane] = action, other
            for lane in range(_TILE):
                belief = _load(about_other, lane)
                _store(mixture, lane, belief)
                _store(first_prediction, lane, belief)
                _store(about_other, lane, _towards(belief, _certainty(seen[lane]), rate[lane]))
            for order in range(1, len(sources)):
                predicted, confidence = predictions[order], confidences[tile, order]
                if order == 1:
                    for lane in range(_TILE):
                        belief = _load(about_self, lane)
                        _store(predicted, lane, _best_replies(other_payoffs, belief))
                        belief = _towards(belief, _certainty(played[lane]), rate[lane])
                        _store(about_self, lane, belief)
                    lower_wrong[:] = 1.0
                else:
                    lower = predictions[sources[order]]
                    for lane in range(_TILE):
                        expected = _best_replies(payoffs, _load(lower, lane))
                        _store(predicted, lane, _best_replies(other_payoffs, expected))
                for lane in range(_TILE):
                    prediction, held = _load(predicted, lane), confidence[lane]
                    _store(mixture, lane, _towards(_load(mixture, lane), prediction, held))
                    credit = _dot(prediction, _certainty(seen[lane]))
                    if only_lowest:
                        shared = credit * (1 - lower_wrong[lane])
                        lower_wrong[lane] *= 1 - credit
                        credit -= shared * (1 - held)
                    confidence[lane] = held + rate[lane] * (credit - held)
            for action in range(3):
                row = payoffs[action]
                for lane in range(count):
                    values[step, action, start + np.uint64(lane)] = _dot(row, _load(mixture, lane))
