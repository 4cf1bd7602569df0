"""Let two strategies play each other."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.games.matrix import MatrixGame, Seat
from tomfit.play.histories import MOVE, Histories, positions_within, starts_of
from tomfit.play.streams import Streams
from tomfit.strategies.strategy import Parameters, Strategy

# One player's blocks, as (role, rounds).
Schedule = Sequence[tuple[int, int]]


@dataclass(frozen=True)
class Players:
    strategy: Strategy
    parameters: Parameters


def draw_players(strategy: Strategy, streams: Streams, side: str) -> Players:
    """Draw each player's parameters from the priors."""
    shares = {name: streams.uniform(f"{side} {name}", 1)[:, 0] for name in strategy.parameters}
    return Players(strategy, strategy.at_quantiles(shares))


def play(
    game: MatrixGame,
    subjects: Players,
    opponents: Players,
    schedules: Sequence[Schedule],
    streams: Streams,
    most_rounds: int,
) -> Histories:
    """Play each subject's schedule. `most_rounds` bounds the schedules of all batches alike."""
    block_counts = np.array([len(schedule) for schedule in schedules])
    roles, lengths = np.array([block for schedule in schedules for block in schedule]).T.copy()
    unit_starts, block_starts = starts_of(block_counts), starts_of(lengths)
    owners = np.repeat(np.arange(len(schedules)), block_counts)
    offsets = block_starts[:-1] - block_starts[unit_starts[owners]]
    luck = [streams.uniform(f"{side} moves", most_rounds) for side in ("subject", "opponent")]
    moves = np.empty((2, block_starts[-1]), dtype=MOVE)
    for role in np.unique(roles):
        blocks = np.flatnonzero(roles == role)
        who, longest = owners[blocks], lengths[blocks].max()
        # Shorter blocks play on with stale draws, and those rounds are then left out.
        columns = np.minimum(offsets[blocks] + np.arange(longest)[:, None], most_rounds - 1)
        one = _Side(subjects, game.seats[role], who)
        other = _Side(opponents, game.seats[1 - role], who)
        played = np.empty((2, longest, len(blocks)), dtype=MOVE)
        for step in range(longest):
            played[0, step] = one.choose(luck[0][who, columns[step]])
            played[1, step] = other.choose(luck[1][who, columns[step]])
            one.learn(played[0, step], played[1, step])
            other.learn(played[1, step], played[0, step])
        lanes = np.repeat(np.arange(len(blocks)), lengths[blocks])
        steps = positions_within(lengths[blocks])
        moves[:, block_starts[blocks][lanes] + steps] = played[:, steps, lanes]
    return Histories(game.seats, unit_starts, block_starts, roles, moves[0], moves[1])


class _Side:
    def __init__(self, players: Players, seat: Seat, who: Integers) -> None:
        self._strategy, self._seat = players.strategy, seat
        self._parameters = {name: values[who] for name, values in players.parameters.items()}
        self._state = self._strategy.learner.start(seat, self._parameters, len(who))

    def choose(self, luck: Floats) -> Integers:
        values = self._strategy.learner.value(self._state, self._seat, self._parameters)
        probabilities = self._strategy.choice.probabilities(values, self._parameters)
        return (luck >= np.cumsum(probabilities[:-1], axis=0)).sum(axis=0)

    def learn(self, action: Integers, other: Integers) -> None:
        self._state = self._strategy.learner.learn(
            self._state, self._seat, self._parameters, action, other
        )
