"""Who plays which blocks against whom, and the random numbers of each round."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass

import numpy as np

from tomfit.arrays import Flags, Floats, Integers
from tomfit.play.histories import positions_within, starts_of
from tomfit.play.streams import Streams

# One player's blocks, as (role, rounds, *missed). In the missed rounds, counted from 0, the
# opponent's move is not recorded. Here a role is an index into the game's seats, and so also says
# which payoffs she plays for.
Schedule = Sequence[tuple[int, ...]]


@dataclass(frozen=True)
class Batch:
    """Blocks that share a role and a kind of opponent, and so can be played side by side."""

    role: int
    opponent: int
    # The subject in each lane.
    who: Integers
    # As rounds x lanes. Shorter blocks play on with other draws, and those rounds are left out.
    is_real: Flags
    is_skipped: Flags
    draw_places: Integers
    # Where the real rounds go in the histories.
    places: Integers


class Pairings:
    """Which schedule each subject follows, and which kind of opponent she faces.

    A missed move was made and seen, and only the record lacks it. With `skips_missed`, neither
    player learns from such a round, which is what a fit assumes.
    """

    def __init__(
        self,
        schedules: Sequence[Schedule],
        schedule_of: Integers,
        opponent_of: Integers,
        skips_missed: bool = False,
    ) -> None:
        sizes = np.array([len(schedule) for schedule in schedules])
        block_counts = sizes[schedule_of]
        self.owners = np.repeat(np.arange(len(block_counts)), block_counts)
        blocks = [block for schedule in schedules for block in schedule]
        table = np.array([block[:2] for block in blocks])
        rows = starts_of(sizes)[schedule_of][self.owners] + positions_within(block_counts)
        self.roles, self._lengths = table[rows].T.copy()
        self.unit_starts, self.block_starts = starts_of(block_counts), starts_of(self._lengths)
        counts = np.array([len(block) - 2 for block in blocks])
        steps = np.array([step for block in blocks for step in block[2:]], dtype=np.int64)
        missed = steps[
            starts_of(counts)[rows].repeat(counts[rows]) + positions_within(counts[rows])
        ]
        self.is_missed = np.zeros(self.block_starts[-1], dtype=bool)
        self.is_missed[self.block_starts[:-1].repeat(counts[rows]) + missed] = True
        self._is_skipped = self.is_missed & skips_missed
        self._opponents = opponent_of[self.owners]
        # Each player gets as many draws as the longest schedule needs, whoever is in her batch.
        self.most_rounds = int(np.add.reduceat(table[:, 1], starts_of(sizes)[:-1]).max())

    def joined(self) -> "Pairings":
        """Make one block of each subject's, so that her learning and her opponent's carry over."""
        firsts, joined = self.unit_starts[:-1], copy(self)
        assert (self.roles == self.roles[firsts][self.owners]).all(), "Her seat must not change."
        joined.owners, joined.unit_starts = np.arange(len(firsts)), np.arange(len(firsts) + 1)
        joined.roles, joined._opponents = self.roles[firsts], self._opponents[firsts]
        joined.block_starts = self.block_starts[self.unit_starts]
        joined._lengths = np.diff(joined.block_starts)
        return joined

    def draws(self, streams: Streams, purpose: str) -> Floats:
        """Return the numbers that a batch's `draw_places` index."""
        return streams.uniform(purpose, self.most_rounds).ravel()

    def batches(self) -> Iterator[Batch]:
        role_count = int(self.roles.max()) + 1
        kinds = role_count * self._opponents + self.roles
        offsets = self.block_starts[:-1] - self.block_starts[self.unit_starts[self.owners]]
        for kind in np.unique(kinds).tolist():
            blocks, (opponent, role) = np.flatnonzero(kinds == kind), divmod(kind, role_count)
            who, steps = self.owners[blocks], np.arange(self._lengths[blocks].max())[:, None]
            is_real = steps < self._lengths[blocks]
            draw_places = who * self.most_rounds + np.minimum(
                offsets[blocks] + steps, self.most_rounds - 1
            )
            places = (self.block_starts[blocks] + steps)[is_real]
            is_skipped = np.zeros_like(is_real)
            is_skipped[is_real] = self._is_skipped[places]
            yield Batch(role, opponent, who, is_real, is_skipped, draw_places, places)
