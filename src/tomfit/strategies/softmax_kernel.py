"""The softmax log-likelihood at many temperatures at once: where a fit spends its time.

With values measured from the best one, log P = (played - best) / temperature - log(denominator),
and the denominator lies between 1 and the number of actions. So the first terms are summed once for
all temperatures, the denominators are multiplied up, and a logarithm is taken only before they can
overflow. Halving the temperature squares each exponential, so one serves a chain of six.
"""

import math
from functools import lru_cache

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.compiled import inlined, kernel
from tomfit.strategies.vector_math import exp2, log_of_large

# Sizes are constants so that LLVM can prove that rows do not overlap, and vectorise over lanes.
TILE = 32
CHAIN = 6
# The products are emptied beyond this, which leaves room for 32 more rounds of 500 actions. Waiting
# to see how many rounds come next would let a lane's rounding depend on its neighbours' lengths.
MOST_BITS = 700
_TERMS = 10


class SoftmaxScore:
    def __init__(self, temperatures: Floats, lanes: int, is_bounded: bool) -> None:
        """Values that are bounded never differ by more than 1."""
        self._rates = 1 / temperatures
        self._chain_rates, self._slots = _doubling_chains(tuple(self._rates))
        self._is_small = is_bounded and self._chain_rates.max() <= 1
        tiles = -(-lanes // TILE)
        self._products = np.ones((tiles, len(self._chain_rates), CHAIN * TILE))
        self._shortfall = np.zeros((tiles, TILE))
        self._total = np.zeros((lanes, len(temperatures)))
        self._bits = 0.0

    def add(self, values: Floats, actions: Integers) -> None:
        if self._bits > MOST_BITS:
            self.total()
        self._bits += len(values) * math.log2(values.shape[1])
        running = self._products, self._shortfall
        if self._is_small and values.shape[1] == 2:
            _multiply_for_two(values, actions, _series(tuple(self._chain_rates)), *running)
        else:
            _multiply_denominators(values, actions, self._chain_rates, *running)

    def total(self) -> Floats:
        _take_logs(self._products, self._shortfall, self._rates, self._slots, self._total)
        self._bits = 0.0
        return self._total


@lru_cache(maxsize=64)
def _doubling_chains(rates: tuple[float, ...]) -> tuple[Floats, Integers]:
    """Return the rate that starts each chain, and each given rate's slot among all the chains."""
    starts: list[float] = []
    slots = np.empty(len(rates), dtype=np.int64)
    awaited: dict[float, int] = {}
    for index in np.argsort(rates):
        # A chain that rounding breaks only costs one more exponential.
        octave = math.log2(rates[index])
        slot = awaited.pop(round(octave, 13), None)
        if slot is None:
            slot = len(starts) * CHAIN
            starts.append(rates[index])
        slots[index] = slot
        if (slot + 1) % CHAIN:
            awaited[round(octave + 1, 13)] = slot + 1
    return np.array(starts), slots


@inlined
def _measure_gaps(
    values: Floats, actions: Integers, first: int, gaps: Floats, scored: Floats, shortfall: Floats
) -> None:
    """Fill in, for one tile, how far each action but the best falls below the best."""
    rounds, options, lanes = values.shape
    count = min(TILE, lanes - first)
    start = np.uint64(first)
    best = np.zeros(TILE)
    played = np.zeros(TILE)
    for step in range(rounds):
        for lane in range(count):
            source = start + np.uint64(lane)
            best[lane] = played[lane] = values[step, 0, source]
            scored[step, lane] = actions[step, source] >= 0
        for option in range(1, options):
            for lane in range(count):
                source = start + np.uint64(lane)
                value, leader, earlier = values[step, option, source], best[lane], played[lane]
                played[lane] = value if actions[step, source] == option else earlier
                gaps[step, option - 1, lane] = min(value, leader)
                best[lane] = max(value, leader)
        for option in range(options - 1):
            for lane in range(TILE):
                gaps[step, option, lane] -= best[lane]
        for lane in range(TILE):
            shortfall[lane] += scored[step, lane] * (played[lane] - best[lane])


@kernel
def _multiply_denominators(
    values: Floats, actions: Integers, chain_rates: Floats, products: Floats, shortfall: Floats
) -> None:
    rounds, options, _ = values.shape
    gaps = np.zeros((rounds, options - 1, TILE))
    powers = np.zeros((rounds, options - 1, TILE))
    scored = np.zeros((rounds, TILE))
    sums = np.empty(CHAIN * TILE)
    flat_gaps, flat_powers = gaps.ravel(), powers.ravel()
    for tile in range(len(products)):
        _measure_gaps(values, actions, tile * TILE, gaps, scored, shortfall[tile])
        for chain in range(len(chain_rates)):
            rate = chain_rates[chain] / math.log(2)
            for index in range(len(flat_gaps)):
                flat_powers[index] = exp2(flat_gaps[index] * rate)
            product = products[tile, chain]
            for step in range(rounds):
                sums[:] = 1.0
                for option in range(options - 1):
                    for lane in range(TILE):
                        power = powers[step, option, lane] * scored[step, lane]
                        for link in range(CHAIN):
                            sums[link * TILE + lane] += power
                            power *= power
                for index in range(CHAIN * TILE):
                    product[index] *= sums[index]


@lru_cache(maxsize=64)
def _series(chain_rates: tuple[float, ...]) -> Floats:
    """Return, for each rate, p such that exp(rate * gap) = 1 + gap * p(gap) for gaps of -1 to 0."""
    gaps = -(1 + np.cos(np.pi * (np.arange(40) + 0.5) / 40)) / 2
    targets = np.expm1(np.outer(gaps, chain_rates)) / gaps[:, None]
    return np.ascontiguousarray(np.polynomial.polynomial.polyfit(gaps, targets, _TERMS - 1).T)


@kernel
def _multiply_for_two(
    values: Floats, actions: Integers, series: Floats, products: Floats, shortfall: Floats
) -> None:
    """The same for two actions whose values differ by at most 1, at rates of at most 1.

    Each exponential is then a bare polynomial, and two rounds share each load and store.
    """
    rounds, _, lanes = values.shape
    even = rounds + rounds % 2
    gaps, scored, powers = np.zeros(even * TILE), np.zeros(even * TILE), np.zeros(even * TILE)
    leads, moves = np.zeros(TILE), np.zeros(TILE)
    for tile in range(len(products)):
        start, behind = np.uint64(tile * TILE), shortfall[tile]
        for step in range(rounds):
            for lane in range(min(TILE, lanes - tile * TILE)):
                source = start + np.uint64(lane)
                leads[lane] = values[step, 0, source] - values[step, 1, source]
                moves[lane] = actions[step, source]
            for lane in range(TILE):
                weight = min(moves[lane] + 1, 1.0)
                gap = -weight * abs(leads[lane])
                gaps[step * TILE + lane], scored[step * TILE + lane] = gap, weight
                behind[lane] += (gap + weight * (1 - 2 * moves[lane]) * leads[lane]) / 2
        for chain in range(len(series)):
            a, b, c, d, e, f, g, h, i, j = series[chain]
            for index in range(len(gaps)):
                x = gaps[index]
                square = x * x
                odd = a + square * (c + square * (e + square * (g + square * i)))
                rest = b + square * (d + square * (f + square * (h + square * j)))
                powers[index] = scored[index] + x * odd + square * rest
            product = products[tile, chain]
            for pair in range(even // 2):
                for lane in range(TILE):
                    one, two = powers[2 * pair * TILE + lane], powers[(2 * pair + 1) * TILE + lane]
                    for link in range(CHAIN):
                        running = product[link * TILE + lane]
                        running += running * one
                        product[link * TILE + lane] = running + running * two
                        one, two = one * one, two * two


@kernel
def _take_logs(
    products: Floats, shortfall: Floats, rates: Floats, slots: Integers, total: Floats
) -> None:
    """Move the running products and sums into the total, and start them afresh."""
    logs = np.empty(products[0].size)
    for tile in range(len(products)):
        product = products[tile].ravel()
        for index in range(len(logs)):
            logs[index] = log_of_large(product[index])
            product[index] = 1.0
        for lane in range(min(TILE, len(total) - tile * TILE)):
            row, behind = total[tile * TILE + lane], shortfall[tile, lane]
            for point in range(len(rates)):
                row[point] += behind * rates[point] - logs[np.uint64(slots[point] * TILE + lane)]
        shortfall[tile] = 0.0
