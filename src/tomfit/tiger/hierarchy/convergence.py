"""Whether the chains can be trusted, by ArviZ's rank-normalised R-hat and effective sizes.

Draws are [chain, draw, quantity]. A chain that never moved has no variance, and gives NaN.
"""

from typing import NamedTuple

import numpy as np
from arviz_stats.base import array_stats

from tomfit.arrays import Floats

_AXES = {"chain_axis": 0, "draw_axis": 1}


class Mixing(NamedTuple):
    r_hat: Floats
    ess_bulk: Floats
    ess_tail: Floats


@np.errstate(divide="ignore", invalid="ignore")
def r_hat(draws: Floats) -> Floats:
    return array_stats.rhat(draws, **_AXES)


@np.errstate(divide="ignore", invalid="ignore")
def mixing(draws: Floats) -> Mixing:
    return Mixing(
        r_hat(draws),
        array_stats.ess(draws, method="bulk", **_AXES),
        array_stats.ess(draws, method="tail", prob=(0.05, 0.95), **_AXES),
    )
