"""The parameter grid of a strategy, and the likelihood on it.

Coordinates run from 0 to 1, as quantiles of each `grid_prior`. Learning parameters are cut into
cells, each of which needs a replay of its own. One replay serves a whole row of choice parameters,
whose points double along every axis with each level.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tomfit.arrays import Flags, Floats, Integers
from tomfit.inference.evidence.row_kernel import integrate_rows, midpoint_errors
from tomfit.play.histories import Histories
from tomfit.play.replay import log_likelihoods
from tomfit.strategies.priors import grid_log_weight, grid_prior
from tomfit.strategies.strategy import Strategy

# Holding a row of the grid costs as much as replaying this many rounds, and takes memory.
ROUNDS_OF_OVERHEAD = 40
# How near to the ends of a prior the likelihood is probed, in quantiles.
EDGE = 1e-9
# Of the tolerance: what an approximate score may be off if every round is its worst case.
_SLACK_SHARE = 0.25


@dataclass(frozen=True)
class Rows:
    """The likelihood at some learning points, summarised over the choice parameters."""

    log_mean: Floats
    log_max: Floats
    # The estimated error of the mean, as a share of it.
    error: Floats
    # Each point's share of its row; no columns unless posteriors are wanted.
    weights: Floats


@dataclass(frozen=True)
class Grid:
    strategy: Strategy
    with_posteriors: bool
    # That of the integral. Without one, a row's mean is that of its exact points.
    tolerance: float | None = None

    @cached_property
    def learning_axes(self) -> list[str]:
        return [name for name in self._free if name not in self.strategy.choice.parameters]

    @cached_property
    def choice_axes(self) -> list[str]:
        return [name for name in self._free if name in self.strategy.choice.parameters]

    @cached_property
    def is_discrete(self) -> Flags:
        """By learning axis. Such an axis has a cell for each of its values, and is never split."""
        options = (self.strategy.parameters[name].options for name in self.learning_axes)
        return np.array([bool(values) for values in options], dtype=bool)

    @property
    def _free(self) -> list[str]:
        return [name for name, parameter in self.strategy.parameters.items() if parameter.is_free]

    @cached_property
    def starts_coarse(self) -> bool:
        """Whether a lone learning axis starts with a third of its cells."""
        if not self.tolerance or self.strategy.keeps_grid or len(self.learning_axes) != 1:
            return False
        return self.strategy.parameters[self.learning_axes[0]].can_start_coarse

    @property
    def learning_shape(self) -> tuple[int, ...]:
        divisor = 3 if self.starts_coarse else 1
        return tuple(
            self.strategy.parameters[name].points // divisor for name in self.learning_axes
        )

    @property
    def cell_count(self) -> int:
        return math.prod(self.learning_shape)

    def choice_shape(self, level: int) -> tuple[int, ...]:
        return tuple(self.strategy.parameters[name].points << level for name in self.choice_axes)

    def evaluate(self, histories: Histories, units: Integers, centres: Floats, level: int) -> Rows:
        """Replay `units[i]` at the learning point `centres[i]`."""
        shape = self.choice_shape(level)
        table = self._log_likelihoods(histories, units, centres, midpoints(shape))
        log_weights = self._log_weights(self.choice_axes, midpoints(shape))
        unweighted_max = table.max(axis=1) if log_weights.any() else None
        if unweighted_max is not None:
            table += log_weights
        log_mean, log_max, error = integrate_rows(table, bool(self.tolerance) and len(shape) == 1)
        if len(shape) > 1:
            error[:] = 0
            axes = range(1, len(shape) + 1)
            for axis in axes:
                margin = table.reshape(-1, *shape).sum(axis=tuple(set(axes) - {axis}))
                error += midpoint_errors(np.log(margin))
        log_mean += self._log_weights(self.learning_axes, centres)
        log_max = log_max if unweighted_max is None else unweighted_max
        return Rows(
            log_mean, log_max, error, table if self.with_posteriors else table[:, :0].copy()
        )

    def highest(self, histories: Histories, units: Integers, centres: Floats, level: int) -> Floats:
        """Return each row's maximum, over points that reach to the ends of the priors."""
        shape = np.array(self.choice_shape(level))
        points = (midpoints(self.choice_shape(level)) * shape - 0.5) / (shape - 1)
        points = points.clip(EDGE, 1 - EDGE)
        return self._log_likelihoods(histories, units, centres, points).max(axis=1)

    def values_at(self, names: list[str], axes: list[str], points: Floats) -> dict[str, Floats]:
        # A fixed parameter has the same value at every quantile.
        shares = dict.fromkeys(names, np.zeros(len(points))) | dict(
            zip(axes, points.T, strict=True)
        )
        priors = {name: self.strategy.parameters[name].prior for name in names}
        return {name: grid_prior(priors[name]).quantile(shares[name]) for name in names}

    def _log_likelihoods(
        self, histories: Histories, units: Integers, centres: Floats, choice_points: Floats
    ) -> Floats:
        choice_names = self.strategy.choice.parameters
        learning_names = [name for name in self.strategy.parameters if name not in choice_names]
        return log_likelihoods(
            histories,
            self.strategy,
            units,
            self.values_at(learning_names, self.learning_axes, centres),
            self.values_at(list(choice_names), self.choice_axes, choice_points),
            slack=_SLACK_SHARE * (self.tolerance or 0.0),
        )

    def _log_weights(self, axes: list[str], points: Floats) -> Floats:
        total = np.zeros(len(points))
        for name, shares in zip(axes, points.T, strict=True):
            total += grid_log_weight(self.strategy.parameters[name].prior, shares)
        return total


def midpoints(shape: tuple[int, ...]) -> Floats:
    """Return points x axes: the centres of an even grid on the unit cube, last axis fastest.

    >>> midpoints((2,)).tolist(), midpoints(()).shape
    ([[0.25], [0.75]], (1, 0))
    """
    indices = np.indices(shape).reshape(len(shape), math.prod(shape)).T
    return (indices + 0.5) / np.array(shape, dtype=float)
