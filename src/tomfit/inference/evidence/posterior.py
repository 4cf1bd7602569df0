"""Each parameter's posterior mean and interval, from the integrated cells."""

import math

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.compiled import kernel
from tomfit.inference.evidence.cells import Cells
from tomfit.inference.evidence.refine import Integral
from tomfit.inference.intervals import TAILS
from tomfit.play.histories import starts_of
from tomfit.strategies.priors import Prior, grid_prior

# A grid that is fine enough for the integral of a smooth peak is too coarse for its quantiles.
_SUBDIVISIONS = 5
_NEGLIGIBLE = 1e-12

# A distribution as slabs of even density: (unit, centre, width, mass), in the grid's coordinates.
Slabs = tuple[Integers, Floats, Floats, Floats]


def posteriors(cells: Cells, integral: Integral) -> dict[str, Floats]:
    grid, leaves, count = cells.grid, integral.leaves, len(cells.histories)
    summaries = {}
    for name, parameter in grid.strategy.parameters.items():
        if name in grid.choice_axes:
            slabs = _choice_slabs(cells, integral, grid.choice_axes.index(name))
        elif name in grid.learning_axes:
            axis = grid.learning_axes.index(name)
            slabs = (
                cells.unit[leaves],
                cells.centre[leaves, axis],
                cells.width[leaves, axis],
                integral.mass,
            )
        else:
            slabs = np.arange(count), np.full(count, 0.5), np.ones(count), np.ones(count)
        summaries[name] = summarise(slabs, grid_prior(parameter.prior), count)
    for name, values in _most_probable(cells, integral).items():
        summaries[name][:, 0] = values
    return summaries


def _most_probable(cells: Cells, integral: Integral) -> dict[str, Floats]:
    """Return the discrete parameters' likeliest values together, which stand in for their means."""
    grid, leaves = cells.grid, integral.leaves
    axes = np.flatnonzero(grid.is_discrete)
    if not len(axes):
        return {}
    points, places = np.unique(cells.centre[leaves][:, axes], axis=0, return_inverse=True)
    mass = np.zeros((len(cells.histories), len(points)))
    np.add.at(mass, (cells.unit[leaves], places.ravel()), integral.mass)
    best = points[mass.round(9).argmax(axis=1)]
    names = (grid.learning_axes[axis] for axis in axes)
    return {
        name: grid.strategy.parameters[name].prior.quantile(shares)
        for name, shares in zip(names, best.T, strict=True)
    }


def _choice_slabs(cells: Cells, integral: Integral, axis: int) -> Slabs:
    parts = []
    levels = cells.level[integral.leaves]
    for level in np.unique(levels).tolist():
        leaves, mass = integral.leaves[levels == level], integral.mass[levels == level]
        shape = cells.grid.choice_shape(level)
        points = shape[axis]
        weights = np.moveaxis(cells.weights(leaves, level).reshape(-1, *shape), axis + 1, 1)
        units, owners = np.unique(cells.unit[leaves], return_inverse=True)
        margins = np.zeros((len(units), points))
        np.add.at(margins, owners, mass[:, None] * weights.reshape(len(leaves), points, -1).sum(2))
        centres, fine = subdivided(margins)
        widths = np.full(fine.size, 1 / len(centres))
        parts.append(
            (units.repeat(len(centres)), np.tile(centres, len(units)), widths, fine.ravel())
        )
    unit, centre, widths, mass = (np.concatenate(column) for column in zip(*parts, strict=True))
    return unit, centre, widths, mass


def subdivided(margins: Floats) -> tuple[Floats, Floats]:
    """Spread each row's masses over a finer grid on (0, 1). Return its centres, and the masses."""
    points = margins.shape[1]
    floor = np.maximum(margins.max(axis=1, keepdims=True) * _NEGLIGIBLE, 1e-300)
    centres = (np.arange(points * _SUBDIVISIONS) + 0.5) / (points * _SUBDIVISIONS)
    logs = _interpolated(np.log(margins + floor), centres * points - 0.5)
    fine = np.exp(logs - logs.max(axis=1, keepdims=True))
    return centres, fine * (margins.sum(axis=1) / fine.sum(axis=1))[:, None]


def _interpolated(rows: Floats, places: Floats) -> Floats:
    """Return each row between its columns, from the cubic through the four nearest.

    SciPy's splines would take a twentieth of a small study's time to import.

    >>> _interpolated(np.arange(6.0)[None] ** 3, np.array([-0.5, 2.5])).round(9).tolist()
    [[-0.125, 15.625]]
    """
    count = min(4, rows.shape[1])
    first = (np.floor(places).astype(int) - 1).clip(0, rows.shape[1] - count)
    values = np.zeros((len(rows), len(places)))
    for node in range(count):
        others = (other for other in range(count) if other != node)
        weight = math.prod((places - first - other) / (node - other) for other in others)
        values += weight * rows[:, first + node]
    return values


def summarise(slabs: Slabs, prior: Prior, count: int) -> Floats:
    kept = np.flatnonzero(slabs[3] > _NEGLIGIBLE)
    kept = kept[np.argsort(slabs[0][kept], kind="stable")]
    units, centre, width, mass = slabs[0][kept], slabs[1][kept], slabs[2][kept], slabs[3][kept]
    mean = np.bincount(units, mass * prior.quantile(centre), count) / np.bincount(
        units, mass, count
    )
    starts = starts_of(np.bincount(units, minlength=count))
    limits = [prior.quantile(_quantiles(starts, centre, width, mass, tail)) for tail in TAILS]
    return np.column_stack([mean, *limits])


@kernel
def _quantiles(
    starts: Integers, centre: Floats, width: Floats, mass: Floats, share: float
) -> Floats:
    """Bisect each unit's distribution function. Slabs overlap, so it is no running sum."""
    found = np.empty(len(starts) - 1)
    for unit in range(len(found)):
        low, high = 0.0, 1.0
        for _ in range(30):
            middle, below = (low + high) / 2, 0.0
            for slab in range(starts[unit], starts[unit + 1]):
                below += mass[slab] * min(max((middle - centre[slab]) / width[slab] + 0.5, 0), 1)
            low, high = (middle, high) if below < share else (low, middle)
        found[unit] = (low + high) / 2
    return found
