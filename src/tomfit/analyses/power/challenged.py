"""The question of theory of mind, when the subjects may follow a challenger."""

import numpy as np

from tomfit.analyses.adequacy import families_with_challengers
from tomfit.analyses.power.questions import Expectation
from tomfit.analyses.recovery import Assessment, Pool
from tomfit.arrays import Floats, Integers

COLUMNS = ("challenger_alarm", "checked_challenger_alarm", "checked_power")


def count_challenged_yeses(
    judged: Assessment, expected: Expectation, subjects: int, studies: int
) -> list[int]:
    """Count the studies that find theory of mind, for each of COLUMNS."""
    checking = families_with_challengers(judged.config)
    random = judged.random("challengers", subjects)

    def count(pool: Pool, shares: Floats, families: Integers) -> int:
        groups = (pool.draw(shares, subjects, random) for _ in range(studies))
        limits = (pool.select(group, random, families).lower for group in groups)
        return sum(lower[expected.family_of_mind] > expected.least_share for lower in limits)

    def worst(is_checked: bool, families: Integers) -> int:
        """Count for the challenger whose followers most often pass for theory of mind."""
        pool = judged.pool_of("challenger", is_checked)
        return max(count(pool, alone, families) for alone in np.eye(len(pool.log_evidence)))

    return [
        worst(False, expected.families),
        worst(True, checking),
        count(judged.pool_of("design", is_checked=True), expected.population, checking),
    ]
