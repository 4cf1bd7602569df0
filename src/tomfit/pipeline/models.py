"""The settings that say what is fitted: the game, the strategies, their priors and grids."""

import math
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, PrivateAttr, ValidationInfo, model_validator

from tomfit.errors import TomfitError, suggestion
from tomfit.games.catalogue import Game, named_game
from tomfit.games.matrix import matrix_game
from tomfit.games.tiger import TigerGame
from tomfit.inference.evidence.closed_form import has_closed_form
from tomfit.settings.faults import Place, SettingError, blaming
from tomfit.settings.fields import Section, Text, as_list
from tomfit.strategies.catalogue import PAPERS_NINE
from tomfit.strategies.library import Library
from tomfit.strategies.prior_settings import PriorChoice
from tomfit.strategies.priors import Prior
from tomfit.strategies.strategy import Strategy
from tomfit.strategies.tiger.settings import TigerSettings
from tomfit.strategies.tom import OpponentConfidence
from tomfit.validation.contract import check_contract

_MOST_GRID_POINTS = 30_000_000


class CustomGame(Section):
    actions: dict[Text, list[Annotated[int, Field(strict=True)] | Text]]
    payoffs: dict[Text, list[list[float]]]


def _default_strategies(earlier: dict[str, Any]) -> list[str]:
    is_tiger = earlier.get("game") == TigerGame.name and "tiger" in earlier
    return earlier["tiger"].default_strategies if is_tiger else [*PAPERS_NINE]


class Models(Section):
    """Validate it with a `Library` as the context, to say where users' strategies are."""

    game: str | CustomGame = "matching_pennies"
    """A [name or a mapping](your-data.md#games), or `tiger`."""
    tiger: TigerSettings = TigerSettings()
    """The [Tiger Task](tiger.md) and its strategies."""
    strategies: Annotated[list[str], BeforeValidator(as_list), Field(min_length=1)] = Field(
        default_factory=_default_strategies
    )
    """[Built-in names](methods.md) or [your files](your-strategy.md). By default the paper's nine,
    or the Tiger Task's six."""
    priors: dict[str, PriorChoice] = {}
    """By `parameter`, for all strategies that have it, or by `strategy.parameter`, which wins."""
    grid: dict[str, Annotated[int, Field(ge=3, strict=True)]] = {}
    """Points of the base grid, keyed like the priors: `{learning_speed: 200}`."""
    opponent_confidence: OpponentConfidence = "highest"
    """The [reading of Eq. 8](methods.md#theory-of-mind): `highest` or `first`."""
    tolerance: Annotated[float, Field(ge=1e-4, strict=True)] | None = 0.05
    """The estimated error of each log-evidence, in nats. `null` keeps the base grid."""
    _library: Library = PrivateAttr()

    @cached_property
    def built_game(self) -> Game:
        if self.game == TigerGame.name:
            return self.tiger.game
        with blaming("game"):
            if isinstance(self.game, str):
                return named_game(self.game)
            return matrix_game("this game", self.game.actions, self.game.payoffs)

    @cached_property
    def built_strategies(self) -> list[Strategy]:
        return self.read_as(self.opponent_confidence)

    @property
    def names(self) -> list[str]:
        return [strategy.name for strategy in self.built_strategies]

    @property
    def strategy_sources(self) -> dict[str, str]:
        return self._library.sources

    def read_as(self, reading: OpponentConfidence) -> list[Strategy]:
        """Return the fitted strategies under either reading of Eq. 8."""
        return [self.strategy(entry, reading) for entry in self.strategies]

    def strategy(self, entry: str, reading: OpponentConfidence | None = None) -> Strategy:
        """Build a strategy with the priors and the grid that these settings give it."""
        game = self.built_game
        if isinstance(game, TigerGame):
            strategy = self.tiger.strategy(entry)
        else:
            strategy = self._library.strategy(entry, game, reading or self.opponent_confidence)
        parameters = dict(strategy.parameters) | {
            name: parameter
            for name, parameter in strategy.optional.items()
            if {name, f"{strategy.name}.{name}"} & set(self.priors)
        }
        strategy = replace(strategy, parameters=parameters)
        for parameter in parameters:
            for key in (parameter, f"{strategy.name}.{parameter}"):
                if key in self.grid:
                    parameters[parameter] = replace(parameters[parameter], points=self.grid[key])
                if key in self.priors:
                    prior = self.priors[key].build()
                    with blaming("priors", key):
                        _check_prior(strategy, parameter, prior)
                    parameters[parameter] = replace(parameters[parameter], prior=prior)
        return strategy

    def entries_in_play(self) -> list[tuple[Place, str]]:
        """Return every strategy that the settings name, after the place that names it."""
        return [(("strategies", index), entry) for index, entry in enumerate(self.strategies)]

    def check_own_strategies(self) -> None:
        for entry in dict.fromkeys(entry for _, entry in self.entries_in_play()):
            if self._library.is_own(entry) and not isinstance(self.built_game, TigerGame):
                check_contract(self.strategy(entry), self.built_game)

    @model_validator(mode="after")
    def _consistent(self, info: ValidationInfo) -> Self:
        self._library = info.context or Library()
        if "tiger" in self.model_fields_set and self.game != TigerGame.name:
            raise SettingError(("tiger",), "This needs `game: tiger`. Add that, or remove this.")
        known: dict[str, None] = {}
        for place, entry in self.entries_in_play():
            with blaming(*place):
                strategy = self.strategy(entry)
            name, parameters = strategy.name, strategy.parameters
            known |= dict.fromkeys([*parameters, *(f"{name}.{each}" for each in parameters)])
            size = math.prod(each.points for each in parameters.values() if each.is_free)
            if size > _MOST_GRID_POINTS and not has_closed_form(strategy):
                raise SettingError(
                    ("grid",), f"{name} would have over {_MOST_GRID_POINTS:,} points. Use fewer."
                )
        for index, name in enumerate(self.names):
            if name in self.names[:index]:
                raise SettingError(("strategies", index), f'"{name}" is listed twice. Remove one.')
            if (
                self.tiger.score_predictions
                and not self.built_strategies[index].learner.predict_other
            ):
                raise SettingError(
                    ("strategies", index),
                    f"{name} makes no predictions, so its evidence would be of other data. "
                    "Remove it, or switch tiger.score_predictions off.",
                )
        for section, keys in (("priors", self.priors), ("grid", self.grid)):
            for key in keys:
                if key not in known:
                    problem = f'No strategy in use has a parameter "{key}".'
                    raise SettingError((section, key), f"{problem} {suggestion(key, known)}")
        return self


def _check_prior(strategy: Strategy, parameter: str, prior: Prior) -> None:
    if any(parameter in simplex and len(simplex) > 1 for simplex in strategy.simplexes):
        raise TomfitError("With three or more actions the prior is a flat Dirichlet. Remove this.")
    if not strategy.parameters[parameter].allows(prior):
        low, high = strategy.parameters[parameter].limits
        raise TomfitError(f"{parameter} lies between {low:g} and {high:g}. Keep the prior there.")
