"""Replay recorded rounds through a strategy."""

from collections.abc import Iterator

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.compiled import kernel
from tomfit.games.definition import AnySeat
from tomfit.play.histories import MISSED, MOVE, Histories, positions_within
from tomfit.strategies.choice import ChoiceRule, Score
from tomfit.strategies.strategy import Learner, Parameters, State, Strategy, Tracer

# A batch of values stays in the processor's cache, yet is large enough to hide Python's cost.
_LANES = 1024
_ROUNDS = 32
# For a learner in plain NumPy, whose state may hold a number for each pair of actions.
_WIDE_LANES_TIMES_PAIRS = 32_768


def log_likelihoods(
    histories: Histories,
    strategy: Strategy,
    units: Integers,
    learning: Parameters,
    choice: Parameters,
    slack: float = 0.0,
) -> Floats:
    """Return rows x choice points. Row i is `units[i]` at the i-th learning parameters.

    For the sake of speed, each entry may be off by up to `slack` nats.
    """
    block_counts = np.diff(histories.unit_starts)[units]
    rows = np.repeat(np.arange(len(units)), block_counts)
    blocks = np.repeat(histories.unit_starts[units], block_counts) + positions_within(block_counts)
    total = np.zeros((len(units), max(map(len, choice.values()), default=1)))
    slack_a_round = slack / np.maximum(histories.unit_lengths[units[rows]], 1)
    for seat, batch in _batches(histories, blocks, strategy.learner.is_plain_numpy):
        for lanes, score in _scores(strategy.choice, choice, seat, batch, slack_a_round[batch]):
            parameters = {name: values[rows[lanes]] for name, values in learning.items()}
            trace = _tracer(histories, strategy, seat, parameters, blocks[lanes])
            for actions, observed in _stretches(histories, blocks[lanes]):
                score.add(trace(actions, observed), actions)
            _add_rows(total, rows[lanes], score.total())
    return total


def _scores(
    rule: ChoiceRule, points: Parameters, seat: AnySeat, lanes: Integers, slack_a_round: Floats
) -> Iterator[tuple[Integers, Score]]:
    """Yield the lanes for which the rule's approximation is good enough, and then the others."""
    if rule.approximation and slack_a_round.any():
        options = len(seat.actions)
        allows = slack_a_round >= rule.approximation.error(points, options)
        if allows.any():
            yield lanes[allows], rule.approximation.score(points, int(allows.sum()), options)
        lanes = lanes[~allows]
    if len(lanes):
        yield lanes, rule.score(points, len(lanes))


def log_likelihoods_by_round(
    histories: Histories, strategy: Strategy, lanes: int, learning: Parameters, choice: Parameters
) -> Iterator[Floats]:
    """Yield learning points x choice points for each round, in order."""
    for block, seat in enumerate(histories.block_seats):
        blocks = np.full(lanes, block)
        trace = _tracer(histories, strategy, histories.seats[seat], learning, blocks)
        for actions, observed in _stretches(histories, blocks):
            values = trace(actions, observed)
            for step in range(len(actions)):
                score = strategy.choice.score(choice, lanes)
                score.add(values[step : step + 1], actions[step : step + 1])
                yield score.total()


def values_at_points(
    histories: Histories, strategy: Strategy, points: int, learning: Parameters
) -> Iterator[tuple[slice, Floats]]:
    """Replay every block at each of so many learning points.

    Yield a few rounds of one block at a time, with their values as rounds x actions x points.
    """
    blocks = np.arange(len(histories.block_seats))
    for seat, batch in _batches(histories, blocks, strategy.learner.is_plain_numpy, points):
        lanes = batch.repeat(points)
        parameters = {name: np.tile(values, len(batch)) for name, values in learning.items()}
        trace = _tracer(histories, strategy, seat, parameters, lanes)
        starts, stops = histories.block_starts[batch], histories.block_starts[batch + 1]
        for moves in _stretches(histories, lanes):
            values = trace(*moves)
            for place in np.flatnonzero(starts < stops).tolist():
                count = min(len(values), stops[place] - starts[place])
                own = values[:count, :, place * points : (place + 1) * points]
                yield slice(starts[place], starts[place] + count), own
            starts = starts + len(values)


def values_by_round(histories: Histories, strategy: Strategy) -> Floats:
    """Return rounds x values, for a strategy whose learner has no parameters."""
    places, values = [], []
    for seat, blocks in _batches(histories, np.arange(len(histories.block_seats))):
        trace = _tracer(histories, strategy, seat, {}, blocks)
        traced = np.concatenate([trace(*moves) for moves in _stretches(histories, blocks)])
        steps, lanes = np.nonzero(np.arange(len(traced))[:, None] < histories.block_lengths[blocks])
        places.append(histories.block_starts[blocks][lanes] + steps)
        values.append(traced[steps, :, lanes])
    return np.concatenate(values)[np.argsort(np.concatenate(places))]


