"""Solve the Tiger Task for a planning agent."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tomfit.errors import TomfitError, listed, suggestion
from tomfit.games.tiger import ACTIONS, ALONE, PAYOFFS, RULES, Context, Payoffs, Rules
from tomfit.strategies.planning.frame import Frame
from tomfit.strategies.planning.limits import check_settings, check_share, check_solvable
from tomfit.strategies.planning.lone import lone_values
from tomfit.strategies.planning.search import first_values

# Sums of such payoffs over any horizon stay far from overflow.
_LARGEST_PAYOFF = 1e100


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
    context = Context(_checked_rules(rules, growl, creak), _checked_payoffs(payoffs))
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


def _checked_payoffs(given: object) -> Payoffs:
    if isinstance(given, str):
        if given not in PAYOFFS:
            raise TomfitError(
                f"There are no payoffs called {given!r}. {suggestion(given, PAYOFFS)}"
            )
        return PAYOFFS[given]
    if not isinstance(given, Mapping) or "joint" not in given or set(given) - {"joint", "alone"}:
        raise TomfitError(
            f"payoffs must be a name ({listed(PAYOFFS)}) or a mapping with the key "
            f'"joint" and optionally "alone", not {given!r}.'
        )
    joint = _table("joint", given["joint"], (3, 3), "3 rows (hers) of 3 numbers (the other's)")
    alone = _table("alone", given.get("alone", ALONE), (3,), "3 numbers")
    return Payoffs(tuple(map(tuple, joint)), tuple(alone))  # type: ignore[arg-type]


def _table(key: str, given: object, shape: tuple[int, ...], form: str) -> Any:
    try:
        table = np.array(given, dtype=float)
    except (TypeError, ValueError, OverflowError):
        table = np.empty(0)
    if table.shape != shape or not (np.abs(table) <= _LARGEST_PAYOFF).all():
        raise TomfitError(
            f'payoffs["{key}"] must be {form}, for gold, listening and the tiger, all finite, '
            f"not {given!r}."
        )
    return table.tolist()
