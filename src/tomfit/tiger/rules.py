"""The Tiger Task: its rules, its payoffs, and what a player learns from a step.

The figures are those of Gmytrasiewicz and Doshi (2005) and of the task code of Kumar et al.
(github.com/SteixnerKumar/tiger_task_experiment, at 72b74a3).
"""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from tomfit.arrays import Flags, Floats, Integers
from tomfit.games.labels import role_position

# In the order of the ordered logit: the surer she is that the tiger is left, the later the action.
ACTIONS = ("open_left", "listen", "open_right")
OPEN_LEFT, LISTEN, OPEN_RIGHT = range(3)
SOUNDS = ("left", "right", "silence")
LEFT, RIGHT, SILENCE = range(3)
# Not heard, not seen or not recorded.
UNKNOWN = -1

# Payoff tables run over these outcomes. OUTCOMES[tiger's side, action] gives one.
GOLD, NOTHING, TIGER = range(3)
OUTCOMES = np.array([[TIGER, NOTHING, GOLD], [GOLD, NOTHING, TIGER]])


@dataclass(frozen=True)
class Rules:
    """Under both sets of rules, any opening places the tiger anew."""

    # In the experiment, both players hear one growl, about the side before any reset, and an
    # opener sees the tiger and the other's action. In the textbook, each has her own growl,
    # about the side after any reset, and an opener learns nothing.
    is_experiment: bool
    # How often each hint is right.
    growl: float
    creak: float

    @property
    def creaks(self) -> Floats:
        """Return the probability of each sound, as [the other's action, sound]."""
        right, wrong = self.creak, 1 - self.creak
        other_door, silence = (0.0, wrong) if self.is_experiment else (wrong / 2, wrong / 2)
        return np.array(
            [
                [right, other_door, silence],
                [wrong / 2, wrong / 2, right],
                [other_door, right, silence],
            ]
        )


RULES = {"textbook": Rules(False, 0.85, 0.9), "experiment": Rules(True, 0.7, 0.8)}

Row = tuple[float, float, float]


@dataclass(frozen=True)
class Payoffs:
    # As [her outcome][the other's outcome], and the same for both players.
    joint: tuple[Row, Row, Row]
    # By outcome: what a lone player gets, and so what a level-0 planner plays for.
    alone: Row


def _shared(alone: Row, share: float) -> Payoffs:
    gold, nothing, tiger = (
        (own + share * alone[GOLD], own + share * alone[NOTHING], own + share * alone[TIGER])
        for own in alone
    )
    return Payoffs((gold, nothing, tiger), alone)


ALONE, _ALONE_2022 = (10.0, -1.0, -100.0), (20.0, -1.0, -50.0)
PAYOFFS = {
    "neutral": _shared(ALONE, 0),
    "cooperative": _shared(ALONE, 0.5),
    "competitive": _shared(ALONE, -0.5),
    # Scientific Reports 12:289.
    "neutral_2022": _shared(_ALONE_2022, 0),
    "cooperative_2022": Payoffs(((20, 10, -15), (10, -1, -25), (-15, -25, -50)), _ALONE_2022),
    "competitive_2022": Payoffs(((20, 20, 45), (-10, -1, 25), (-60, -50, -50)), _ALONE_2022),
}


@dataclass(frozen=True)
class Context:
    """The task as one player meets it. It is to the Tiger Task what a seat is to a matrix game."""

    rules: Rules
    payoffs: Payoffs
    # With no partner there are no creaks, and only her own openings move the tiger.
    is_alone: bool = False
    actions: ClassVar[tuple[str, ...]] = ACTIONS
    other_actions: ClassVar[tuple[str, ...]] = ACTIONS

    def action_in(self, choice: Integers) -> Integers:
        return unpacked_choice(choice)[0]

    def teaches_nothing(self, action: Integers, step: Integers) -> Flags:
        """A time-out is no choice, but it brings hints like any other step."""
        return step < 0


# The context of this name has no partner.
LONE = "alone"


@dataclass(frozen=True)
class Task:
    """The Tiger Task in each of a study's contexts."""

    # The names of the contexts, which take the place of a matrix game's roles.
    roles: tuple[str, ...]
    seats: tuple[Context, ...]
    # Whether a player's choice includes her prediction of the partner's action.
    scores_predictions: bool = False
    # Whether simulated hints are drawn without replacement, in tens.
    shuffles_hints: bool = False
    name: ClassVar[str] = "tiger"

    @property
    def rules(self) -> Rules:
        return self.seats[0].rules

    @property
    def identity(self) -> object:
        return repr(self)

    @property
    def payoff_scale(self) -> str:
        pairs = dict.fromkeys(seat.payoffs.alone for seat in self.seats)
        return "; ".join(f"gold {own[GOLD]:g} and tiger {own[TIGER]:g} alone" for own in pairs)

    def role_index(self, role: object) -> int:
        return role_position(role, self.roles, "a context of the Tiger Task")


class Step(NamedTuple):
    """What a player did and then perceived, in each lane. All but the action may be UNKNOWN."""

    action: Integers
    growl: Integers
    creak: Integers
    # An opener in the experiment sees these two.
    tiger: Integers
    partner_action: Integers

    def packed(self) -> Integers:
        """Return one small number for each lane, as histories and learners pass them."""
        digits = [(part + 1) << 2 * place for place, part in enumerate(self)]
        return np.sum(digits, axis=0, dtype=np.int16)


def unpacked(codes: Integers) -> Step:
    """Undo `Step.packed`.

    >>> step = Step(*np.array([[LISTEN], [RIGHT], [SILENCE], [UNKNOWN], [UNKNOWN]]))
    >>> [part.item() for part in unpacked(step.packed())]
    [1, 1, 2, -1, -1]
    """
    return Step(*(((codes >> 2 * place) & 3) - 1 for place in range(len(Step._fields))))


def packed_choice(action: Integers, prediction: Integers) -> Integers:
    """Return one number for both: the action alone if there is no prediction, -1 for neither."""
    return (action + 4 * (prediction + 1)).astype(np.int16)


def unpacked_choice(codes: Integers) -> tuple[Integers, Integers]:
    return ((codes + 1) & 3) - 1, ((codes + 1) >> 2) - 1