def round_by_round(
    histories: Histories, strategy: Strategy, parameters: Parameters, others: Integers
) -> dict[str, Floats]:
    """Return each round's probability of the move played, and what the learner held before it.

    The parameters have one value for each unit, and `others` is the other's action in each round.
    """
    learner = strategy.learner
    units = np.repeat(np.arange(len(histories)), np.diff(histories.unit_starts))
    columns: dict[str, Floats] = {}
    for seat, blocks in _batches(histories, np.arange(len(units))):
        own = {name: values[units[blocks]] for name, values in parameters.items()}
        own |= _covariates(histories, strategy, blocks)
        state = learner.start(seat, own, len(blocks))
        starts, lengths = histories.block_starts[blocks], histories.block_lengths[blocks]
        rounds = (
            moves for both in _stretches(histories, blocks) for moves in zip(*both, strict=True)
        )
        for step, (choice, observed) in enumerate(rounds):
            play = strategy.choice.probabilities(learner.value(state, seat, own), own)
            held = {"probability": _picked(play, seat.action_in(choice))}
            held |= learner.describe(state, seat)
            if learner.predict_other and not seat.is_alone:
                predicted = learner.predict_other(state, seat, own)
                held |= {
                    f"expects_{x}": row
                    for x, row in zip(seat.other_actions, predicted, strict=True)
                }
                other = others[starts + np.minimum(step, lengths - 1)]
                held["prediction_error"] = 1 - _picked(predicted, other)
            playing = step < lengths
            for name, values in held.items():
                if name not in columns:
                    columns[name] = np.full(len(histories.actions), np.nan)
                columns[name][starts[playing] + step] = values[playing]
            state = learn_if_complete(learner, state, seat, own, choice, observed)
    return columns


def _picked(probabilities: Floats, actions: Integers) -> Floats:
    return np.where(actions == MISSED, np.nan, probabilities[actions, np.arange(len(actions))])


def _batches(
    histories: Histories, blocks: Integers, is_wide: bool = False, lanes_each: int = 1
) -> Iterator[tuple[AnySeat, Integers]]:
    """Yield positions in `blocks` that share a seat and are of similar length."""
    seats, lengths = histories.block_seats[blocks], histories.block_lengths[blocks]
    # The sort is stable, so a unit's blocks are added in an order that no other unit affects.
    by_length = np.argsort(lengths, kind="stable")
    for index, seat in enumerate(histories.seats):
        lanes = by_length[seats[by_length] == index]
        width = max(_LANES, _WIDE_LANES_TIMES_PAIRS // len(seat.actions) ** 2 if is_wide else 0)
        width = max(1, width // lanes_each)
        for first in range(0, len(lanes), width):
            yield seat, lanes[first : first + width]


def _stretches(histories: Histories, blocks: Integers) -> Iterator[tuple[Integers, Integers]]:
    """Yield both players' moves as rounds x lanes, padded with missed moves."""
    starts, stops = histories.block_starts[blocks], histories.block_starts[blocks + 1]
    longest = int((stops - starts).max())
    for first in range(0, longest, _ROUNDS):
        rounds = min(_ROUNDS, longest - first)
        yield (
            _gather(histories.actions, starts, stops, first, rounds),
            _gather(histories.observed, starts, stops, first, rounds),
        )


def _covariates(histories: Histories, strategy: Strategy, blocks: Integers) -> dict[str, Floats]:
    return {name: histories.covariates[name][blocks] for name in strategy.covariates}


def _tracer(
    histories: Histories,
    strategy: Strategy,
    seat: AnySeat,
    parameters: Parameters,
    blocks: Integers,
) -> Tracer:
    learner = strategy.learner
    parameters = {**parameters, **_covariates(histories, strategy, blocks)}
    if shortcut := learner.shortcut(seat, parameters):
        return shortcut
    state = learner.start(seat, parameters, len(blocks))

    def trace(actions: Integers, observed: Integers) -> Floats:
        nonlocal state
        for step, (action, other) in enumerate(zip(actions, observed, strict=True)):
            held = learner.value(state, seat, parameters)
            if not step:
                values = np.empty((len(actions), *held.shape))
            values[step] = held
            state = learn_if_complete(learner, state, seat, parameters, action, other)
        return values

    return trace


def learn_if_complete(
    learner: Learner,
    state: State,
    seat: AnySeat,
    parameters: Parameters,
    action: Integers,
    other: Integers,
) -> State:
    incomplete = np.flatnonzero(seat.teaches_nothing(action, other))
    if not len(incomplete):
        return learner.learn(state, seat, parameters, action, other)
    before = {name: array[..., incomplete] for name, array in state.items()}
    state = learner.learn(state, seat, parameters, np.maximum(action, 0), np.maximum(other, 0))
    for name, array in before.items():
        # A learner may start with fractions where it later keeps whole numbers.
        state[name] = state[name].astype(np.result_type(state[name], array), copy=False)
        # It may also have lengthened the array.
        state[name][tuple(map(slice, array.shape[:-1]))][..., incomplete] = array
    return state


@kernel
def _gather(
    moves: Integers, starts: Integers, stops: Integers, first: int, rounds: int
) -> Integers:
    table = np.empty((rounds, len(starts)), dtype=MOVE)
    lane = 0
    while lane < len(starts):
        # Neighbouring lanes mostly replay one block at different parameters.
        end = lane + 1
        while end < len(starts) and starts[end] == starts[lane] and stops[end] == stops[lane]:
            end += 1
        for step in range(rounds):
            position = starts[lane] + first + step
            move = moves[position] if position < stops[lane] else MISSED
            for same in range(np.uint64(lane), np.uint64(end)):
                table[step, same] = move
        lane = end
    return table


@kernel
def _add_rows(total: Floats, rows: Integers, parts: Floats) -> None:
    for lane in range(len(rows)):
        for point in range(total.shape[1]):
            total[rows[lane], point] += parts[lane, point]
