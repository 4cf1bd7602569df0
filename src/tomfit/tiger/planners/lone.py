"""Level 0: the lone player's POMDP, solved exactly.

Her belief depends only on her count, the left growls less the right ones since she last opened a
door. So the POMDP is a Markov decision process on the whole numbers.
"""

import math
from collections import deque
from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from tomfit.arrays import Floats, Integers
from tomfit.tiger.planners.frame import best_actions
from tomfit.tiger.rules import LISTEN, OUTCOMES, Context

# Beyond these log odds a belief is certain, to the precision of a float.
_CERTAIN = 37.0


def count_beliefs(growl: float, counts: Integers, prior: float = 0.5) -> Floats:
    return expit(logit(prior) + counts * _log_odds(growl))


def certain_count(growl: float) -> float:
    """Return the count beyond which further growls no longer change the belief."""
    return math.ceil(_CERTAIN / abs(_log_odds(growl))) if growl != 0.5 else 1


def _log_odds(growl: float) -> float:
    return float(np.clip(logit(growl), -_CERTAIN, _CERTAIN))


def lattice_radius(growl: float, horizon: int | None, discount: float, reach: int = 0) -> int:
    """Return the largest count that can affect the values at counts up to `reach`."""
    if horizon is None:
        horizon = math.ceil(_CERTAIN / -math.log(discount)) if discount else 1
    return int(min(certain_count(growl), reach + horizon))


def lone_values(
    context: Context, horizon: int | None, discount: float, reach: int = 0, prior: float = 0.5
) -> Floats:
    """Return counts x actions, for the counts from -reach to reach after a belief of `prior`."""
    lattice = _Lattice(context, horizon, discount, reach, prior)
    values = lattice.forever() if horizon is None else deque(lattice.stages(horizon), 1).pop()
    return values[lattice.wanted]


def lone_stages(context: Context, horizon: int, discount: float, reach: int) -> list[Floats]:
    """Return the same from even beliefs, for each number of steps to go from 1 to `horizon`."""
    lattice = _Lattice(context, horizon, discount, reach, 0.5)
    return [values[lattice.wanted] for values in lattice.stages(horizon)]


class _Lattice:
    """The counts from even beliefs, to which every opening returns; then those from the prior."""

    def __init__(
        self, context: Context, horizon: int | None, discount: float, reach: int, prior: float
    ) -> None:
        growl = context.rules.growl
        radius = lattice_radius(growl, horizon, discount, reach)
        counts = np.arange(-radius, radius + 1)
        left = np.concatenate([count_beliefs(growl, counts, start) for start in (0.5, prior)])
        self._payoffs, self._discount, self._even = context.payoffs.alone, discount, radius
        by_side = np.array(self._payoffs, dtype=float)[OUTCOMES]
        self._rewards = left[:, None] * by_side[0] + (1 - left[:, None]) * by_side[1]
        self._hears_left = left * growl + (1 - left) * (1 - growl)

        def places(wanted: Integers) -> Integers:
            return wanted.clip(-radius, radius) + radius + np.array([[0], [len(counts)]])

        self._up, self._down = places(counts + 1).ravel(), places(counts - 1).ravel()
        self.wanted = places(np.arange(-reach, reach + 1))[1]

    def _backed_up(self, later: Floats) -> Floats:
        values = self._rewards + self._discount * later[self._even]
        heard = self._hears_left * later[self._up] + (1 - self._hears_left) * later[self._down]
        values[:, LISTEN] = self._rewards[:, LISTEN] + self._discount * heard
        return values

    def stages(self, horizon: int) -> Iterator[Floats]:
        values = np.zeros_like(self._rewards)
        for _ in range(horizon):
            values = self._backed_up(values.max(axis=1))
            yield values

    def forever(self) -> Floats:
        """Iterate on the policy: unlike value iteration, it is quick at any discount."""
        from scipy.sparse.linalg import spsolve  # Slow to import, and every command imports this.

        size = len(self._rewards)
        states, policy = np.arange(size), self._rewards.argmax(axis=1)
        targets = np.concatenate([self._up, self._down, np.full(size, self._even)])
        tried = set()
        # Rounding could otherwise make two equally good policies take turns.
        while policy.tobytes() not in tried:
            tried.add(policy.tobytes())
            listens = policy == LISTEN
            chances = [listens * self._hears_left, listens * (1 - self._hears_left), ~listens]
            moves = sparse.csc_array(
                (np.concatenate(chances), (np.tile(states, 3), targets)), shape=(size, size)
            )
            system = sparse.eye_array(size, format="csc") - self._discount * moves
            values = self._backed_up(spsolve(system, self._rewards[states, policy]))
            is_best = best_actions(values, self._payoffs)[states, policy]
            policy = np.where(is_best, policy, values.argmax(axis=1))
        return values
