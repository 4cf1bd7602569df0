"""A population of simulated players: their strategy, their schedules and their opponents."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.play.histories import Histories
from tomfit.play.pairings import Pairings, Schedule
from tomfit.play.players import Players, draw_players
from tomfit.play.streams import Streams
from tomfit.play.switchers import Switchers, Timing, draw_switchers
from tomfit.strategies.strategy import Parameters, Strategy
from tomfit.study.game import Game


@dataclass(frozen=True)
class PlayerSpec:
    """One strategy's players. Arrays run over the world's schedules; other parameters are drawn."""

    strategy: Strategy
    parameters: Mapping[str, float | Floats]
    # For subjects: how often each schedule is theirs. For opponents: how often they are met in it.
    weights: Floats


@dataclass(frozen=True)
class SwitcherSpec:
    """Players who switch. Each stage takes its parameters from a schedule that it picks itself."""

    stages: Sequence[PlayerSpec]
    timing: Timing
    # How often each schedule is theirs.
    weights: Floats


@dataclass(frozen=True)
class World:
    game: Game
    schedules: Sequence[Schedule]
    subjects: PlayerSpec | SwitcherSpec
    opponents: Sequence[PlayerSpec]
    noise: float
    seed: int
    # Worlds with one topic share their random numbers, which sharpens comparisons between them.
    topic: str

    def simulate(self, players: range) -> tuple[Histories, Players | Switchers]:
        streams = Streams(self.seed, self.topic, players)

        def picked(weights: Floats, purpose: str) -> Integers:
            shares = np.cumsum(weights) / weights.sum()
            return np.searchsorted(shares[:-1], streams.uniform(purpose, 1)[:, 0], "right")

        def given(spec: PlayerSpec, schedules: Integers) -> Parameters:
            return {
                name: np.broadcast_to(value, len(self.schedules)).astype(float)[schedules]
                for name, value in spec.parameters.items()
            }

        own, schedule_of = self.subjects, picked(self.subjects.weights, "schedule")
        odds = np.column_stack([spec.weights[schedule_of] for spec in self.opponents])
        opponent_of = weighted_picks(odds, streams.uniform("opponent", 1)[:, 0])
        pairings = Pairings(self.schedules, schedule_of, opponent_of)
        subjects: Players | Switchers
        if isinstance(own, SwitcherSpec):
            stages = [
                (spec.strategy, given(spec, picked(spec.weights, f"stage {index}")))
                for index, spec in enumerate(own.stages)
            ]
            subjects = draw_switchers(stages, own.timing, pairings.most_rounds, streams, self.noise)
        else:
            parameters = given(own, schedule_of)
            subjects = draw_players(own.strategy, parameters, streams, "subject", self.noise)
        opponents = [
            draw_players(spec.strategy, given(spec, schedule_of), streams, "opponent")
            for spec in self.opponents
        ]
        return self.game.play(subjects, opponents, pairings, streams), subjects


def weighted_picks(weights: np.ndarray, uniforms: Floats) -> Integers:
    """Pick a column in each row, in proportion to the weights."""
    running = np.cumsum(weights, axis=1)
    return (running > uniforms[:, None] * running[:, -1:]).argmax(axis=1)
