"""What the layers above need to know of any game."""

from typing import Protocol

from tomfit.arrays import Flags, Integers
from tomfit.games.labels import Label


class AnySeat(Protocol):
    """A game as one player meets it."""

    @property
    def actions(self) -> tuple[Label, ...]: ...

    @property
    def other_actions(self) -> tuple[Label, ...]: ...

    @property
    def is_alone(self) -> bool:
        """Whether there is no other player, whose moves she could predict."""

    def action_in(self, choice: Integers) -> Integers:
        """Return the action within each choice, which a game may pack with other answers."""

    def teaches_nothing(self, action: Integers, observed: Integers, /) -> Flags:
        """Say in which lanes the round is too incomplete to learn from."""


class Definition(Protocol):
    """A game's roles, and the seat that goes with each.

    A game with several sets of payoffs has further seats, which go through the roles again.
    """

    @property
    def name(self) -> str: ...

    @property
    def roles(self) -> tuple[str, ...]: ...

    @property
    def seats(self) -> tuple[AnySeat, ...]: ...

    @property
    def identity(self) -> object:
        """All that results depend on, in a form that JSON holds."""

    @property
    def payoff_scale(self) -> str:
        """In words, for results that depend on the payoffs' units."""

    def role_index(self, role: object) -> int: ...
