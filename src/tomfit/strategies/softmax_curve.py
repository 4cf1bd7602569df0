"""The softmax log-likelihood as a smooth curve in the temperature, from twelve points on it.

As in `softmax_kernel`, the cost lies in each round's log denominator. For two or three actions
whose values differ by at most 1, that is very nearly a fixed weighted sum of its values at twelve
rates, whatever the gaps between the actions. The same weights therefore serve its sum over rounds.
Those rates are 2 and 3 times a power of two, so that one exponential gives them all.
"""

import math
from functools import lru_cache
from itertools import combinations_with_replacement

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.compiled import inlined, kernel
from tomfit.strategies.softmax_kernel import MOST_BITS
from tomfit.strategies.vector_math import log_of_large

# Sizes are constants so that LLVM can prove that rows do not overlap, and vectorise over lanes.
_TILE = 64
_OCTAVES = 6
_NODES = 2 * _OCTAVES
_UNIT_RATE = 0.5
_NODE_RATES = _UNIT_RATE * np.outer(2.0 ** np.arange(_OCTAVES), [2, 3]).ravel()
# Taylor's series of exp(_UNIT_RATE * gap), which is good to 1e-11 for gaps of -1 to 0.
_SERIES = tuple(_UNIT_RATE**power / math.factorial(power) for power in range(11))
# Beyond so many temperatures, finding the weights costs more than it saves.
_MOST_TEMPERATURES = 200
# The weights are fitted at so many gaps, and their error is measured at three times as many.
_FITTED_GAPS = 24


def curve_error(temperatures: Floats, options: int) -> float:
    """Return the most by which `CurveScore` may be off in a round, in nats."""
    if options > 3 or not _NODES < len(temperatures) <= _MOST_TEMPERATURES:
        return math.inf
    return _interpolation(tuple(temperatures.tolist()), options)[1]


