"""Simulated players who change strategy, or parameters, in the course of their rounds.

A spell is a stretch of rounds under one strategy and one set of parameters. It outlasts the end of
a block, and its learner has seen the rounds before it as if she had always used it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.errors import TomfitError
from tomfit.games.definition import AnySeat
from tomfit.play.players import Players, Side
from tomfit.play.streams import Streams
from tomfit.strategies.strategy import Parameters, Strategy

# A strategy, and the parameters that are not to be drawn, each with a value for every player.
Stage = tuple[Strategy, Parameters]


@dataclass(frozen=True)
class Timing:
    """When players switch: at given rounds, or else at a rate."""

    # The first round of each later stage, counted from 1 through her blocks.
    at: tuple[int, ...] = ()
    # Before each round, the probability that she draws a stage and its parameters afresh.
    rate: float = 0.0

    @classmethod
    def at_rounds(cls, at: Sequence[int], stages: int, rounds: int | None) -> "Timing":
        """Check them against the number of stages, and of her rounds where that is known."""
        if stages < 2:
            raise TomfitError(
                "switch_at needs two strategies or more. For a change of parameters, list the "
                "same strategy twice."
            )
        if len(at) != stages - 1:
            raise TomfitError(
                f"switch_at lists {len(at)}, but {stages} strategies need {stages - 1}: the first "
                "round of each but the first. The list is one player's switches, not a sweep. To "
                "compare times of switching, give each its own switchers."
            )
        if any(later <= earlier for earlier, later in pairwise(at)):
            raise TomfitError("Each round in switch_at must be later than the one before it.")
        if rounds is not None and at[-1] > rounds:
            raise TomfitError(
                f"switch_at has round {at[-1]}, but she plays only {rounds} in all her blocks. "
                "Switch earlier, or give more rounds."
            )
        return cls(at=tuple(at))


@dataclass(frozen=True)
class Switchers:
    # Their parameters have a value for each spell of that stage.
    stages: Sequence[Players]
    # As players x rounds: her stage, and which of its spells she is in.
    stage_of: Integers
    spell_of: Integers

    @property
    def strategies(self) -> list[Strategy]:
        return [stage.strategy for stage in self.stages]

    @property
    def parameters(self) -> dict[str, Floats]:
        """As players x rounds, and NaN where her strategy has no such parameter."""
        found: dict[str, Floats] = {}
        for index, stage in enumerate(self.stages):
            is_used = self.stage_of == index
            for name, values in stage.parameters.items():
                by_round = found.setdefault(name, np.full(is_used.shape, np.nan))
                by_round[is_used] = values[self.spell_of[is_used]]
        return found


def draw_switchers(
    stages: Sequence[Stage], timing: Timing, rounds: int, streams: Streams, noise: float = 0.0
) -> Switchers:
    """Lay out so many rounds for each player, and draw whichever parameters are not given."""
    # A spell can start only in certain rounds, each of which has random numbers of its own.
    if timing.at:
        slot_of = np.searchsorted(timing.at, np.arange(1, rounds + 1), "right")
        stage_in = np.tile(np.arange(len(stages)), (len(streams.players), 1))
        starts = np.ones(stage_in.shape, dtype=bool)
    else:
        slot_of = np.arange(rounds)
        stage_in = (streams.uniform("subject stages", rounds) * len(stages)).astype(np.int64)
        starts = streams.uniform("subject switches", rounds) < timing.rate
        starts[:, 0] = True
    slots = len(starts[0])
    drawn, spell_in = [], np.zeros_like(stage_in)
    for index, (strategy, given) in enumerate(stages):
        spells = np.nonzero(starts & (stage_in == index))
        spell_in[spells] = np.arange(len(spells[0]))
        shares = {
            name: streams.uniform(f"subject {name}", slots)[spells] for name in strategy.parameters
        }
        own = {name: values[spells[0]] for name, values in given.items()}
        drawn.append(Players(strategy, strategy.at_quantiles(shares) | own, noise))
    latest = np.maximum.accumulate(starts * np.arange(slots), axis=1)[:, slot_of]
    stage_of, spell_of = (np.take_along_axis(each, latest, axis=1) for each in (stage_in, spell_in))
    return Switchers(drawn, stage_of, spell_of)


class SwitchingSide:
    """Like `Side`, with a learner for each spell of each lane. All of them see every round."""

    def __init__(self, switchers: Switchers, seat: AnySeat, places: Integers) -> None:
        """`places` finds each round of each lane among the players x rounds."""
        stage_of, spell_of = switchers.stage_of.ravel()[places], switchers.spell_of.ravel()[places]
        lanes = places.shape[1]
        self._sides: list[tuple[Side, Integers]] = []
        # As rounds x lanes: whose turn it is, among the learners of all the sides.
        self._chooser, self._step, learners = np.zeros_like(places), 0, 0
        for index, stage in enumerate(switchers.stages):
            is_used = stage_of == index
            if is_used.any():
                pairs = (spell_of * lanes + np.arange(lanes))[is_used]
                distinct, numbers = np.unique(pairs, return_inverse=True)
                self._sides.append((Side(stage, seat, distinct // lanes), distinct % lanes))
                self._chooser[is_used] = learners + numbers
                learners += len(distinct)

    def probabilities(self) -> Floats:
        of_all = np.hstack([side.probabilities() for side, _ in self._sides])
        return of_all[:, self._chooser[self._step]]

    def learn_if_complete(self, action: Integers, other: Integers) -> None:
        """Take in a round, and go on to the next."""
        for side, lanes in self._sides:
            side.learn_if_complete(action[lanes], other[lanes])
        self._step += 1
