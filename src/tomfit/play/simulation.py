"""Players, each with an opponent of her own, ready to play in any game."""

from dataclasses import dataclass

import numpy as np

from tomfit.arrays import Integers
from tomfit.play.pairings import Pairings
from tomfit.play.players import Players
from tomfit.play.streams import Streams
from tomfit.play.switchers import Switchers


@dataclass(frozen=True)
class Simulation:
    subjects: Players | Switchers
    opponents: Players
    role: int
    rounds: int
    blocks: int
    streams: Streams

    @property
    def count(self) -> int:
        return len(self.streams.players)

    @property
    def length(self) -> int:
        """The rounds of each player."""
        return self.rounds * self.blocks

    @property
    def pairings(self) -> Pairings:
        alike = np.zeros(self.count, dtype=np.int64)
        return Pairings([[(self.role, self.rounds)] * self.blocks], alike, alike)

    @property
    def numbering(self) -> dict[str, Integers]:
        """The block and the round of each row."""
        return {
            "block": np.tile(np.arange(1, self.blocks + 1).repeat(self.rounds), self.count),
            "round": np.tile(np.arange(1, self.rounds + 1), self.blocks * self.count),
        }
