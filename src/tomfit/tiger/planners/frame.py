"""What a planner takes as given, and how she expects a partner to choose."""

from dataclasses import dataclass, replace

import numpy as np

from tomfit.arrays import Flags, Floats
from tomfit.tiger.rules import OUTCOMES, Context

# As a share of the largest payoff. At discount 1, actions tie exactly over whole ranges of belief.
_TIE_TOLERANCE = 1e-11
# The least probability of a slip or a false growl. It is too small to show in any value, but it
# leaves no event impossible: one that would be is explained by as few of them as it needs.
DOUBT = 1e-20


@dataclass(frozen=True)
class Frame:
    """The same at every level of nesting."""

    context: Context
    horizon: int
    discount: float
    # The probability that a modelled partner acts at random.
    noise: float = 0.0

    @property
    def rewards(self) -> Floats:
        """Return her payoff as [the other's action, the tiger's side, her action]."""
        joint = np.array(self.context.payoffs.joint, dtype=float)
        return joint[OUTCOMES[None], OUTCOMES.T[:, :, None]].copy()

    @property
    def doubting(self) -> "Frame":
        return replace(self, noise=max(self.noise, DOUBT))


def tie_tolerance(payoffs: object) -> float:
    return _TIE_TOLERANCE * float(np.abs(np.array(payoffs)).max())


def best_actions(values: Floats, payoffs: object) -> Flags:
    """Mark the best of the values along the last axis, ties included."""
    return values >= values.max(axis=-1, keepdims=True) - tie_tolerance(payoffs)


def noisy_policy(is_best: np.ndarray, noise: float) -> Floats:
    """Split ties evenly, and act at random with probability `noise`."""
    return (1 - noise) * is_best / is_best.sum(axis=-1, keepdims=True) + noise / 3


# The 7 sets of actions that can be best. Row i has the binary digits of i + 1, lowest first.
ACTION_SETS = np.arange(1, 8)[:, None] >> np.arange(3) & 1
