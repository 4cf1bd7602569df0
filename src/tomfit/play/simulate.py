"""Let strategies play each other."""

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
    # The probability that a move is replaced by a random one.
    noise: float = 0.0


def draw_players(
    strategy: Strategy, given: Parameters, streams: Streams, side: str, noise: float = 0.0
) -> Players:
    """Draw from the priors whichever parameters are not given."""
    shares = {name: streams.uniform(f"{side} {name}", 1)[:, 0] for name in strategy.parameters}
    return Players(strategy, {**strategy.at_quantiles(shares), **given}, noise)


@dataclass(frozen=True)
class Fixtures:
    """Which schedule each subject follows, and which kind of opponent she faces."""

    schedules: Sequence[Schedule]
    schedule_of: Integers
    opponent_of: Integers


def play(
    game: MatrixGame,
    subjects: Players,
    opponents: Sequence[Players],
    fixtures: Fixtures,
    streams: Streams,
) -> Histories:
    """Every kind of opponent has parameters for every subject, though each subject faces one."""
    sizes = np.array([len(schedule) for schedule in fixtures.schedules])
    block_counts = sizes[fixtures.schedule_of]
    owners = np.repeat(np.arange(len(block_counts)), block_counts)
    table = np.array([block for schedule in fixtures.schedules for block in schedule])
    rows = starts_of(sizes)[fixtures.schedule_of][owners] + positions_within(block_counts)
    roles, lengths = table[rows].T.copy()
    unit_starts, block_starts = starts_of(block_counts), starts_of(lengths)
    offsets = block_starts[:-1] - block_starts[unit_starts[owners]]
    # Each player gets as many draws as the longest schedule needs, whoever else is in her batch.
    most = int(np.add.reduceat(table[:, 1], starts_of(sizes)[:-1]).max())
    draws = [streams.uniform(f"{side} moves", most).ravel() for side in ("subject", "opponent")]
    moves = np.empty((2, block_starts[-1]), dtype=MOVE)
    kinds = 2 * fixtures.opponent_of[owners] + roles
    for kind in np.unique(kinds).tolist():
        blocks, (opponent, role) = np.flatnonzero(kinds == kind), divmod(kind, 2)
        who, steps = owners[blocks], np.arange(lengths[blocks].max())[:, None]
        # Shorter blocks play on with other draws, and those rounds are then left out.
        own_luck, other_luck = (
            one.take(who * most + offsets[blocks] + steps, mode="clip") for one in draws
        )
        one = _Side(subjects, game.seats[role], who)
        other = _Side(opponents[opponent], game.seats[1 - role], who)
        played = np.empty((2, len(steps), len(blocks)), dtype=MOVE)
        for step, (mine, theirs) in enumerate(zip(*played, strict=True)):
            mine[:], theirs[:] = one.choose(own_luck[step]), other.choose(other_luck[step])
            one.learn(mine, theirs)
            other.learn(theirs, mine)
        is_real = steps < lengths[blocks]
        places = (block_starts[blocks] + steps)[is_real]
        moves[0, places], moves[1, places] = played[0][is_real], played[1][is_real]
    return Histories(game.seats, unit_starts, block_starts, roles, moves[0], moves[1])


class _Side:
    def __init__(self, players: Players, seat: Seat, who: Integers) -> None:
        self._strategy, self._seat, self._noise = players.strategy, seat, players.noise
        self._parameters = {name: values[who] for name, values in players.parameters.items()}
        self._state = self._strategy.learner.start(seat, self._parameters, len(who))

    def choose(self, luck: Floats) -> Integers:
        values = self._strategy.learner.value(self._state, self._seat, self._parameters)
        play = self._strategy.choice.probabilities(values, self._parameters)
        if self._noise:
            play = (1 - self._noise) * play + self._noise / len(play)
        below, action = np.zeros(len(luck)), np.zeros(len(luck), dtype=MOVE)
        for probability in play[:-1]:
            below += probability
            action += luck >= below
        return action

    def learn(self, action: Integers, other: Integers) -> None:
        self._state = self._strategy.learner.learn(
            self._state, self._seat, self._parameters, action, other
        )
