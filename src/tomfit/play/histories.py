"""Played rounds as flat arrays."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.games.definition import AnySeat

MISSED = -1
MOVE = np.int16

Seats = TypeVar("Seats", int, Integers)


@dataclass(frozen=True)
class Histories:
    """Units made of blocks made of rounds. A unit has one strategy; learning restarts each block.

    Unit u holds the blocks from `unit_starts[u]` up to `unit_starts[u + 1]`, and `block_starts`
    cuts the rounds in the same way. A move is an index into its seat's actions, or MISSED.
    A game may pack more into either number; its seats and its strategies then unpack it.
    """

    seats: tuple[AnySeat, ...]
    unit_starts: Integers
    block_starts: Integers
    block_seats: Integers
    actions: Integers
    observed: Integers
    # By name, a value for each block.
    covariates: Mapping[str, Floats] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.unit_starts) - 1

    @property
    def block_lengths(self) -> Integers:
        return np.diff(self.block_starts)

    @property
    def unit_lengths(self) -> Integers:
        return np.diff(self.block_starts[self.unit_starts])

    @property
    def scored_by_block(self) -> Integers:
        """The number of rounds in which her own move is known."""
        return np.diff(starts_of(self.actions != MISSED)[self.block_starts])

    @property
    def scored_by_unit(self) -> Integers:
        return np.diff(starts_of(self.scored_by_block)[self.unit_starts])

    @property
    def round_units(self) -> Integers:
        return np.repeat(np.arange(len(self)), self.unit_lengths)

    @property
    def round_seats(self) -> Integers:
        return np.repeat(self.block_seats, self.block_lengths)

    def recent_moves(self, depth: int) -> Integers:
        """Return, for each round, both moves of its block's last complete rounds, or MISSED.

        The rows are her last move, the other's last, her last but one, and so on.
        """
        is_complete = (self.actions != MISSED) & (self.observed != MISSED)
        before = starts_of(is_complete)
        in_block = before[:-1] - np.repeat(before[self.block_starts[:-1]], self.block_lengths)
        sides = [np.append(moves[is_complete], MISSED) for moves in (self.actions, self.observed)]
        places = (np.where(in_block >= lag, before[:-1] - lag, -1) for lag in range(1, depth + 1))
        return np.array([moves[place] for place in places for moves in sides])

    def units(self, first: int, stop: int) -> "Histories":
        unit_starts = self.unit_starts[first : stop + 1]
        block_starts = self.block_starts[unit_starts[0] : unit_starts[-1] + 1]
        rounds = slice(block_starts[0], block_starts[-1])
        blocks = slice(unit_starts[0], unit_starts[-1])
        return Histories(
            self.seats,
            unit_starts - unit_starts[0],
            block_starts - block_starts[0],
            self.block_seats[blocks],
            self.actions[rounds],
            self.observed[rounds],
            {name: values[blocks] for name, values in self.covariates.items()},
        )

    def chosen(self, units: Integers) -> "Histories":
        block_counts = np.diff(self.unit_starts)[units]
        blocks = self.unit_starts[units].repeat(block_counts) + positions_within(block_counts)
        lengths = self.block_lengths[blocks]
        rounds = self.block_starts[blocks].repeat(lengths) + positions_within(lengths)
        return Histories(
            self.seats,
            starts_of(block_counts),
            starts_of(lengths),
            self.block_seats[blocks],
            self.actions[rounds],
            self.observed[rounds],
            {name: values[blocks] for name, values in self.covariates.items()},
        )

    def joined(self) -> "Histories":
        """Make one block of each unit's, so that learning carries over. Their seats are alike."""
        firsts = self.unit_starts[:-1]
        return replace(
            self,
            unit_starts=np.arange(len(self) + 1),
            block_starts=self.block_starts[self.unit_starts],
            block_seats=self.block_seats[firsts],
            covariates={name: values[firsts] for name, values in self.covariates.items()},
        )

    def from_the_other_side(self) -> "Histories":
        return replace(
            self,
            block_seats=facing(self.block_seats),
            actions=self.observed,
            observed=self.actions,
        )


def facing(seats: Seats) -> Seats:
    """Return the other player's seat in a matrix game, whose seats come in pairs.

    >>> facing(np.arange(4))
    array([1, 0, 3, 2])
    """
    return seats ^ 1


def starts_of(lengths: np.ndarray) -> Integers:
    """Return where each stretch starts, and where the last one ends.

    >>> starts_of(np.array([2, 3]))
    array([0, 2, 5])
    """
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def positions_within(lengths: Integers) -> Integers:
    """Count from 0 through each stretch.

    >>> positions_within(np.array([2, 3]))
    array([0, 1, 0, 1, 2])
    """
    starts = starts_of(lengths)
    return np.arange(starts[-1]) - np.repeat(starts[:-1], lengths)
