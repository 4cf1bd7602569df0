"""Players' likelihoods under a strategy, for analyses that need more than their integrals."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import logsumexp

from tomfit.arrays import Floats
from tomfit.data.units import Units
from tomfit.errors import TomfitError
from tomfit.inference.evidence.grid import midpoints
from tomfit.play.replay import log_likelihoods, log_likelihoods_by_round
from tomfit.strategies.priors import grid_log_weight, grid_prior
from tomfit.strategies.strategy import Strategy

MOST_GRID_POINTS = 30_000_000


@dataclass(frozen=True)
class Likelihood:
    """One strategy's likelihood for some units, on its unrefined grid. Logarithms are natural.

    A point is a value for each parameter, and the choice parameters change fastest.
    """

    units: Units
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

    @cached_property
    def points(self) -> pd.DataFrame:
        """The parameters' values, a row for each point."""
        return pd.DataFrame(self._values(self._shares), range(len(self.log_prior)))

    @cached_property
    def log_prior(self) -> Floats:
        """Each point's prior mass. The masses sum to 1."""
        weights = np.zeros(len(self._grid(self._learning + self._choice)))
        for name, shares in self._shares.items():
            weights += grid_log_weight(self.strategy.parameters[name].prior, shares)
        return weights - logsumexp(weights)

    def on_grid(self, unit: int) -> Floats:
        """Return a unit's log-likelihood at each point."""
        learning, choice = self._factors
        rows = np.full(len(self._grid(self._learning)), unit)
        return log_likelihoods(self.units.histories, self.strategy, rows, learning, choice).ravel()

    def by_round(self, unit: int) -> Iterator[Floats]:
        """Yield, for each of her rounds in turn, the log-probability of her move at each point.

        A missed move gives 0. Only a few rounds are in memory at a time.
        """
        learning, choice = self._factors
        lanes = len(self._grid(self._learning))
        histories = self.units.histories.units(unit, unit + 1)
        for table in log_likelihoods_by_round(histories, self.strategy, lanes, learning, choice):
            yield table.ravel()

    @property
    def _choice(self) -> list[str]:
        return list(self.strategy.choice.parameters)

    @property
    def _learning(self) -> list[str]:
        return [name for name in self.strategy.parameters if name not in self._choice]

    @property
    def _shares(self) -> dict[str, Floats]:
        return self._coordinates(self._learning + self._choice)

    @cached_property
    def _factors(self) -> tuple[dict[str, Floats], dict[str, Floats]]:
        """The learning points and the choice points, whose product is the grid."""
        learning, choice = map(self._coordinates, (self._learning, self._choice))
        return self._values(learning), self._values(choice)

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
