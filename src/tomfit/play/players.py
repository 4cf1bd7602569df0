"""Simulated players, and how they choose."""

from dataclasses import dataclass

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.games.definition import AnySeat
from tomfit.play.histories import MOVE
from tomfit.play.replay import learn_if_complete
from tomfit.play.streams import Streams
from tomfit.strategies.strategy import Parameters, Strategy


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


class Side:
    """Some of the players, each in a lane, in the course of a block."""

    def __init__(
        self,
        players: Players,
        seat: AnySeat,
        who: Integers,
        covariates: Parameters | None = None,
    ) -> None:
        self.strategy, self.seat, self._noise = players.strategy, seat, players.noise
        self.parameters = {name: values[who] for name, values in players.parameters.items()}
        self.parameters |= {name: (covariates or {})[name] for name in self.strategy.covariates}
        self.state = self.strategy.learner.start(seat, self.parameters, len(who))

    def probabilities(self) -> Floats:
        values = self.strategy.learner.value(self.state, self.seat, self.parameters)
        play = self.strategy.choice.probabilities(values, self.parameters)
        return (1 - self._noise) * play + self._noise / len(play) if self._noise else play

    def learn(self, action: Integers, other: Integers) -> None:
        self.state = self.strategy.learner.learn(
            self.state, self.seat, self.parameters, action, other
        )

    def learn_if_complete(self, action: Integers, other: Integers) -> None:
        self.state = learn_if_complete(
            self.strategy.learner, self.state, self.seat, self.parameters, action, other
        )


def pick(probabilities: Floats, uniforms: Floats) -> Integers:
    """Draw a row in each lane."""
    below, row = np.zeros(len(uniforms)), np.zeros(len(uniforms), dtype=MOVE)
    for probability in probabilities[:-1]:
        below += probability
        row += uniforms >= below
    return row
