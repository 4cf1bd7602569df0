"""Each unit's likelihood on a grid of her own, and Metropolis moves of her position on it.

Her *position* on a parameter is the probit of its prior quantile.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.random import Generator
from scipy.special import ndtr

from tomfit.arrays import Floats, Integers
from tomfit.compiled import inlined, kernel

# Looking the normal distribution function up takes a fifth of the time of computing it.
_REACH, _STEPS_A_UNIT = 8, 128
_NORMAL = ndtr(np.arange(-_REACH * _STEPS_A_UNIT, _REACH * _STEPS_A_UNIT + 2) / _STEPS_A_UNIT)


@dataclass(frozen=True)
class Likelihoods:
    """A grid is even in its coordinate, the normal distribution function of position / stretch."""

    # Units x the cells of each parameter. A border of zeros stands for all beyond her grid.
    values: Floats
    # By unit and on the same scale, her likelihood if she chose at random.
    chance: Floats
    # Units x parameters: the coordinates at which her grid starts and ends.
    low: Floats
    high: Floats
    # By parameter.
    stretch: Floats

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        values, chance, low, high = (
            np.concatenate([getattr(part, name) for part in parts])
            for name in ("values", "chance", "low", "high")
        )
        return cls(values, chance, low, high, parts[0].stretch)

    def of(self, units: Integers) -> Self:
        by_unit = self.values[units], self.chance[units], self.low[units], self.high[units]
        return type(self)(*by_unit, self.stretch)


class Line(NamedTuple):
    """Where the units are along one parameter, with their other parameters as they are."""

    positions: Floats
    cells: Integers
    # By unit: her flattened grid, the line's first cell in it, and what guessing adds to each.
    values: Floats
    firsts: Integers
    guessing: Floats
    stride: int
    # The cells within the border.
    size: int
    low: Floats
    high: Floats
    stretch: float


@kernel
def shift(
    line: Line, shifts: Floats, starts: Integers, log_prior_ratio: float, random: Generator
) -> bool:
    """Shift each block of units, or refuse to and clear its shifts. Say if the last one moved."""
    positions, cells, values, firsts, guessing, stride, size, low, high, stretch = line
    proposed, ratios = np.empty_like(cells), np.empty(len(cells))
    for unit in range(len(cells)):
        coordinate = _normal((positions[unit] + shifts[unit]) / stretch)
        place = (coordinate - low[unit]) / (high[unit] - low[unit]) * size
        proposed[unit] = int(min(max(place + 1, 0), size + 1))
        found = values[unit, firsts[unit] + stride * proposed[unit]] + guessing[unit]
        ratios[unit] = found / (values[unit, firsts[unit] + stride * cells[unit]] + guessing[unit])
    is_accepted, prior_ratio = False, math.exp(log_prior_ratio)
    for block in range(len(starts) - 1):
        ratio, log_rest = prior_ratio, 0.0
        for unit in range(starts[block], starts[block + 1]):
            ratio *= ratios[unit]
            if not 1e-100 < ratio < 1e100:
                ratio, log_rest = 1.0, log_rest + np.log(ratio)
        is_accepted = random.random() < (ratio * np.exp(log_rest) if log_rest else ratio)
        for unit in range(starts[block], starts[block + 1]):
            shifts[unit] *= is_accepted
            positions[unit] += shifts[unit]
            cells[unit] += is_accepted * (proposed[unit] - cells[unit])
    return is_accepted


@inlined
def _normal(position: float) -> float:
    place = (min(max(position, -_REACH), _REACH) + _REACH) * _STEPS_A_UNIT
    below = int(place)
    # The factor keeps a position far out within the last cell of a grid that ends at 1.
    return (_NORMAL[below] + (place - below) * (_NORMAL[below + 1] - _NORMAL[below])) * (1 - 1e-12)
