"""Solve the Tiger Task for a planning agent."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from tomfit.errors import TomfitError, suggestion
from tomfit.settings.faults import validated
from tomfit.settings.fields import Section
from tomfit.study.arguments import plain
from tomfit.tiger.payoff_settings import PayoffChoice, built_payoffs
from tomfit.tiger.planners.frame import Frame
from tomfit.tiger.planners.limits import check_settings, check_share, check_solvable
from tomfit.tiger.planners.lone import lone_values
from tomfit.tiger.planners.search import first_values
from tomfit.tiger.rules import ACTIONS, RULES, Context, Rules


class _Arguments(Section):
    payoffs: PayoffChoice


@dataclass(frozen=True)
class Solution:
    """Expected discounted payoffs, when everyone starts from even beliefs."""

    value: float
    # Of taking each action first, and playing as well as possible afterwards.
    action_values: dict[str, float]


def solve(
    level: int,
    horizon: int | None,
    rules: str = "textbook",
    payoffs: str | Mapping[str, Any] = "neutral",
    discount: float = 1.0,
    *,
    growl: float | None = None,
    creak: float | None = None,
) -> Solution:
    """Solve the POMDP (level 0) or the I-POMDP (levels 1 and 2) exactly.

    The partner is one level down, has the same horizon, and makes no slips. A horizon of None is
    infinite: it needs level 0 and a discount below 1. `payoffs` is a name, or a mapping of
    "joint" ([her outcome][the other's]) and optionally "alone", over gold, listening and the tiger.
    `growl` and `creak` replace the accuracies that the rules give.

    >>> round(solve(0, 3).value, 6)
    2.72
    >>> round(solve(1, 4, "experiment", "competitive").action_values["listen"], 6)
    2.62
    """
    check_settings(level, horizon, discount)
    given = validated(_Arguments, {"payoffs": plain(payoffs)})
    context = Context(_checked_rules(rules, growl, creak), built_payoffs(given.payoffs))
    horizon, discount = None if horizon is None else int(horizon), float(discount)
    check_solvable(level, horizon, context, discount)
    if level == 0 or horizon is None:
        values = lone_values(context, horizon, discount)[0]
    else:
        values = first_values(Frame(context, horizon, discount), level)
    return Solution(float(values.max()), dict(zip(ACTIONS, values.tolist(), strict=True)))


def _checked_rules(name: object, growl: float | None, creak: float | None) -> Rules:
    if not isinstance(name, str) or name not in RULES:
        raise TomfitError(f"There are no rules called {name!r}. {suggestion(name, RULES)}")
    rules = RULES[name]
    if growl is not None:
        check_share("growl", growl, least=0.5)
        rules = replace(rules, growl=float(growl))
    if creak is not None:
        check_share("creak", creak)
        rules = replace(rules, creak=float(creak))
    return rules
