"""Each unit's cells of the learning parameters: trees that grow where the integral needs them."""

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.inference.evidence.grid import EDGE, Grid, Rows, midpoints
from tomfit.inference.evidence.neighbours import LEAF, UNKNOWN, find_neighbours, hidden_rises
from tomfit.play.histories import Histories


class Cells:
    """Boxes in quantile space, each holding the likelihood at its centre.

    The first cells are the base grid, unit by unit. A split cell stays, as its children's parent.
    """

    def __init__(self, histories: Histories, grid: Grid, base: Rows) -> None:
        self.histories, self.grid = histories, grid
        self._shape = np.array(grid.learning_shape, dtype=np.int64)
        count = len(base.log_mean)
        self.unit: Integers = np.repeat(np.arange(len(histories)), grid.cell_count)
        self.centre = np.tile(midpoints(grid.learning_shape), (len(histories), 1))
        self.width = np.tile(1 / self._shape, (count, 1))
        self.first_child = np.full(count, LEAF)
        self.split_axis = np.zeros(count, dtype=np.int64)
        # Cells x axes x 2: the leaf that lay beyond the middle of each face, when last looked up.
        self._neighbours = np.full((*self.centre.shape, 2), UNKNOWN)
        self.level = np.zeros(count, dtype=np.int64)
        self.log_mean, self.log_max, self.choice_error = base.log_mean, base.log_max, base.error
        # Rows of one level have one length, so each level keeps its own list of tables.
        self.row = np.arange(count)
        self._weights = {0: [base.weights]}
        # By unit, at any point evaluated so far.
        self.max_log_likelihood = base.log_max.reshape(len(histories), -1).max(axis=1)
        self.edges = self._probe_edges()
        self.highest_edge = self.edges.reshape(len(histories), -1).max(axis=1, initial=-np.inf)

    @property
    def leaves(self) -> Integers:
        return np.flatnonzero(self.first_child == LEAF)

    def weights(self, cells: Integers, level: int) -> Floats:
        return np.concatenate(self._weights[level])[self.row[cells]]

    def hidden_rises(self, cells: Integers) -> Floats:
        """Return cells x axes: how far the log-likelihood may rise within each, unseen."""
        tree = self.unit, self._shape, self.first_child, self.split_axis, self.centre, self.width
        find_neighbours(cells, *tree, self._neighbours)
        rises = hidden_rises(cells, self._neighbours, self.width, self.log_mean, self.edges)
        return np.where(self.grid.is_discrete, 0.0, rises)

    def split(self, cells: Integers, axes: Integers) -> None:
        """Cut cells in three. The middle third keeps its parent's centre, and so its likelihood."""
        first, parents = len(self.unit), np.repeat(cells, 3)
        for name in (
            *("unit", "centre", "width", "first_child", "split_axis", "level"),
            *("log_mean", "log_max", "choice_error", "row"),
        ):
            array = getattr(self, name)
            setattr(self, name, np.concatenate([array, array.take(parents, axis=0)]))
        unknown = np.full((len(parents), *self._neighbours.shape[1:]), UNKNOWN)
        self._neighbours = np.concatenate([self._neighbours, unknown])
        children = first + np.arange(len(parents))
        along, side = np.repeat(axes, 3), np.tile([-1, 0, 1], len(cells))
        self.width[children, along] /= 3
        self.centre[children, along] += side * self.width[children, along]
        self.first_child[cells], self.split_axis[cells] = children[::3], axes
        self._evaluate(children[side != 0])

    def deepen(self, cells: Integers, levels: Integers) -> None:
        """Evaluate cells again, on a finer grid of the choice parameters."""
        self.level[cells] = levels
        self._evaluate(cells)

    def _probe_edges(self) -> Floats:
        """Return base cells x axes x 2: the log-likelihood on each face that ends the prior.

        A strategy that predicts worse than chance does best when it learns nothing. That spike at
        the edge narrows with the square of the rounds, and no cell's centre need hint at it.
        """
        edges = np.full((*self.centre.shape, 2), -np.inf)
        at_end = np.stack([self.centre < self.width, 1 - self.centre < self.width], axis=2)
        cells, axes, sides = np.nonzero(at_end & ~self.grid.is_discrete[:, None])
        if len(cells):
            points = self.centre[cells]
            points[np.arange(len(cells)), axes] = np.where(sides, 1 - EDGE, EDGE)
            rows = self.grid.evaluate(self.histories, self.unit[cells], points, level=0)
            edges[cells, axes, sides] = rows.log_mean
        return edges

    def _evaluate(self, cells: Integers) -> None:
        for level in np.unique(self.level[cells]).tolist():
            chosen = cells[self.level[cells] == level]
            rows = self.grid.evaluate(self.histories, self.unit[chosen], self.centre[chosen], level)
            self.log_mean[chosen], self.choice_error[chosen] = rows.log_mean, rows.error
            self.log_max[chosen] = rows.log_max
            np.maximum.at(self.max_log_likelihood, self.unit[chosen], rows.log_max)
            tables = self._weights.setdefault(level, [])
            self.row[chosen] = sum(map(len, tables)) + np.arange(len(chosen))
            tables.append(rows.weights)
