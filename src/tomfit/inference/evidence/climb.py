"""Climb from the best sampled points to the maximum of the likelihood, for BIC and AIC.

Differential evolution needs no gradient, and follows ridges, steps and several peaks alike.
"""

import numpy as np
from numpy.random import Generator

from tomfit.arrays import Floats
from tomfit.inference.evidence.searches import Request, Search

_MOST_GENERATIONS = 25
_CHILDREN = 256
_PARENTS = 64
# The climb ends when all parents are within so many nats of the best.
_LEVEL_GROUND = 0.05
# The logarithms of the shortest and longest step, as shares of the way between two parents.
_LOG_STEPS = (-1.2, 1.2)
# Of the choice parameters' grid, at the highest point.
_SUMMIT_LEVEL = 7


def climb(points: Floats, heights: Floats, level: int) -> Search[float]:
    """Return the highest log-likelihood found. `level` is the one that served the integral."""
    random = np.random.default_rng(0)
    for generation in range(_MOST_GENERATIONS):
        best = np.argsort(-heights, kind="stable")[:_PARENTS]
        points, heights = points[:, best], heights[best]
        if generation > 1 and heights[-1] >= heights[0] - _LEVEL_GROUND:
            break
        children = _children(points, random)
        rows = yield Request(children, level + 1)
        points, heights = np.hstack([points, children]), np.append(heights, rows.log_max)
    summit = yield Request(points[:, [heights.argmax()]], _SUMMIT_LEVEL)
    return max(heights.max(), summit.log_max[0])


def _children(parents: Floats, random: Generator) -> Floats:
    """The parents come best first, and the first ones have most of the children."""
    base = (_PARENTS * random.random(_CHILDREN) ** 3).astype(int)
    one, other = random.integers(_PARENTS, size=(2, _CHILDREN))
    steps = (parents[:, one] - parents[:, other]) * np.exp(random.uniform(*_LOG_STEPS, _CHILDREN))
    # Half of them keep some parameters as they are, which helps along the ends of the priors.
    is_moved = random.random(steps.shape) < random.choice([0.5, 1], _CHILDREN)
    return parents[:, base] + is_moved * steps
