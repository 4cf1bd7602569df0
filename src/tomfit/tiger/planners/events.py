"""The rules as probabilities. An event is one player's action with all that she then perceives."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.tiger.planners.frame import DOUBT
from tomfit.tiger.rules import (
    LISTEN,
    OPEN_LEFT,
    OPEN_RIGHT,
    UNKNOWN,
    Rules,
    Step,
    unpacked,
)


@dataclass(frozen=True)
class Events:
    steps: Step
    # Given both actions: [her event, the other's event, the side before, the side after].
    chances: Floats
    # How well each event fits each packed step: [code, event]. A hole fits every event.
    fits: Floats

    def branches(self, level: int) -> tuple[Integers, Integers]:
        """Return the events that lead to different beliefs, and which of them each event is like.

        A partner of level 0 ignores creaks, so against her it does not matter which door is opened.
        """
        action, like = self.steps.action, np.arange(len(self.chances))
        if level == 1:
            like[action == OPEN_RIGHT] = like[action == OPEN_LEFT]
        distinct, branch_of = np.unique(like, return_inverse=True)
        return distinct, branch_of


@lru_cache(maxsize=16)
def events_under(rules: Rules) -> Events:
    heard = [(*hints, UNKNOWN, UNKNOWN) for hints in product(range(2), range(3))]
    seen = [(UNKNOWN, UNKNOWN, *sights) for sights in product(range(2), range(3))]
    on_opening = seen if rules.is_experiment else [(UNKNOWN,) * 4]
    rows = [
        (action, *rest)
        for action in range(3)
        for rest in (heard if action == LISTEN else on_opening)
    ]
    steps = Step(*np.array(rows).T.copy())
    chances = np.array([[_chances(rules, mine, theirs) for theirs in rows] for mine in rows])
    return Events(steps, chances, _fits(rules, steps))


def _chances(rules: Rules, mine: tuple[int, ...], theirs: tuple[int, ...]) -> Floats:
    chances = np.eye(2) if mine[0] == theirs[0] == LISTEN else np.full((2, 2), 0.5)
    growls = []
    for (action, growl, creak, tiger, seen), other in ((mine, theirs[0]), (theirs, mine[0])):
        if action == LISTEN:
            chances *= rules.creaks[other, creak]
            growls.append(growl)
        elif rules.is_experiment:
            chances *= (np.arange(2) == tiger)[:, None] * (seen == other)
    if rules.is_experiment and len(growls) == 2:
        chances *= growls.pop() == growls[0]
    for growl in growls:
        by_side = np.where(np.arange(2) == growl, rules.growl, 1 - rules.growl).clip(DOUBT)
        chances *= by_side[:, None] if rules.is_experiment else by_side
    return chances


def mirrored(step: Step) -> Step:
    """Exchange left and right."""
    # UNKNOWN, being -1, picks the last entry.
    doors, sides = np.array([2, 1, 0, UNKNOWN]), np.array([1, 0, 2, UNKNOWN])
    swaps = (doors, sides, sides, sides, doors)
    return Step(*(swap[part] for swap, part in zip(swaps, step, strict=True)))


def _fits(rules: Rules, steps: Step) -> Floats:
    recorded = unpacked(np.arange(4 ** len(Step._fields))[:, None])
    fits = (recorded.action == steps.action).astype(float)
    for noted, part in zip(recorded[1:], steps[1:], strict=True):
        # What the rules do not let her perceive is ignored, even if it was recorded.
        fits *= (noted == part) | (noted == UNKNOWN) | (part == UNKNOWN)
    # An opener's creak tells her nothing new, unless the action that she saw is missing.
    has_only_creak = (recorded.partner_action == UNKNOWN) & (recorded.creak != UNKNOWN)
    creaks = rules.creaks[steps.partner_action, recorded.creak]
    return fits * np.where(has_only_creak & (steps.partner_action != UNKNOWN), creaks, 1)
