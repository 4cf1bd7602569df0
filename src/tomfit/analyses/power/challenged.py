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

    def count(pool: Pool, populations: Floats, families: Integers) -> int:
        groups = (pool.draw(shares, subjects, random) for shares in populations)
        limits = (pool.select(group, random, families).lower for group in groups)
        return sum(lower[expected.family_of_mind] > expected.least_share for lower in limits)

    # In each study everyone follows one challenger, and the challengers take turns.
    kinds = len(judged.of("challenger"))
    mindless = np.eye(kinds)[np.arange(studies) % kinds]
    as_expected = np.tile(expected.population, (studies, 1))
    return [
        count(judged.pool_of("challenger", is_checked=False), mindless, expected.families),
        count(judged.pool_of("challenger", is_checked=True), mindless, checking),
        count(judged.pool_of("design", is_checked=True), as_expected, checking),
    ]
