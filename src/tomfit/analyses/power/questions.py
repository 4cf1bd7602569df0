"""How often a study would say yes: when that is true (power), and when not (false alarms)."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.random import Generator

from tomfit.analyses.recovery import Pool
from tomfit.arrays import Floats, Integers
from tomfit.inference.intervals import TAILS

Question = Literal[
    "leader", "theory_of_mind", "groups", "theory_of_mind_effect", "parameter_effect"
]
EFFECT_QUESTIONS = ("theory_of_mind_effect", "parameter_effect")
# A study says yes when it is this sure. It is also the level of an interval's lower limit.
CERTAINTY = 1 - TAILS[0]


@dataclass(frozen=True)
class Expectation:
    """What the researcher expects, as shares of the fitted strategies."""

    population: Floats
    # Of the second group, for the questions that have one.
    other_population: Floats
    # The two most frequent strategies.
    leader: int
    runner_up: int
    # Each strategy's family, and which of them is theory of mind.
    families: Integers
    family_of_mind: int
    # Theory of mind counts as present above this share.
    least_share: float


def count_yeses(
    pool: Pool,
    question: Question,
    expected: Expectation,
    subjects: int,
    studies: int,
    random: Generator,
) -> tuple[int, int]:
    """Return how many studies say yes under the expectation, and how many under its null."""
    population = expected.population
    leader, runner_up = expected.leader, expected.runner_up

    def says_yes(shares: Floats) -> bool:
        group = pool.draw(shares, subjects, random)
        if question == "leader":
            return pool.select(group, random).protected_exceedance[leader] > CERTAINTY
        if question == "theory_of_mind":
            fit = pool.select(group, random, expected.families)
            return fit.lower[expected.family_of_mind] > expected.least_share
        other = pool.draw(population, subjects, random)
        one, two, both = (
            pool.select(evidence, random).log_bayes_factor
            for evidence in (group, other, np.concatenate([group, other]))
        )
        return one + two - both > math.log(CERTAINTY / (1 - CERTAINTY))

    true, null = population, population.copy()
    if question == "leader":
        null[[leader, runner_up]] = population[[leader, runner_up]].mean()
    elif question == "theory_of_mind":
        others = expected.families != expected.family_of_mind
        null = others * (population if population[others].any() else np.ones(len(others)))
    else:
        true = expected.other_population
    hits, alarms = (sum(says_yes(shares) for _ in range(studies)) for shares in (true, null))
    return hits, alarms
