"""Random numbers that depend on the seed and on what is simulated, never on how work is cut."""

from dataclasses import dataclass

import numpy as np

from tomfit.arrays import Floats
from tomfit.fingerprints import fingerprint


@dataclass(frozen=True)
class Streams:
    """The draws of some consecutive players out of an endless line."""

    seed: int
    topic: str
    players: range

    def uniform(self, purpose: str, each: int) -> Floats:
        """Return players x `each` numbers in [0, 1)."""
        bits = np.random.PCG64(int(fingerprint(self.seed, self.topic, purpose), 16))
        bits.advance(self.players.start * each)
        return np.random.Generator(bits).random((len(self.players), each))
