"""Two-player matrix games, and one player's view of them."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from tomfit.arrays import Flags, Floats, Integers
from tomfit.errors import TomfitError, listed
from tomfit.games.labels import Label, label_key, role_position
from tomfit.games.treatments import Treatments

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
    # A pair for each treatment: a seat's index is 2 * treatment + role. Only their payoffs differ.
    seats: tuple[Seat, ...]
    treatments: Treatments | None = None

    @property
    def by_treatment(self) -> list["Bimatrix"]:
        """The plain game of each treatment."""
        pairs = zip(self.seats[::2], self.seats[1::2], strict=True)
        return [replace(self, seats=pair, treatments=None) for pair in pairs]

    @property
    def payoffs_differ_by(self) -> str | None:
        """The column of the trials on which the payoffs depend, if they do differ."""
        is_alike = (
            np.array_equal(seat.payoffs, self.seats[index % 2].payoffs)
            for index, seat in enumerate(self.seats)
        )
        return self.treatments.by if self.treatments and not all(is_alike) else None

    @property
    def is_symmetric(self) -> bool:
        return all(
            seat.actions == seat.other_actions and np.array_equal(seat.payoffs, seat.other_payoffs)
            for seat in self.seats
        )

    @property
    def identity(self) -> object:
        """All that results depend on, in a form that JSON holds."""
        tables = self.roles, [(seat.actions, seat.payoffs.tolist()) for seat in self.seats]
        return (*tables, astuple(self.treatments)) if self.treatments else tables

    @property
    def payoff_scale(self) -> str:
        """Say between what numbers the payoffs run, for results that depend on it."""
        if self.treatments:
            scales = [game.payoff_scale for game in self.by_treatment]
            if len(set(scales)) == 1:
                return scales[0]
            named = zip(scales, self.treatments.names, strict=True)
            each = [f"{scale} in {name}" for scale, name in named]
            # "Any other group" reads best after those that are named.
            return "; ".join([*each[1:], each[0]] if self.treatments.has_usual else each)
        spans = [f"{seat.payoffs.min():g} to {seat.payoffs.max():g}" for seat in self.seats]
        by_role = ", ".join(map(" ".join, zip(self.roles, spans, strict=True)))
        return spans[0] if spans[0] == spans[1] else by_role

    def usual(self) -> "Bimatrix":
        """Return the plain game of players who have no recorded group, condition or block."""
        if self.treatments and not self.treatments.has_usual:
            raise TomfitError(
                f"These simulated players have no recorded {self.treatments.by}, so "
                "game.payoffs_by does not say what they play for. Give game.payoffs as well."
            )
        return self.by_treatment[0]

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
