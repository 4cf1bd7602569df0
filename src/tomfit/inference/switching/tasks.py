"""The model of switching, cut into independent tasks: blocks of units."""

from collections.abc import Iterator
from itertools import pairwise

from tomfit.arrays import Floats
from tomfit.inference.switching.cells import Cells
from tomfit.inference.switching.result import Switches
from tomfit.inference.switching.smoothing import smooth
from tomfit.play.histories import Histories, starts_of

# Of a block's table of rounds x cells: 100 MB. Replaying units together shares Python's cost.
_MOST_ENTRIES = 12_000_000
# More share nothing further, and a narrow table would leave the processor's cache for no gain.
_MOST_ROUNDS = 6_000


def table_megabytes(longest: int, cells: int) -> float:
    """Return the size of the largest table, if no unit has more than so many rounds."""
    return max(_MOST_ENTRIES, longest * cells) * 8 / 1e6


def unit_blocks(histories: Histories, entries_a_round: int) -> Iterator[Histories]:
    """Only a unit alone can have a larger table."""
    first, rounds, most = 0, 0, min(_MOST_ROUNDS, _MOST_ENTRIES // entries_a_round)
    for unit, length in enumerate(histories.unit_lengths.tolist()):
        if rounds and rounds + length > most:
            yield histories.units(first, unit)
            first, rounds = unit, 0
        rounds += length
    yield histories.units(first, len(histories))


def switches_of(histories: Histories, cells: Cells, rates: Floats) -> Switches:
    table = cells.move_probabilities(histories)
    units = pairwise(starts_of(histories.unit_lengths).tolist())
    return Switches.joined([smooth(table[first:stop], cells, rates) for first, stop in units])
