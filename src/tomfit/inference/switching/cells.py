"""The hidden states. A cell is a strategy at one value of each of its parameters."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from tomfit.arrays import Floats
from tomfit.inference.evidence.closed_form import (
    closed_form_predictions,
    has_closed_form,
    tallied_probabilities,
)
from tomfit.inference.evidence.lookup import form_count, lookup_predictions
from tomfit.inference.evidence.product_grid import FEWEST_POINTS, ProductGrid, capped_sizes
from tomfit.play.histories import MISSED, Histories, starts_of
from tomfit.play.replay import values_at_points
from tomfit.strategies.strategy import Parameters, Strategy

# A strategy with three or more continuous parameters gets so many times the cells of the others.
_MORE_FOR_THREE = 4
# With more than these, counting her moves describes a strategy with a closed form better.
_MOST_TALLIED_ON_A_GRID = 3

# A cell is a point of a grid, a draw from the prior, or predicts from all her earlier moves.
Kind = Literal["grid", "draws", "counts"]


@dataclass(frozen=True)
class StrategyCells:
    strategy: Strategy
    kind: Kind
    # Choice points x learning points. It sums to 1.
    prior: Floats
    # By learning point.
    learning: Parameters
    # In a shape that broadcasts to that of the prior.
    choice: Parameters


def cells_of(strategy: Strategy, most: int) -> StrategyCells:
    """Give a strategy at most so many cells, or a multiple if it has many parameters."""
    dimensions = len(strategy.continuous)
    if strategy.lookup or (has_closed_form(strategy) and dimensions > _MOST_TALLIED_ON_A_GRID):
        count = form_count(strategy) if strategy.lookup else 1
        return StrategyCells(strategy, "counts", np.full((1, count), 1 / count), {}, {})
    if dimensions > 2:
        most *= _MORE_FOR_THREE
    if strategy.is_sampled or FEWEST_POINTS**dimensions > most:
        return _draws(strategy, most)
    alternatives = math.prod(
        len(each.possible) for each in strategy.parameters.values() if each.options
    )
    grid = ProductGrid(strategy, capped_sizes(strategy, max(1, most // alternatives)))
    learning, choice = grid.factors
    prior = np.exp(grid.log_prior).reshape(grid.learning_count, -1).T
    columns = {name: values[:, None] for name, values in choice.items()}
    return StrategyCells(strategy, "grid", prior, learning, columns)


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
        # Given the strategy.
        self.prior = np.concatenate([part.prior.ravel() for part in parts])

    def __len__(self) -> int:
        return len(self.prior)

    def move_probabilities(self, histories: Histories) -> Floats:
        """Return rounds x cells: the probability of her move, or 1 if she missed it."""
        table = np.empty((len(histories.actions), len(self)))
        for part, first, stop in zip(self.parts, self.starts, self.starts[1:], strict=False):
            _fill(table[:, first:stop], histories, part)
        table[histories.actions == MISSED] = 1.0
        return table


def _fill(table: Floats, histories: Histories, cells: StrategyCells) -> None:
    strategy, points = cells.strategy, cells.prior.shape[1]
    if strategy.lookup:
        table[:] = lookup_predictions(histories, strategy)
    elif cells.kind == "counts":
        table[:, 0] = closed_form_predictions(histories, strategy)
    elif strategy.tally:
        table[:] = tallied_probabilities(histories, strategy, points, cells.learning)
    else:
        for rounds, values in values_at_points(histories, strategy, points, cells.learning):
            played = strategy.choice.of_moves(values, histories.actions[rounds], cells.choice)
            table[rounds] = played.reshape(len(values), -1)
