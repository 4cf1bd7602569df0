"""Two-player matrix games, and one player's view of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from tomfit.arrays import Flags, Floats, Integers
from tomfit.errors import TomfitError, listed
from tomfit.games.labels import Label, label_key, role_position

MOST_ACTIONS = 500
# The name, in messages, of a game that the user defines.
CUSTOM = "this game"


@dataclass(frozen=True, eq=False)
class Seat:
    """A game as one player sees it. Each table is indexed [chooser's action, the other's]."""

    actions: tuple[Label, ...]
    other_actions: tuple[Label, ...]
    payoffs: Floats
    other_payoffs: Floats
    is_alone: ClassVar[bool] = False

    @cached_property
    def scaled_payoffs(self) -> Floats:
        """Her payoffs, shifted and scaled to run from 0 to 1."""
        return _scaled(self.payoffs)

    @cached_property
    def scaled_other_payoffs(self) -> Floats:
        return _scaled(self.other_payoffs)

    def action_in(self, choice: Integers) -> Integers:
        return choice

    def teaches_nothing(self, action: Integers, other: Integers) -> Flags:
        return (action < 0) | (other < 0)


def _scaled(payoffs: Floats) -> Floats:
    return _read_only((payoffs - payoffs.min()) / (np.ptp(payoffs) or 1.0))


def _read_only(table: Floats) -> Floats:
    # Users' strategies get these very arrays.
    table.flags.writeable = False
    return table


@dataclass(frozen=True, eq=False)
class Bimatrix:
    """The roles, actions and payoffs of a matrix game."""

    name: str
    roles: tuple[str, str]
    seats: tuple[Seat, Seat]

    @property
    def is_symmetric(self) -> bool:
        first, second = self.seats
        return first.actions == second.actions and np.array_equal(first.payoffs, second.payoffs)

    @property
    def identity(self) -> object:
        """All that results depend on, in a form that JSON holds."""
        return self.roles, [(seat.actions, seat.payoffs.tolist()) for seat in self.seats]

    @property
    def payoff_scale(self) -> str:
        """Say between what numbers the payoffs run, for results that depend on it."""
        spans = [f"{seat.payoffs.min():g} to {seat.payoffs.max():g}" for seat in self.seats]
        by_role = ", ".join(map(" ".join, zip(self.roles, spans, strict=True)))
        return spans[0] if spans[0] == spans[1] else by_role

    def role_index(self, role: object) -> int:
        return role_position(role, self.roles, f"a role of {self.name}")


def bimatrix(
    name: str,
    actions: Mapping[str, Sequence[Label]],
    payoffs: Mapping[str, Sequence[Sequence[float]]],
) -> Bimatrix:
    """Check and build a game from each role's actions and payoffs [own action][other's action]."""
    if len({label_key(role) for role in actions}) != 2 or set(actions) != set(payoffs):
        raise TomfitError(
            f"A game needs the same two roles under actions ({listed(actions)}) "
            f"and under payoffs ({listed(payoffs)})."
        )
    first, second = actions
    for role, labels in actions.items():
        if not 2 <= len(labels) <= MOST_ACTIONS or len(set(map(label_key, labels))) < len(labels):
            raise TomfitError(
                f'The actions of "{role}" ({listed(labels)}) must be 2 to {MOST_ACTIONS} '
                "different names."
            )

    def table(role: str, other: str) -> Floats:
        rows, columns = len(actions[role]), len(actions[other])
        if [len(row) for row in payoffs[role]] != [columns] * rows:
            raise TomfitError(
                f'The payoffs of "{role}" must be {rows} rows of {columns} numbers: '
                "a row for each of her own actions, a number for each of the other's."
            )
        return _read_only(np.array(payoffs[role], dtype=float))

    def seat(role: str, other: str) -> Seat:
        return Seat(
            tuple(actions[role]), tuple(actions[other]), table(role, other), table(other, role)
        )

    return Bimatrix(name, (first, second), (seat(first, second), seat(second, first)))


def symmetric(name: str, actions: Sequence[Label], payoffs: Sequence[Sequence[float]]) -> Bimatrix:
    """Check and build a game that is the same from both seats."""
    roles = ("row", "column")
    return bimatrix(name, dict.fromkeys(roles, actions), dict.fromkeys(roles, payoffs))
