"""The settings that say what is fitted: the game, the strategies, their priors and grids."""

import math
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Self

import numpy as np
from pydantic import BeforeValidator, Field, PositiveFloat, model_validator

from tomfit.data.section import Section, Text, as_list
from tomfit.errors import TomfitError, suggestion
from tomfit.games.catalogue import named_game
from tomfit.games.matrix import MatrixGame, matrix_game
from tomfit.inference.evidence.closed_form import has_closed_form
from tomfit.pipeline.faults import SettingError, blaming
from tomfit.strategies import priors
from tomfit.strategies.catalogue import PAPERS_NINE, named_strategy
from tomfit.strategies.strategy import Strategy
from tomfit.strategies.tom import OpponentConfidence

_MOST_GRID_POINTS = 30_000_000


class CustomGame(Section):
    actions: dict[Text, list[Annotated[int, Field(strict=True)] | Text]]
    payoffs: dict[Text, list[list[float]]]


class PriorChoice(Section):
    uniform: tuple[float, float] | None = None
    log_uniform: tuple[PositiveFloat, PositiveFloat] | None = None
    beta: tuple[PositiveFloat, PositiveFloat] | None = None
    ends: Annotated[float, Field(ge=0, lt=0.5)] | None = None
    fixed: float | None = None

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        kinds = [self.uniform, self.log_uniform, self.beta, self.fixed]
        if sum(kind is not None for kind in kinds) != 1:
            raise ValueError("Give exactly one of uniform, log_uniform, beta and fixed.")
        if self.ends is not None and not self.beta:
            raise ValueError("Only beta takes ends; beta: [1, 1] is uniform.")
        if (limits := self.uniform or self.log_uniform) and limits[0] >= limits[1]:
            raise ValueError("Give the lower limit first, and a higher one second.")
        return self

    def build(self) -> priors.Prior:
        if self.uniform:
            return priors.Uniform(*self.uniform)
        if self.log_uniform:
            return priors.LogUniform(*self.log_uniform)
        if self.beta:
            return priors.Beta(*self.beta, ends=self.ends or 0.0)
        assert self.fixed is not None
        return priors.Fixed(self.fixed)


class Models(Section):
    game: str | CustomGame = "matching_pennies"
    strategies: Annotated[list[str], BeforeValidator(as_list), Field(min_length=1)] = [*PAPERS_NINE]
    # Keyed by a parameter's name, or by strategy.parameter, which takes precedence.
    priors: dict[str, PriorChoice] = {}
    grid: dict[str, Annotated[int, Field(ge=3, strict=True)]] = {}
    opponent_confidence: OpponentConfidence = "highest"
    tolerance: Annotated[float, Field(ge=1e-4, strict=True)] | None = 0.05

    @cached_property
    def built_game(self) -> MatrixGame:
        with blaming("game"):
            if isinstance(self.game, str):
                return named_game(self.game)
            return matrix_game("this game", self.game.actions, self.game.payoffs)

    def built_strategies(self) -> list[Strategy]:
        return [self.strategy(name) for name in self.strategies]

    def strategy(self, name: str) -> Strategy:
        """Build a strategy with the priors and the grid that these settings give it."""
        strategy = named_strategy(name, self.built_game, self.opponent_confidence)
        parameters = dict(strategy.parameters)
        for parameter in parameters:
            for key in (parameter, f"{name}.{parameter}"):
                if key in self.grid:
                    parameters[parameter] = replace(parameters[parameter], points=self.grid[key])
                if key in self.priors:
                    prior = self.priors[key].build()
                    with blaming("priors", key):
                        _check_prior(strategy, parameter, prior)
                    parameters[parameter] = replace(parameters[parameter], prior=prior)
        return replace(strategy, parameters=parameters)

    def strategies_in_play(self) -> list[tuple[tuple[str | int, ...], str]]:
        """Return every strategy that the settings name, after the place that names it."""
        return [(("strategies", index), name) for index, name in enumerate(self.strategies)]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for index, name in enumerate(self.strategies):
            if name in self.strategies[:index]:
                raise SettingError(("strategies", index), f'"{name}" is listed twice. Remove one.')
        known: dict[str, None] = {}
        for place, name in self.strategies_in_play():
            with blaming(*place):
                strategy = self.strategy(name)
            parameters = strategy.parameters
            known |= dict.fromkeys([*parameters, *(f"{name}.{each}" for each in parameters)])
            size = math.prod(each.points for each in parameters.values() if each.is_free)
            if size > _MOST_GRID_POINTS and not has_closed_form(strategy):
                raise SettingError(
                    ("grid",), f"{name} would have over {_MOST_GRID_POINTS:,} points. Use fewer."
                )
        for section, keys in (("priors", self.priors), ("grid", self.grid)):
            for key in keys:
                if key not in known:
                    problem = f'No strategy in use has a parameter "{key}".'
                    raise SettingError((section, key), f"{problem} {suggestion(key, known)}")
        return self


def _check_prior(strategy: Strategy, parameter: str, prior: priors.Prior) -> None:
    if any(parameter in simplex and len(simplex) > 1 for simplex in strategy.simplexes):
        raise TomfitError("With three or more actions the prior is a flat Dirichlet. Remove this.")
    low, high = strategy.parameters[parameter].limits
    least, most = prior.quantile(np.array([0.0, 1.0]))
    if least < low or most > high * (1 + 1e-12):
        raise TomfitError(f"{parameter} lies between {low:g} and {high:g}. Keep the prior there.")
