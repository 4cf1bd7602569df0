"""The hidden states. A cell is a strategy at one value of each of its parameters."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.inference.evidence.closed_form import tallied_probabilities
from tomfit.inference.evidence.product_grid import FEWEST_POINTS, ProductGrid, capped_sizes
from tomfit.inference.switching.counting import (
    COUNT_STARTS,
    fill_from_counts,
    form_count,
    is_counted,
)
from tomfit.play.histories import MISSED, Histories, positions_within, starts_of
from tomfit.play.replay import values_at_points
from tomfit.strategies.strategy import Parameters, Strategy

# A strategy with three or more continuous parameters gets so many times the cells of the others.
_MORE_FOR_THREE = 4

# A cell is a point of a grid, a draw from the prior, or predicts from counts of her moves.
Kind = Literal["grid", "draws", "counts"]


@dataclass(frozen=True)
class StrategyCells:
    strategy: Strategy
    kind: Kind
    # Choice points x learning points. It sums to 1; with counts, for each of their starts.
    prior: Floats
    # By learning point.
    learning: Parameters
    # In a shape that broadcasts to that of the prior.
    choice: Parameters

    @property
    def width(self) -> int:
        """The number of cells among which one draw chooses."""
        return self.prior.size // (len(COUNT_STARTS) if self.kind == "counts" else 1)


def cells_of(strategy: Strategy, most: int) -> StrategyCells:
    """Give a strategy at most so many cells, or a multiple if it has many parameters."""
    if is_counted(strategy):
        forms = form_count(strategy)
        prior = np.full((1, len(COUNT_STARTS) * forms), 1 / forms)
        return StrategyCells(strategy, "counts", prior, {}, {})
    dimensions = len(strategy.continuous)
    if dimensions > 2:
        most *= _MORE_FOR_THREE
    if strategy.is_sampled or FEWEST_POINTS**dimensions > most:
        return _draws(strategy, most)
    alternatives = math.prod(
        len(each.possible) for each in strategy.parameters.values() if each.options
    )
    grid = ProductGrid(strategy, capped_sizes(strategy, max(1, most // alternatives)))
    points, choice = grid.factors
    learning, prior = _merged(points, np.exp(grid.log_prior).reshape(grid.learning_count, -1))
    columns = {name: values[:, None] for name, values in choice.items()}
    return StrategyCells(strategy, "grid", prior.T, learning, columns)


def _merged(learning: Parameters, prior: Floats) -> tuple[Parameters, Floats]:
    """Join equal learning points, of which a prior with mass at its ends has many."""
    if not learning:
        return learning, prior
    points, places = np.unique([*learning.values()], axis=1, return_inverse=True)
    merged = np.zeros((points.shape[1], prior.shape[1]))
    np.add.at(merged, places, prior)
    return dict(zip(learning, np.ascontiguousarray(points), strict=True)), merged


def _draws(strategy: Strategy, most: int) -> StrategyCells:
    # This is slow to import, and few strategies need it.
    from scipy.stats import qmc

    # Sobol points come in powers of two. The seed is fixed, as a grid is.
    points = qmc.Sobol(len(strategy.parameters), seed=0).random_base2(int(math.log2(most)))
    shares = dict(zip(strategy.parameters, points.clip(min=1e-10).T, strict=True))
    learning = strategy.at_quantiles(shares)
    choice = {name: learning.pop(name)[None] for name in strategy.choice.parameters}
    prior = np.full((1, len(points)), 1 / len(points))
    return StrategyCells(strategy, "draws", prior, learning, choice)


class Cells:
    """Those of all strategies, side by side."""

    def __init__(self, strategies: Sequence[Strategy], most: int) -> None:
        self.parts = parts = [cells_of(strategy, most) for strategy in strategies]
        self.starts = starts_of(np.array([part.prior.size for part in parts]))
        self.widths = np.array([part.width for part in parts])
        self.has_parameters = np.diff(self.starts) > 1
        # Given the strategy.
        self.prior = np.concatenate([part.prior.ravel() for part in parts])

    def __len__(self) -> int:
        return len(self.prior)

    def drawn(self, start: int) -> Integers:
        """Return the cells among which a draw chooses, when counts last had this start."""
        earlier = np.minimum(start * self.widths, np.diff(self.starts) - self.widths)
        return (self.starts[:-1] + earlier).repeat(self.widths) + positions_within(self.widths)

    def move_probabilities(self, histories: Histories) -> Floats:
        """Return rounds x cells: the probability of her move, or 1 if she missed it."""
        table = np.empty((len(histories.actions), len(self)))
        for part, first, stop in zip(self.parts, self.starts, self.starts[1:], strict=False):
            _fill(table[:, first:stop], histories, part)
        table[histories.actions == MISSED] = 1.0
        return table


def _fill(table: Floats, histories: Histories, cells: StrategyCells) -> None:
    strategy, points = cells.strategy, cells.prior.shape[1]
    if cells.kind == "counts":
        fill_from_counts(table, histories, strategy)
    elif strategy.tally:
        table[:] = tallied_probabilities(histories, strategy, points, cells.learning)
    else:
        for rounds, values in values_at_points(histories, strategy, points, cells.learning):
            played = strategy.choice.of_moves(values, histories.actions[rounds], cells.choice)
            table[rounds] = played.reshape(len(values), -1)
