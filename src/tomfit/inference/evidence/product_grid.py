"""An unrefined grid over a strategy's parameters: learning points x choice points."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import logsumexp

from tomfit.arrays import Floats
from tomfit.errors import TomfitError
from tomfit.inference.evidence.grid import midpoints
from tomfit.strategies.priors import grid_log_weight, grid_prior
from tomfit.strategies.strategy import Strategy

MOST_GRID_POINTS = 30_000_000
FEWEST_POINTS = 3


@dataclass(frozen=True)
class ProductGrid:
    """A point is a value for each parameter, and the choice parameters change fastest."""

    strategy: Strategy
    # By parameter, in place of the strategy's own numbers of points.
    sizes: Mapping[str, int] | None = None
    # By parameter, the part of the grid's coordinates, which run from 0 to 1, that is covered.
    window: Mapping[str, tuple[float, float]] | None = None

    @cached_property
    def axes(self) -> dict[str, int]:
        """Each parameter's number of points, in the grid's order."""
        parameters, sizes = self.strategy.parameters, self.sizes or {}
        return {
            name: sizes.get(name, parameters[name].points) if parameters[name].is_free else 1
            for name in self._learning + self._choice
        }

    @property
    def points(self) -> dict[str, Floats]:
        """Each parameter's value at every point."""
        return self._values(self._shares)

    @cached_property
    def log_prior(self) -> Floats:
        """Each point's prior mass. The masses sum to 1."""
        weights = np.zeros(len(self._grid(self._learning + self._choice)))
        for name, shares in self._shares.items():
            weights += grid_log_weight(self.strategy.parameters[name].prior, shares)
        return weights - logsumexp(weights)

    @property
    def learning_count(self) -> int:
        return math.prod(self.axes[name] for name in self._learning)

    @cached_property
    def factors(self) -> tuple[dict[str, Floats], dict[str, Floats]]:
        """The learning points and the choice points, whose product is the grid."""
        learning, choice = map(self._coordinates, (self._learning, self._choice))
        return self._values(learning), self._values(choice)

    @property
    def _choice(self) -> list[str]:
        return list(self.strategy.choice.parameters)

    @property
    def _learning(self) -> list[str]:
        return [name for name in self.strategy.parameters if name not in self._choice]

    @property
    def _shares(self) -> dict[str, Floats]:
        return self._coordinates(self._learning + self._choice)

    def _coordinates(self, names: list[str]) -> dict[str, Floats]:
        coordinates = dict(zip(names, self._grid(names).T, strict=True))
        for name, (low, high) in (self.window or {}).items():
            if name in coordinates:
                coordinates[name] = low + (high - low) * coordinates[name]
        return coordinates

    def _grid(self, names: list[str]) -> Floats:
        shape = tuple(self.axes[name] for name in names)
        if math.prod(shape) > MOST_GRID_POINTS:
            raise TomfitError(
                f"{self.strategy.name} would have over {MOST_GRID_POINTS:,} points. Use fewer."
            )
        return midpoints(shape)

    def _values(self, shares: Mapping[str, Floats]) -> dict[str, Floats]:
        spread = {
            name: replace(parameter, prior=grid_prior(parameter.prior))
            for name, parameter in self.strategy.parameters.items()
        }
        return replace(self.strategy, parameters=spread).at_quantiles(shares)


def capped_sizes(strategy: Strategy, most_cells: int) -> dict[str, int]:
    """Return each continuous parameter's points, all cut by one factor if they are too many."""
    points = {name: strategy.parameters[name].points for name in strategy.continuous}
    factor = min(1, (most_cells / math.prod(points.values())) ** (1 / max(len(points), 1)))
    return {name: max(int(count * factor), FEWEST_POINTS) for name, count in points.items()}
