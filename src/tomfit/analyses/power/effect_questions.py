"""How often a study of two groups would find an effect: when there is one, and when not."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.random import Generator

from tomfit.analyses.effects import Outcomes, parameters_of, use_of_mind, with_parameters
from tomfit.analyses.power.expected_effect import ExpectedEffect
from tomfit.analyses.power.questions import Expectation
from tomfit.analyses.recovery import POOL_PLAYERS, Assessment, PlayerSpec, Pool, World, build_world
from tomfit.arrays import Floats
from tomfit.data.units import Units
from tomfit.inference.chains import ROUGH
from tomfit.inference.effects.design import Design
from tomfit.inference.effects.likelihoods import Likelihoods
from tomfit.inference.intervals import TAILS
from tomfit.strategies.strategy import Strategy
from tomfit.study.own_grids import own_grids

# Each group's row of the design.
_GROUPS = Design.of_two_groups(1).matrix


def count_effects_on_mind(
    pool: Pool, expected: Expectation, subjects: int, studies: int, random: Generator
) -> tuple[int, int]:
    """Return how many studies say yes under the expectation, and how many under its null."""
    is_of_mind = expected.families == expected.family_of_mind
    first, second = expected.population, expected.other_population
    design = Design.of_two_groups(subjects)

    def study(differs: bool) -> Outcomes:
        groups = first, second if differs else first
        evidence = np.concatenate([pool.draw(shares, subjects, random) for shares in groups])
        return use_of_mind(evidence, is_of_mind, design, _seed(random), ROUGH)

    before, after = (shares[is_of_mind].sum() / shares.sum() for shares in (first, second))
    return _count(study, 0, after - before, studies)


@dataclass(frozen=True)
class ParameterPool:
    """Simulated players of the first group, and then as many of the second."""

    strategy: Strategy
    effect: ExpectedEffect
    likelihoods: Likelihoods

    @classmethod
    def of(cls, judged: Assessment, effect: ExpectedEffect) -> Self:
        config, design = judged.config, judged.design
        strategy = with_parameters(config, effect.strategy)
        generator = design.generators[config.names.index(strategy.name)]
        world = build_world(design, generator, {}, config.seed)
        size, grids = min(design.study.players, POOL_PLAYERS), []
        for index, values in enumerate(effect.populations(config)):
            players = range(index * size, (index + 1) * size)
            histories, _ = _with_values(world, effect.parameter, values).simulate(players)
            units = Units(pd.DataFrame(index=players), histories)
            grids.append(own_grids(config.built_game, units, strategy))
        return cls(strategy, effect, Likelihoods.joined(grids))

    def count_effects(self, subjects: int, studies: int, random: Generator) -> tuple[int, int]:
        """Return how many studies say yes under the expectation, and how many under its null."""
        size, design = len(self.likelihoods.values) // 2, Design.of_two_groups(subjects)

        def study(differs: bool) -> Outcomes:
            players = random.choice(size, 2 * subjects, replace=2 * subjects > size)
            players[subjects:] += size * differs
            chosen = self.likelihoods.of(players)
            return parameters_of(self.strategy, chosen, design, _seed(random), ROUGH)

        before, after = self.effect.means
        return _count(
            study, self.strategy.continuous.index(self.effect.parameter), after - before, studies
        )


def _with_values(world: World, parameter: str, values: Floats) -> World:
    """Split each schedule into one for each value, so that a player draws one with her schedule."""

    def split(spec: PlayerSpec) -> PlayerSpec:
        return replace(spec, weights=spec.weights.repeat(len(values)))

    given = {**world.subjects.parameters, parameter: np.tile(values, len(world.schedules))}
    return replace(
        world,
        schedules=[schedule for schedule in world.schedules for _ in values],
        subjects=replace(split(world.subjects), parameters=given),
        opponents=[split(spec) for spec in world.opponents],
    )


def _count(
    study: Callable[[bool], Outcomes], outcome: int, expected: float, studies: int
) -> tuple[int, int]:
    """A study says yes when its interval lies wholly on the expected side of 0."""

    def says_yes(differs: bool) -> bool:
        first, second = np.moveaxis(study(differs).means(_GROUPS)[..., outcome], -1, 0)
        return bool(np.quantile((second - first) * np.sign(expected), TAILS[0]) > 0)

    hits, alarms = (sum(says_yes(differs) for _ in range(studies)) for differs in (True, False))
    return hits, alarms


def _seed(random: Generator) -> int:
    return int(random.integers(2**32))
