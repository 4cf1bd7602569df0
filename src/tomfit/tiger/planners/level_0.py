"""Level 0 at a rolling horizon: she counts growls, and looks up the values of her count."""

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.strategies.strategy import State
from tomfit.tiger.planners.lone import certain_count, count_beliefs, lone_values
from tomfit.tiger.rules import LEFT, LISTEN, RIGHT, UNKNOWN, Context, unpacked

# Larger counts are valued as this one. That is exact for any growl right 50.5% of the time.
LONGEST_COUNT = 2048


class Level0:
    def __init__(self, context: Context, horizon: int | None, discount: float) -> None:
        self._growl = context.rules.growl
        self._reach = int(min(certain_count(self._growl), LONGEST_COUNT))
        self._values = lone_values(context, horizon, discount, self._reach).T.copy()

    def start(self, lanes: int) -> State:
        return {"count": np.zeros(lanes, dtype=np.int64)}

    def value(self, state: State) -> Floats:
        return self._values.take(state["count"] + self._reach, axis=1, mode="clip")

    def learn(self, state: State, codes: Integers) -> State:
        step = unpacked(codes)
        heard = state["count"] + (step.growl == LEFT) - (step.growl == RIGHT)
        return {"count": np.where((step.action == LISTEN) | (step.action == UNKNOWN), heard, 0)}

    def describe(self, state: State) -> dict[str, Floats]:
        return {"belief": count_beliefs(self._growl, state["count"])}

    def predict_other(self, state: State) -> Floats:
        """Only a higher level who plays alone is asked, and she has no one to predict_other."""
        return np.full((3, len(state["count"])), 1 / 3)
