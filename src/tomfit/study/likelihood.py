"""Players' likelihoods under a strategy, for analyses that need more than their integrals."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from tomfit.arrays import Floats
from tomfit.data.units import Units
from tomfit.inference.evidence.product_grid import ProductGrid
from tomfit.play.replay import log_likelihoods, log_likelihoods_by_round
from tomfit.strategies.strategy import Strategy


@dataclass(frozen=True)
class Likelihood:
    """One strategy's likelihood for some units, on its unrefined grid. Logarithms are natural."""

    units: Units
    strategy: Strategy
    # As in `ProductGrid`.
    sizes: Mapping[str, int] | None = None
    window: Mapping[str, tuple[float, float]] | None = None

    @cached_property
    def grid(self) -> ProductGrid:
        return ProductGrid(self.strategy, self.sizes, self.window)

    @cached_property
    def points(self) -> pd.DataFrame:
        """The parameters' values, a row for each point."""
        return pd.DataFrame(self.grid.points, range(len(self.log_prior)))

    @property
    def log_prior(self) -> Floats:
        return self.grid.log_prior

    def on_grid(self, unit: int) -> Floats:
        """Return a unit's log-likelihood at each point."""
        learning, choice = self.grid.factors
        rows = np.full(self.grid.learning_count, unit)
        return log_likelihoods(self.units.histories, self.strategy, rows, learning, choice).ravel()

    def by_round(self, unit: int) -> Iterator[Floats]:
        """Yield, for each of her rounds in turn, the log-probability of her move at each point.

        A missed move gives 0. Only a few rounds are in memory at a time.
        """
        learning, choice = self.grid.factors
        lanes = self.grid.learning_count
        histories = self.units.histories.units(unit, unit + 1)
        for table in log_likelihoods_by_round(histories, self.strategy, lanes, learning, choice):
            yield table.ravel()
