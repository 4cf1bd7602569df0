"""What both regressions know of their units, and what both give back."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import ndtri

from tomfit.arrays import Floats, Integers


@dataclass(frozen=True)
class Design:
    # Units x columns. The first is 1; the others are centred, and span about 1.
    matrix: Floats
    # A subject's units are neighbours. These are where each starts, and where the last ends.
    subject_starts: Integers

    @classmethod
    def of_two_groups(cls, size: int) -> Self:
        matrix = np.column_stack([np.ones(2 * size), np.repeat([-0.5, 0.5], size)])
        return cls(matrix, np.arange(2 * size + 1))

    @property
    def has_repeats(self) -> bool:
        return len(self.subject_starts) - 1 < len(self.matrix)

    @property
    def directions(self) -> Floats:
        """For each unit, a change of the coefficients that moves her and those like her."""
        directions = np.linalg.pinv(self.matrix).T
        moved = np.sqrt((directions * self.matrix).sum(axis=1) / len(self.matrix))
        return np.ascontiguousarray(directions / moved[:, None])


@dataclass(frozen=True)
class Regression:
    """Draws from the posterior, on the latent scale on which the outcomes are linear."""

    # Chains x draws x outcomes x the design's columns.
    coefficients: Floats
    # Chains x draws x outcomes: the SD between people who are alike in all terms.
    spreads: Floats
    # Units x outcomes: the mean slope of her log-likelihood in her linear predictor.
    scores: Floats
    # Draws x units x outcomes: her own latent values, or her probability of the family.
    own: Floats
    converged: bool


def normal_points(count: int) -> Floats:
    """Return equally likely values that stand for a standard normal."""
    points = ndtri((np.arange(count) + 0.5) / count)
    return points / (points.std() or 1)
