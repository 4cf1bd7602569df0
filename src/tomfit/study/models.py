"""The settings that say what is fitted: the game, the strategies, their priors and grids."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, PrivateAttr, ValidationInfo, model_validator

from tomfit.errors import TomfitError, listed, suggestion
from tomfit.games.catalogue import named_game
from tomfit.games.custom import CustomGame
from tomfit.inference.evidence.closed_form import has_closed_form
from tomfit.inference.evidence.product_grid import MOST_GRID_POINTS
from tomfit.settings.faults import Place, SettingError, blaming
from tomfit.settings.fields import Section, as_list
from tomfit.settings.limits import at_most
from tomfit.strategies.library import Library
from tomfit.strategies.prior_settings import PriorChoice
from tomfit.strategies.priors import Fixed, Prior
from tomfit.strategies.strategy import Strategy
from tomfit.strategies.tom import (
    DEFAULT_INTERPRETATION,
    ConfidenceUpdate,
    Interpretation,
    OpponentConfidence,
)
from tomfit.study.game import Game
from tomfit.study.matrix_game import MatrixGame

# The sampler needs more points with each one. Its accuracy is benchmarked at six.
MOST_SAMPLED_PARAMETERS = 12


class Models(Section):
    """Validate it with a `Library` as the context, to say where users' strategies are."""

    game: str | CustomGame = "matching_pennies"
    """The game that was played: a [built-in game's name or your own payoffs](games.md), or
    `tiger`."""
    strategies: Annotated[list[str], BeforeValidator(as_list), Field(min_length=1)] = []
    """The strategies to fit: [built-in names](strategies.md) or [your own files](your-strategy.md).
    By default the game's own, which in a matrix game are [nine](strategies.md#the-default-nine)."""
    priors: dict[str, PriorChoice] = {}
    """[Priors](#priors) in place of the default ones. A key is a parameter's name, for all
    strategies that have it, or `strategy.parameter`, which wins."""
    grid: dict[
        str, Annotated[int, Field(ge=3, strict=True), at_most(MOST_GRID_POINTS, "points")]
    ] = {}
    """How many values of a parameter the fit starts from, with keys as in `priors`:
    `{learning_speed: 200}`. A strategy that an entry applies to is not
    [sampled](methods.md#many-parameters)."""
    opponent_confidence: OpponentConfidence = "highest"
    """Which of her orders of theory of mind an opponent is thought to trust: her `highest` or her
    `first`. [It matters](methods.md#theory-of-mind) from `tom3` on."""
    confidence_update: ConfidenceUpdate = "every_order"
    """Which of the orders that predicted a move gain confidence: `every_order` or the
    `lowest_order`. [It matters](methods.md#theory-of-mind) from `tom2` on."""
    tolerance: Annotated[float, Field(ge=1e-4, strict=True)] | None = 0.05
    """How large the estimated error of each log evidence may be, in [nats](glossary.md#nat). A
    lower one takes longer. `null` keeps the starting grid, whatever its error."""
    learning_carries_over: Annotated[bool, Field(strict=True)] = False
    """Whether learning [goes on from block to block](methods.md#learning-that-carries-over) of a
    condition, in fitting and in simulation. For matrix games."""
    _library: Library = PrivateAttr()

    def build_game(self, other_games: Sequence[str] = ()) -> Game:
        """A game of another kind overrides this, and passes its name on unless it is chosen."""
        with blaming("game"):
            if isinstance(self.game, str):
                return MatrixGame(named_game(self.game, other_games), self.learning_carries_over)
            return MatrixGame(self.game.build(), self.learning_carries_over)

    @cached_property
    def built_game(self) -> Game:
        return self.build_game()

    @cached_property
    def built_strategies(self) -> list[Strategy]:
        return self.strategies_under(self.opponent_confidence)

    @property
    def needs_block_order(self) -> bool:
        """Whether checked trials must have each unit's blocks in the order of play."""
        return self.learning_carries_over

    @property
    def names(self) -> list[str]:
        return [strategy.name for strategy in self.built_strategies]

    @property
    def strategy_sources(self) -> dict[str, str]:
        return self._library.sources

    @cached_property
    def challengers(self) -> list[Strategy]:
        """The game's challengers that are not among the strategies.

        They keep their own priors and grids, since a setting meant for another strategy could
        weaken them. One gives way if a user's file has its name.
        """
        found = []
        for entry in self.built_game.challengers:
            if entry not in self.strategies:
                name = entry
                while name in self.names:
                    name = f"built_in_{name}"
                strategy = self.built_game.strategy(entry, self._library, DEFAULT_INTERPRETATION)
                found.append(replace(strategy, name=name))
        return found

    def named(self, name: str, confidence: OpponentConfidence | None = None) -> Strategy:
        """Return one of the strategies, or of the challengers."""
        if name in self.names:
            return self.strategy(self.strategies[self.names.index(name)], confidence)
        return next(challenger for challenger in self.challengers if challenger.name == name)

    def strategies_under(self, confidence: OpponentConfidence) -> list[Strategy]:
        """Return the fitted strategies under either reading of Eq. 8."""
        return [self.strategy(entry, confidence) for entry in self.strategies]

    def strategy(self, entry: str, confidence: OpponentConfidence | None = None) -> Strategy:
        """Build a strategy with the priors and the grid that these settings give it."""
        interpretation = Interpretation(
            confidence or self.opponent_confidence, self.confidence_update
        )
        strategy = self.built_game.strategy(entry, self._library, interpretation)
        parameters = dict(strategy.parameters) | {
            name: parameter
            for name, parameter in strategy.optional.items()
            if {name, f"{strategy.name}.{name}"} & set(self.priors)
        }
        keys = {key for name in parameters for key in (name, f"{strategy.name}.{name}")}
        keeps_grid = self.tolerance is None or not keys.isdisjoint(self.grid)
        strategy = replace(strategy, parameters=parameters, keeps_grid=keeps_grid)
        for parameter in parameters:
            for key in (parameter, f"{strategy.name}.{parameter}"):
                if key in self.grid:
                    if not parameters[parameter].is_quantity:
                        problem = f"Every value of {parameter} is used. Remove this."
                        raise SettingError(("grid", key), problem)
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
            if self._library.is_own(entry):
                self.built_game.check_contract(self.strategy(entry))

    @model_validator(mode="after")
    def _consistent(self, info: ValidationInfo) -> Self:
        self._library = info.context or Library()
        if not self.strategies:
            # Only now is the game known, and the settings are frozen.
            object.__setattr__(self, "strategies", self.built_game.default_strategies)
        known: dict[str, None] = {}
        for place, entry in self.entries_in_play():
            with blaming(*place):
                strategy = self.strategy(entry)
            name, parameters = strategy.name, strategy.parameters
            known |= dict.fromkeys(
                [*parameters, *(f"{name}.{parameter}" for parameter in parameters)]
            )
            self._check_size(strategy, place)
        for index, name in enumerate(self.names):
            if name in self.names[:index]:
                raise SettingError(("strategies", index), f'"{name}" is listed twice. Remove one.')
        for section, keys in (("priors", self.priors), ("grid", self.grid)):
            for key in keys:
                if key not in known:
                    problem = f'No strategy in use has a parameter "{key}".'
                    raise SettingError((section, key), f"{problem} {suggestion(key, known)}")
        return self

    def _check_size(self, strategy: Strategy, place: Place) -> None:
        if strategy.is_sampled:
            if (count := len(strategy.continuous)) > MOST_SAMPLED_PARAMETERS:
                problem = f"{strategy.name} has {count} free parameters."
                raise SettingError(place, f"{problem} Fix all but {MOST_SAMPLED_PARAMETERS}.")
        elif strategy.grid_points > MOST_GRID_POINTS and not has_closed_form(strategy):
            problem = f"{strategy.name} would have over {MOST_GRID_POINTS:,} points. Use fewer."
            if replace(strategy, keeps_grid=False).is_sampled:
                problem += " With a tolerance, and no entry of grid for it, it needs no grid."
            raise SettingError(("grid",), problem)


def _check_prior(strategy: Strategy, parameter: str, prior: Prior) -> None:
    if any(parameter in simplex and len(simplex) > 1 for simplex in strategy.simplexes):
        raise TomfitError("With three or more actions the prior is a flat Dirichlet. Remove this.")
    if not strategy.parameters[parameter].is_quantity:
        options = strategy.parameters[parameter].options
        if not (isinstance(prior, Fixed) and prior.value in options):
            remedy = f"Fix it at one of {listed(options)}, or remove" if options else "Remove"
            raise TomfitError(f"{parameter} takes no other prior. {remedy} this.")
    if not strategy.parameters[parameter].allows(prior):
        low, high = strategy.parameters[parameter].limits
        raise TomfitError(f"{parameter} lies between {low:g} and {high:g}. Keep the prior there.")
