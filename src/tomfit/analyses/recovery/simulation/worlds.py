"""A population of simulated players: their strategy, their schedules and their opponents."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.play.histories import Histories
from tomfit.play.pairings import Pairings, Schedule
from tomfit.play.players import Players, draw_players
from tomfit.play.streams import Streams
from tomfit.strategies.strategy import Strategy
from tomfit.study.game import Game


@dataclass(frozen=True)
class PlayerSpec:
    """One strategy's players. Arrays run over the world's schedules; other parameters are drawn."""

    strategy: Strategy
    parameters: Mapping[str, float | Floats]
    # For subjects: how often each schedule is theirs. For opponents: how often they are met in it.
    weights: Floats


@dataclass(frozen=True)
class World:
    game: Game
    schedules: Sequence[Schedule]
    subjects: PlayerSpec
    opponents: Sequence[PlayerSpec]
    noise: float
    seed: int
    # Worlds with one topic share their random numbers, which sharpens comparisons between them.
    topic: str

    def simulate(self, players: range) -> tuple[Histories, Players]:
        streams = Streams(self.seed, self.topic, players)
        shares = np.cumsum(self.subjects.weights) / self.subjects.weights.sum()
        schedule_of = np.searchsorted(shares[:-1], streams.uniform("schedule", 1)[:, 0], "right")
        odds = np.column_stack([spec.weights[schedule_of] for spec in self.opponents])
        opponent_of = weighted_picks(odds, streams.uniform("opponent", 1)[:, 0])

        def drawn(spec: PlayerSpec, side: str, noise: float = 0.0) -> Players:
            given = {
                name: np.broadcast_to(value, len(self.schedules)).astype(float)[schedule_of]
                for name, value in spec.parameters.items()
            }
            return draw_players(spec.strategy, given, streams, side, noise)

        subjects = drawn(self.subjects, "subject", self.noise)
        opponents = [drawn(spec, "opponent") for spec in self.opponents]
        pairings = Pairings(self.schedules, schedule_of, opponent_of)
        return self.game.play(subjects, opponents, pairings, streams), subjects


def weighted_picks(weights: np.ndarray, uniforms: Floats) -> Integers:
    """Pick a column in each row, in proportion to the weights."""
    running = np.cumsum(weights, axis=1)
    return (running > uniforms[:, None] * running[:, -1:]).argmax(axis=1)
