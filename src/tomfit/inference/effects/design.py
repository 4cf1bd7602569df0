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
    # By unit. Whatever else may differ with the terms is learned apart for each stratum, so that
    # it cannot pass for an effect.
    strata: Integers

    @classmethod
    def of_two_groups(cls, size: int) -> Self:
        matrix = np.column_stack([np.ones(2 * size), np.repeat([-0.5, 0.5], size)])
        return cls(matrix, np.arange(2 * size + 1), np.repeat([0, 1], size))

    @property
    def has_repeats(self) -> bool:
        return len(self.subject_starts) - 1 < len(self.matrix)

    @property
    def directions(self) -> Floats:
        """Changes of the coefficients for a random walk, each of which moves the units by about 1.

        Each column turns about its lowest value, its highest and its mean. So a group whose
        likelihoods are wide can move while the other stays.
        """
        alone = np.eye(self.matrix.shape[1])
        pivots = self.matrix.min(axis=0), self.matrix.max(axis=0), self.matrix.mean(axis=0)
        turns = [(alone - pivot[:, None] * alone[0])[1:] for pivot in pivots]
        directions = np.concatenate([alone[:1], *turns])
        return directions / np.sqrt(((self.matrix @ directions.T) ** 2).mean(axis=0))[:, None]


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
