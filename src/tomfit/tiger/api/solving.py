"""Solve the Tiger Task for a planning agent."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from tomfit.docstrings import documented
from tomfit.errors import TomfitError, suggestion
from tomfit.report.display import html_of
from tomfit.settings.faults import validated
from tomfit.settings.fields import Section
from tomfit.study.arguments import plain
from tomfit.tiger.citations import GMYTRASIEWICZ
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
    """The result of `tomfit.tiger.solve`: expected discounted payoffs, from even beliefs.

    Attributes
    ----------
    value : float
        Of playing as well as possible.
    action_values : dict of str to float
        Of taking each action first, and playing as well as possible afterwards.
    """

    value: float
    action_values: dict[str, float]

    def _repr_html_(self) -> str:
        values = pd.DataFrame(self.action_values.items(), columns=["first action", "value"])
        return html_of(f"Value at even beliefs: {self.value:.3f}", values)


@documented(GMYTRASIEWICZ)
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
    """Find exactly what each first action is worth to a player who plans as well as possible.

    Parameters
    ----------
    level : {0, 1, 2}
        0 plans as if alone (a POMDP). 1 and 2 plan around a partner (an I-POMDP), who is one
        level down, has the same horizon, and makes no slips.
    horizon : int or None
        How many steps she plans. None is without end, and needs level 0 and a discount below 1.
    rules : {"textbook", "experiment"}, default "textbook"
        What the players hear and see. See docs/tiger.md.
    payoffs : str or dict, default "neutral"
        The name of a set, or a dict of "joint" (a row for each of her outcomes, and a column for
        each of the other's) and optionally "alone". The outcomes are gold, listening and the tiger.
    discount : float, default 1.0
        What a payoff is worth if it comes one step later.
    growl : float, optional
        How often a growl is right. By default, as the rules have it.
    creak : float, optional
        The same for a creak.

    Returns
    -------
    Solution
        `.value` is her expected discounted payoff when everyone starts from even beliefs, and
        `.action_values` has that for each first action.

    Examples
    --------
    >>> import tomfit
    >>> round(tomfit.tiger.solve(0, 3).value, 6)
    2.72
    >>> round(tomfit.tiger.solve(1, 4, "experiment", "competitive").action_values["listen"], 6)
    2.62

    References
    ----------
    $sources

    docs/tiger-planners.md has the modelling choices and the limits.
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
