"""Play each recorded unit's blocks again, with both sides drawn from their posteriors."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from tomfit.arrays import Floats, Integers
from tomfit.play.histories import MISSED, Histories, positions_within
from tomfit.play.pairings import Pairings, Schedule
from tomfit.play.players import Players
from tomfit.play.streams import Streams
from tomfit.strategies.strategy import Strategy
from tomfit.study.fitted_players import from_posteriors
from tomfit.study.game import Game

REPLICATES = 100
# Bounds on the memory: players at a time x their rounds, and x their actions.
_MOST_ROUNDS, _MOST_VALUES = 2_000_000, 200_000


class Posterior:
    """A strategy and its parameters for each replicate of each unit, the units slowest."""

    def __init__(
        self,
        histories: Histories,
        strategies: Sequence[Strategy],
        probabilities: Floats,
        random: Generator,
    ) -> None:
        drawn = np.array([random.choice(len(row), REPLICATES, p=row) for row in probabilities])
        used, kinds = np.unique(drawn, return_inverse=True)
        self.kinds: Integers = kinds.ravel()
        # By kind: the units that ever take it, and players for all their replicates.
        self._units = [np.flatnonzero((drawn == column).any(axis=1)) for column in used]
        self._players = [
            from_posteriors(histories.chosen(units), strategies[column], REPLICATES, random)
            for column, units in zip(used, self._units, strict=True)
        ]

    def __len__(self) -> int:
        return len(self._players)

    def players(self, kind: int, lanes: Integers) -> Players:
        """Lanes of another kind get parameters too, which nobody uses."""
        units, players = self._units[kind], self._players[kind]
        places = np.searchsorted(units, lanes // REPLICATES).clip(max=len(units) - 1)
        rows = places * REPLICATES + lanes % REPLICATES
        chosen = {name: values[rows] for name, values in players.parameters.items()}
        return replace(players, parameters=chosen)


def replicates(
    game: Game, recorded: Histories, own: Posterior, other: Posterior, seed: int
) -> Iterator[Histories]:
    """Yield the replicates, in which the same moves are missed as in the record."""
    moves = np.empty((2, REPLICATES, len(recorded.actions)), dtype=recorded.actions.dtype)
    schedules, starts = _schedules(recorded), recorded.block_starts[recorded.unit_starts]
    options = max(len(seat.actions) for seat in game.seats)
    most = max(1, min(_MOST_ROUNDS // int(recorded.unit_lengths.max()), _MOST_VALUES // options))
    for kind in range(len(own)):
        of_kind = np.flatnonzero(own.kinds == kind)
        for first in range(0, len(of_kind), most):
            lanes = of_kind[first : first + most]
            units, replicate = np.divmod(lanes, REPLICATES)
            played = game.play(
                own.players(kind, lanes),
                [other.players(opponent, lanes) for opponent in range(len(other))],
                Pairings(schedules, units, other.kinds[lanes], skips_missed=True),
                Streams(seed, f"replicates of kind {kind}", range(first, first + len(lanes))),
            )
            lengths = played.unit_lengths
            rounds = starts[units].repeat(lengths) + positions_within(lengths)
            moves[:, replicate.repeat(lengths), rounds] = played.actions, played.observed
    moves[0][:, recorded.actions == MISSED] = MISSED
    moves[1][:, recorded.observed == MISSED] = MISSED
    for actions, observed in zip(*moves, strict=True):
        yield replace(recorded, actions=actions, observed=observed)


def _schedules(recorded: Histories) -> list[Schedule]:
    is_incomplete = (recorded.actions == MISSED) | (recorded.observed == MISSED)
    stretches = np.split(is_incomplete, recorded.block_starts[1:-1])
    blocks = [
        (seat, len(rounds), *np.flatnonzero(rounds).tolist())
        for seat, rounds in zip(recorded.block_seats.tolist(), stretches, strict=True)
    ]
    return [blocks[first:stop] for first, stop in pairwise(recorded.unit_starts.tolist())]
