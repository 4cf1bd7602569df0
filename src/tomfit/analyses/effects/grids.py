"""Each player's likelihood on a grid of her own, over a strategy's continuous parameters."""

import numpy as np
from scipy.special import logsumexp

from tomfit.arrays import Floats
from tomfit.data.units import Units
from tomfit.inference.effects.likelihoods import Likelihoods
from tomfit.inference.evidence.product_grid import capped_sizes
from tomfit.strategies.priors import grid_stretch
from tomfit.strategies.strategy import Strategy
from tomfit.study.game import Game
from tomfit.study.likelihood import Likelihood

# Of one player's grid, since all of them are in memory together.
_MOST_CELLS = 20_000
# Her grid closes in on the cells within so many nats of her best, while that halves a side.
_REACH = 15
_MOST_ZOOMS = 3


def own_grids(game: Game, units: Units, strategy: Strategy) -> Likelihoods:
    """Parameters that choose among alternatives are summed out under their priors."""
    names, sizes = strategy.continuous, capped_sizes(strategy, _MOST_CELLS)
    shape, count = np.array([*sizes.values()]), len(units.histories)
    values, chance = np.zeros((count, *(shape + 2)), np.float32), game.chance(units.histories)
    within_border = values[(slice(None), *[slice(1, -1)] * len(names))]
    low, high = np.zeros((count, len(names))), np.ones((count, len(names)))
    whole = Likelihood(units, strategy, sizes)
    for unit in range(count):
        table = _table(whole, unit)
        for _ in range(_MOST_ZOOMS):
            first, last = _in_reach(table)
            if (last - first).min() > 0.5:
                break
            width = high[unit] - low[unit]
            low[unit], high[unit] = low[unit] + first * width, high[unit] - (1 - last) * width
            window = dict(zip(names, zip(low[unit], high[unit], strict=True), strict=True))
            table = _table(Likelihood(units, strategy, sizes, window), unit)
        top = max(table.max(), chance[unit])
        within_border[unit], chance[unit] = np.exp(table - top), np.exp(chance[unit] - top)
    stretch = np.array([grid_stretch(strategy.parameters[name].prior) for name in names])
    return Likelihoods(values, chance, low, high, stretch)


def _table(likelihood: Likelihood, unit: int) -> Floats:
    axes, names = likelihood.grid.axes, likelihood.strategy.continuous
    table = likelihood.on_grid(unit).reshape([*axes.values()])
    table = np.moveaxis(table, [[*axes].index(name) for name in names], range(len(names)))
    table = table.reshape(*table.shape[: len(names)], -1)
    alternatives = table.shape[-1]
    return logsumexp(table, axis=-1, b=1 / alternatives) if alternatives > 1 else table[..., 0]


def _in_reach(table: Floats) -> tuple[Floats, Floats]:
    """Return the box around the likely cells and their neighbours, as shares of each side."""
    cells, shape = np.array(np.nonzero(table >= table.max() - _REACH)), np.array(table.shape)
    first, stop = cells.min(axis=1) - 1, cells.max(axis=1) + 2
    return (first / shape).clip(min=0), (stop / shape).clip(max=1)