class CurveScore:
    def __init__(self, temperatures: Floats, lanes: int, options: int) -> None:
        self._weights = _interpolation(tuple(temperatures.tolist()), options)[0]
        self._rates = 1 / temperatures
        tiles = -(-lanes // _TILE)
        self._products = np.ones((tiles, _NODES * _TILE))
        # By tile: how far her moves fell short of the best, and how many were scored.
        self._sums = np.zeros((tiles, 2 * _TILE))
        self._total = np.zeros((lanes, len(temperatures)))
        self._bits = 0.0

    def add(self, values: Floats, actions: Integers) -> None:
        options = values.shape[1]
        if self._bits > MOST_BITS:
            self._empty()
        self._bits += len(values) * math.log2(options)
        multiply = _multiply_for_two if options == 2 else _multiply_for_three
        multiply(values, actions, self._products, self._sums)

    def total(self) -> Floats:
        self._empty()
        return self._total

    def _empty(self) -> None:
        _interpolate(self._products, self._sums, self._rates, self._weights, self._total)
        self._bits = 0.0


@lru_cache(maxsize=64)
def _interpolation(temperatures: tuple[float, ...], options: int) -> tuple[Floats, float]:
    """Return the weights (temperatures x the nodes and a constant), and their largest error."""

    def sample(count: int) -> tuple[Floats, Floats]:
        # Dense at both ends, and most of all near 0, where cold players' denominators bend.
        spread = np.sin(np.linspace(0, np.pi / 2, count)) ** 2
        sizes = spread * (0.15 + 0.85 * spread)
        gaps = np.array(list(combinations_with_replacement(sizes, options - 1)))[:, :, None]
        at_nodes, wanted = (
            np.log1p(np.exp(-gaps * rates).sum(axis=1))
            for rates in (_NODE_RATES, 1 / np.array(temperatures))
        )
        return np.column_stack([at_nodes, np.ones(len(gaps))]), wanted

    # Least squares, one factor at a time: a pseudo-inverse would magnify each system's rounding.
    # Nor are these matrix products, whose rounding depends on how many threads BLAS has.
    known, wanted = sample(_FITTED_GAPS)
    left, sizes, right = np.linalg.svd(known, full_matrices=False)
    kept = sizes > 1e-9 * sizes[0]
    parts = np.einsum("gk,gt->tk", left[:, kept], wanted) / sizes[kept]
    weights = np.einsum("tk,kn->tn", parts, right[kept], order="C")
    known, wanted = sample(3 * _FITTED_GAPS)
    return weights, float(np.abs(np.einsum("gn,tn->gt", known, weights) - wanted).max())


@inlined
def _odds(gap: float) -> float:
    """Return an action's odds against the best one, at the unit rate."""
    square = gap * gap
    even, odd = _SERIES[10], _SERIES[9]
    for power in range(8, 0, -2):
        even, odd = even * square + _SERIES[power], odd * square + _SERIES[power - 1]
    return _SERIES[0] + gap * odd + square * even


@inlined
def _first_nodes(odds: float) -> tuple[float, float]:
    return odds * odds, odds * odds * odds


@inlined
def _octave_up(odds: tuple[float, float]) -> tuple[float, float]:
    return odds[0] * odds[0], odds[1] * odds[1]


@kernel
def _multiply_for_two(values: Floats, actions: Integers, products: Floats, sums: Floats) -> None:
    rounds, _, lanes = values.shape
    odds = np.zeros((rounds + rounds % 2, _TILE))
    for tile in range(len(products)):
        product, summed, start = products[tile], sums[tile], np.uint64(tile * _TILE)
        for step in range(rounds):
            for lane in range(min(_TILE, lanes - tile * _TILE)):
                source = start + np.uint64(lane)
                move = float(actions[step, source])
                scored = min(move + 1, 1.0)
                lead = scored * (values[step, 0, source] - values[step, 1, source])
                summed[lane] += min((1 - 2 * move) * lead, 0.0)
                summed[_TILE + lane] += scored
                odds[step, lane] = scored * _odds(-abs(lead))
        # Two rounds share each load and store.
        for step in range(0, rounds, 2):
            for lane in range(_TILE):
                now, later = _first_nodes(odds[step, lane]), _first_nodes(odds[step + 1, lane])
                for octave in range(_OCTAVES):
                    for node in range(2):
                        place = (2 * octave + node) * _TILE + lane
                        running = product[place] + product[place] * now[node]
                        product[place] = running + running * later[node]
                    now, later = _octave_up(now), _octave_up(later)


@kernel
def _multiply_for_three(values: Floats, actions: Integers, products: Floats, sums: Floats) -> None:
    rounds, _, lanes = values.shape
    odds = np.zeros((rounds, 2 * _TILE))
    for tile in range(len(products)):
        product, summed, start = products[tile], sums[tile], np.uint64(tile * _TILE)
        for step in range(rounds):
            for lane in range(min(_TILE, lanes - tile * _TILE)):
                source = start + np.uint64(lane)
                move = float(actions[step, source])
                scored = min(move + 1, 1.0)
                first, second = values[step, 0, source], values[step, 1, source]
                third = values[step, 2, source]
                leader = max(first, second)
                best = max(leader, third)
                played = first if move == 0 else second if move == 1 else third
                summed[lane] += scored * (played - best)
                summed[_TILE + lane] += scored
                odds[step, lane] = scored * _odds(min(first, second) - best)
                odds[step, _TILE + lane] = scored * _odds(min(leader, third) - best)
        for step in range(rounds):
            for lane in range(_TILE):
                one, other = _first_nodes(odds[step, lane]), _first_nodes(odds[step, _TILE + lane])
                for octave in range(_OCTAVES):
                    for node in range(2):
                        place = (2 * octave + node) * _TILE + lane
                        product[place] += product[place] * (one[node] + other[node])
                    one, other = _octave_up(one), _octave_up(other)


@kernel
def _interpolate(
    products: Floats, sums: Floats, rates: Floats, weights: Floats, total: Floats
) -> None:
    """Move the running products and sums into the total, and start them afresh."""
    logs, curve = np.empty(_NODES * _TILE), np.empty(_TILE)
    for tile in range(len(products)):
        product, summed = products[tile], sums[tile]
        for index in range(_NODES * _TILE):
            logs[index] = log_of_large(product[index])
            product[index] = 1.0
        for point in range(len(rates)):
            for lane in range(_TILE):
                denominators = weights[point, _NODES] * summed[_TILE + lane]
                for node in range(_NODES):
                    denominators += weights[point, node] * logs[node * _TILE + lane]
                curve[lane] = rates[point] * summed[lane] - denominators
            for lane in range(min(_TILE, len(total) - tile * _TILE)):
                total[np.uint64(tile * _TILE + lane), point] += curve[lane]
        summed[:] = 0.0
