"""The theory-of-mind learner's replay in a 3 x 3 game, where a distribution is a triple.

A triple stays in the processor's registers. Best replies are a set of actions, held as three bits.
There are only seven such sets, so the best replies to each are looked up in a table.
"""

from functools import lru_cache

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.compiled import inlined, kernel
from tomfit.games.matrix import Seat
from tomfit.strategies.best_reply import TIE_TOLERANCE, best_replies
from tomfit.strategies.strategy import Tracer

Triple = tuple[float, float, float]
Payoffs = tuple[Triple, Triple, Triple]
# A player's payoffs, and her table of replies: three bits for each set, packed into one number.
Side = tuple[Payoffs, int]

# A constant, so that LLVM can prove that a triple's rows do not overlap, and vectorise over lanes.
_TILE = 128


def three_action_tracer(seat: Seat, speed: Floats, sources: Integers, only_lowest: bool) -> Tracer:
    lanes, tiles = len(speed), -(-len(speed) // _TILE)
    own, other = _sides(seat)
    # About the other's action, then about her own.
    beliefs = np.full((tiles, 2, 3 * _TILE), 1 / 3)
    confidences = np.zeros((tiles, len(sources), _TILE))
    values = np.empty((0, 3, lanes))

    def trace(actions: Integers, observed: Integers) -> Floats:
        nonlocal values
        if len(values) < len(actions):
            values = np.empty((len(actions), 3, lanes))
        moves, state = (actions, observed), (beliefs, confidences)
        _trace(own, other, sources, only_lowest, speed, *moves, *state, values)
        return values[: len(actions)]

    return trace


@lru_cache(maxsize=8)
def _sides(seat: Seat) -> list[Side]:
    sets, bits = np.arange(1, 8), np.array([1, 2, 4])
    members = (sets & bits[:, None]) > 0
    sides = []
    for payoffs in (seat.scaled_payoffs, seat.scaled_other_payoffs):
        replies = bits @ (best_replies(payoffs, members / members.sum(axis=0)) > 0)
        first, second, third = map(tuple, payoffs.tolist())
        sides.append(((first, second, third), int((replies << 3 * sets).sum())))
    return sides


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
def _replies_to_belief(side: Side, belief: Triple) -> int:
    payoffs = side[0]
    first, second = _dot(payoffs[0], belief), _dot(payoffs[1], belief)
    third = _dot(payoffs[2], belief)
    bar = max(first, second, third) - TIE_TOLERANCE
    return (1 if first >= bar else 0) | (2 if second >= bar else 0) | (4 if third >= bar else 0)


@inlined
def _replies_to_set(side: Side, actions: int) -> int:
    return int(np.uint64(side[1]) >> np.uint64(3 * actions)) & 7


@inlined
def _shared_among(actions: int) -> Triple:
    first = 1.0 if actions & 1 else 0.0
    second = 1.0 if actions & 2 else 0.0
    third = 1.0 if actions & 4 else 0.0
    share = 1 / (first + second + third)
    return first * share, second * share, third * share


@kernel
def _trace(
    own: Side,
    other: Side,
    sources: Integers,
    only_lowest: bool,
    speed: Floats,
    actions: Integers,
    observed: Integers,
    beliefs: Floats,
    confidences: Floats,
    values: Floats,
) -> None:
    orders = len(sources)
    # How she would reply to each order's prediction.
    replies, predicted = np.ones((orders, _TILE), dtype=np.int64), np.ones(_TILE, dtype=np.int64)
    mixture, seen = np.zeros(3 * _TILE), np.zeros(3 * _TILE)
    rate, lower_wrong = np.zeros(_TILE), np.zeros(_TILE)
    for tile in range(len(beliefs)):
        about_other, about_self = beliefs[tile, 0], beliefs[tile, 1]
        start = np.uint64(tile * _TILE)
        count = min(_TILE, len(speed) - tile * _TILE)
        for step in range(len(actions)):
            for lane in range(count):
                source = start + np.uint64(lane)
                move = observed[step, source]
                rate[lane] = speed[source] * ((actions[step, source] | move) >= 0)
                _store(seen, lane, _certainty(float(move)))
            for lane in range(count):
                belief = _load(about_other, lane)
                _store(mixture, lane, belief)
                _store(about_other, lane, _towards(belief, _load(seen, lane), rate[lane]))
            if orders > 2:
                for lane in range(count):
                    replies[0, lane] = _replies_to_belief(own, _load(mixture, lane))
            for order in range(1, orders):
                if order == 1:
                    for lane in range(count):
                        belief = _load(about_self, lane)
                        predicted[lane], lower_wrong[lane] = _replies_to_belief(other, belief), 1.0
                        played = _certainty(float(actions[step, start + np.uint64(lane)]))
                        _store(about_self, lane, _towards(belief, played, rate[lane]))
                else:
                    her_moves = replies[sources[order]]
                    for lane in range(count):
                        predicted[lane] = _replies_to_set(other, her_moves[lane])
                if order + 2 < orders:
                    for lane in range(count):
                        replies[order, lane] = _replies_to_set(own, predicted[lane])
                confidence = confidences[tile, order]
                for lane in range(count):
                    prediction, held = _shared_among(predicted[lane]), confidence[lane]
                    _store(mixture, lane, _towards(_load(mixture, lane), prediction, held))
                    credit = _dot(prediction, _load(seen, lane))
                    if only_lowest:
                        shared = credit * (1 - lower_wrong[lane])
                        lower_wrong[lane] *= 1 - credit
                        credit -= shared * (1 - held)
                    confidence[lane] = held + rate[lane] * (credit - held)
            for action, payoffs in enumerate(own[0]):
                for lane in range(count):
                    value = _dot(payoffs, _load(mixture, lane))
                    values[step, action, start + np.uint64(lane)] = value
