"""Which requests are refused, before any work is done.

The costs are rough, and come from benchmarks/planning_speed.py.
"""

import math
from collections.abc import Callable
from numbers import Integral, Real
from typing import Any

from tomfit.errors import TomfitError
from tomfit.tiger.planners.level_0 import LONGEST_COUNT
from tomfit.tiger.planners.level_2 import POOLS
from tomfit.tiger.planners.lone import lattice_radius
from tomfit.tiger.rules import Context

_SECONDS_TO_SOLVE = 60
# Of each player. At this rate, 58 subjects of 300 steps take 6 minutes.
_SECONDS_A_STEP = 0.02
_LARGEST_LATTICE = 100_000
MOST_POOLS = 2048
_YEAR = 365 * 86400


def check_settings(
    level: Any, horizon: Any, discount: Any, partner_noise: Any = 0.0, pools: Any = POOLS
) -> None:
    if not _is_a(Integral, level) or not 0 <= level <= 2:
        raise TomfitError(f"level must be 0, 1 or 2, not {level!r}.")
    if horizon is not None and (not _is_a(Integral, horizon) or horizon < 1):
        raise TomfitError(
            f"horizon must be a whole number of at least 1, or None for no end, not {horizon!r}."
        )
    check_share("discount", discount)
    check_share("partner_noise", partner_noise)
    if not _is_a(Integral, pools) or not 1 <= pools <= MOST_POOLS:
        raise TomfitError(f"pools must be a whole number from 1 to {MOST_POOLS}, not {pools!r}.")
    if horizon is None and level:
        raise TomfitError(
            f"Level {level} cannot be solved at an infinite horizon, because its beliefs about the "
            "partner multiply without end. Give a horizon, such as 3, or use level 0."
        )
    if horizon is None and discount == 1:
        raise TomfitError(
            "At an infinite horizon and a discount of 1, the sum of payoffs has no limit. "
            "Give a discount below 1, such as 0.95, or a horizon."
        )


def check_share(name: str, value: Any, least: float = 0.0) -> None:
    if not _is_a(Real, value) or not least <= value <= 1:
        raise TomfitError(f"{name} must be a number from {least:g} to 1, not {value!r}.")


def check_solvable(level: int, horizon: int | None, context: Context, discount: float) -> None:
    """Refuse an exact solution that would take more than about a minute."""
    if level == 0 or horizon is None:
        _check_lone(horizon, context, discount, reach=0)
        return
    # Level 1's search skips events that cannot happen, of which the experiment has many.
    first = 8e-7 if level == 2 else 1e-8 if context.rules.is_experiment else 8e-8
    cost = _growing(first, _branches(context))
    _check_cost(f"Solving level {level}", horizon, cost, _SECONDS_TO_SOLVE)


def check_feasible(
    level: int,
    horizon: int | None,
    context: Context,
    discount: float = 0.95,
    partner_noise: float = 0.05,
    pools: int = POOLS,
) -> None:
    """Refuse settings of a strategy that are wrong, or too costly to fit or simulate."""
    check_settings(level, horizon, discount, partner_noise, pools)
    if level == 0 or context.is_alone or horizon is None:
        _check_lone(horizon, context, discount, LONGEST_COUNT)
    elif level == 1:
        cost = _growing(5e-8, _branches(context))
        _check_cost("Each step of each ipomdp1 player", horizon, cost, _SECONDS_A_STEP)
    else:
        cost = _growing(3e-8 * pools, _branches(context))
        _check_cost("Each step of each ipomdp2 player", horizon, cost, _SECONDS_A_STEP)


def _check_lone(horizon: int | None, context: Context, discount: float, reach: int) -> None:
    growl = context.rules.growl
    if horizon is None:
        counts = 2 * lattice_radius(growl, horizon, discount, reach) + 1
        if counts > _LARGEST_LATTICE:
            raise TomfitError(
                f"With a growl of {growl} and a discount of {discount}, level 0 has {counts:,} "
                f"beliefs to solve for, and the limit is {_LARGEST_LATTICE:,}. "
                "Lower the discount, or make the growl more accurate."
            )
        return

    def cost(steps: int) -> float:
        radius = lattice_radius(growl, steps, discount, reach)
        return math.log10(steps) + math.log10(2e-5 + 2e-7 * radius)

    other_way = ", or an infinite one (None) with a discount below 1"
    _check_cost("Solving level 0", horizon, cost, _SECONDS_TO_SOLVE, other_way)


def _branches(context: Context) -> int:
    """Return how many beliefs can follow from one at level 1, as in `Events.branches`."""
    return 12 if context.rules.is_experiment else 7


def _growing(first: float, factor: int) -> Callable[[int], float]:
    # Costs are decimal logarithms of seconds, since the seconds soon exceed the largest float.
    return lambda steps: math.log10(first) + (min(steps, 10**9) - 1) * math.log10(factor)


def _check_cost(
    task: str, horizon: int, cost: Callable[[int], float], most: float, other_way: str = ""
) -> None:
    if cost(int(horizon)) <= math.log10(most):
        return
    longest, too_long = 1, int(horizon)
    while too_long - longest > 1:
        middle = (longest + too_long) // 2
        if cost(middle) <= math.log10(most):
            longest = middle
        else:
            too_long = middle
    raise TomfitError(
        f"{task} at horizon {horizon} would take about {_duration(cost(int(horizon)))}, and the "
        f"limit is {most:g} s. Use a horizon of at most {longest}{other_way}."
    )


def _duration(log_seconds: float) -> str:
    """
    >>> [_duration(log_seconds) for log_seconds in (-1, 3, 5, 400)]
    ['0.1 s', '17 minutes', '28 hours', '10^393 years']
    """
    if log_seconds > math.log10(1000 * _YEAR):
        return f"10^{log_seconds - math.log10(_YEAR):.0f} years"
    for unit, length in (("years", _YEAR), ("days", 86400), ("hours", 3600), ("minutes", 60)):
        if 10**log_seconds >= 2 * length:
            return f"{10**log_seconds / length:.0f} {unit}"
    return f"{float(f'{10**log_seconds:.2g}'):g} s"


def _is_a(kind: type, value: object) -> bool:
    return isinstance(value, kind) and not isinstance(value, bool)
