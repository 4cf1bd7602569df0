"""How often a study of two groups would find an effect: when there is one, and when not."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import compress
from typing import Self

import numpy as np
import pandas as pd
from numpy.random import Generator

from tomfit.analyses.effects import Outcomes, own_grids, parameters_of, use_of_mind, with_parameters
from tomfit.analyses.power.expected_effect import ExpectedEffect
from tomfit.analyses.power.questions import Expectation
from tomfit.analyses.recovery import POOL_PLAYERS, Assessment, PlayerSpec, Pool, World, build_world
from tomfit.arrays import Flags, Floats, Integers
from tomfit.data.units import Units
from tomfit.inference.chains import ROUGH
from tomfit.inference.effects.design import Design
from tomfit.inference.effects.likelihoods import Likelihoods
from tomfit.inference.intervals import TAILS
from tomfit.strategies.strategy import Strategy
from tomfit.study.noise_bands import banded_evidence

# Each group's row of the design.
_GROUPS = Design.of_two_groups(1).matrix


@dataclass(frozen=True)
class UsePool:
    """The design's players of the strategies that are expected, with their evidence by band."""

    pool: Pool
    # Where each strategy's columns end.
    ends: Integers
    is_of_mind: Flags
    # Each group's shares of the pool's strategies, and how much more theory of mind the second has.
    shares: Floats
    difference: float

    @classmethod
    def of(cls, judged: Assessment, expected: Expectation) -> Self:
        config, design = judged.config, judged.design
        shares = np.array([expected.population, expected.other_population])
        is_expected, banded = shares.sum(axis=0) > 0, []
        pools = zip(design.generators, judged.pool.log_evidence, strict=True)
        for generator, scores in compress(pools, is_expected):
            # The same players again, since the store keeps only their evidence.
            units = _simulated(build_world(design, generator, {}, config.seed), range(len(scores)))
            columns = zip(config.built_strategies, scores.T, strict=True)
            banded.append([banded_evidence(units, *column) for column in columns])
        pool = replace(judged.pool, log_evidence=[np.hstack(parts) for parts in banded])
        ends = np.cumsum([part.shape[1] for part in banded[0]])
        is_of_mind = expected.families == expected.family_of_mind
        before, after = shares @ is_of_mind / shares.sum(axis=1)
        return cls(pool, ends, is_of_mind, shares[:, is_expected], after - before)

    def count_effects(self, subjects: int, studies: int, random: Generator) -> tuple[int, int]:
        """Return how many studies say yes under the expectation, and how many under its null."""
        design, (first, second) = Design.of_two_groups(subjects), self.shares

        def study(differs: bool) -> Outcomes:
            groups = first, second if differs else first
            players = np.vstack([self.pool.draw(shares, subjects, random) for shares in groups])
            evidence = np.hsplit(players, self.ends[:-1])
            return use_of_mind(evidence, self.is_of_mind, design, _seed(random), ROUGH)

        return _count(study, 0, self.difference, studies)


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
            units = _simulated(_with_values(world, effect.parameter, values), players)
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


def _simulated(world: World, players: range) -> Units:
    return Units(pd.DataFrame(index=players), world.simulate(players)[0])


def _with_values(world: World, parameter: str, values: Floats) -> World:
    """Split each schedule into one for each value, so that a player draws one with her schedule."""

    def split(spec: PlayerSpec) -> PlayerSpec:
        return replace(spec, weights=spec.weights.repeat(len(values)))

    assert isinstance(world.subjects, PlayerSpec)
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
