"""The `effects` section of the config."""

from typing import Annotated, Self

from pydantic import BeforeValidator, model_validator

from tomfit.analyses.adequacy import OF_MIND, AdequacySettings, families_of_mind
from tomfit.analyses.effects.terms import terms_of
from tomfit.data.section import SomeTexts
from tomfit.data.trials import Trials
from tomfit.errors import TomfitError, listed, suggestion
from tomfit.inference.evidence.product_grid import MOST_GRID_POINTS
from tomfit.settings.faults import SettingError, blaming
from tomfit.settings.fields import Section, Text, as_list
from tomfit.strategies.strategy import Strategy
from tomfit.study.models import Models


class EffectQuestion(Section):
    by: SomeTexts
    """What may make a difference: `group`, `condition` or headings of your table. Each is adjusted
    for the others."""
    strategy: Text | None = None
    """One of `strategies`, to ask whether its parameters differ. Without it, the question is
    whether the use of theory of mind differs."""
    reference: dict[Text, Text] = {}
    """For an entry of `by`, the level that the others are compared with: `{group: control}`. By
    default, the first by name. Giving one makes numbers into levels, as for sites 1, 2 and 3."""

    @model_validator(mode="after")
    def _terms_are_distinct(self) -> Self:
        for index, name in enumerate(self.by):
            if name in self.by[:index]:
                raise SettingError(("by",), f'"{name}" is listed twice. Remove one.')
        for name in self.reference:
            if name not in self.by:
                problem = f'"{name}" is not among the terms. {suggestion(name, self.by)}'
                raise SettingError(("reference", name), problem)
        return self


def _as_questions(value: object) -> object:
    return [] if value is False or value is None else as_list(value)


class EffectSettings(AdequacySettings):
    effects: Annotated[list[EffectQuestion], BeforeValidator(_as_questions)] = []
    """A question about [what differs](effects.md), or a list of them."""

    @property
    def covariates(self) -> list[str]:
        own = [name for question in self.effects for name in question.by]
        return [*dict.fromkeys([*super().covariates, *own])]

    def check_trials(self, trials: Trials) -> None:
        super().check_trials(trials)
        for question in self.effects:
            with blaming("effects", "by"):
                terms_of(trials.covariates[question.by].dropna(), question.reference)

    @model_validator(mode="after")
    def _effects_have_outcomes(self) -> Self:
        if self.effects and not self.data:
            raise SettingError(("effects",), "This needs data. To plan for an effect, use `plan`.")
        for index, question in enumerate(self.effects):
            if question.strategy:
                with blaming("effects", index, "strategy"):
                    with_parameters(self, question.strategy)
            else:
                with blaming("effects", index):
                    strategies_of_mind(self)
        return self


def with_parameters(models: Models, name: str) -> Strategy:
    """Return the fitted strategy of this name or entry, if it has parameters that can differ."""
    if name not in [*models.names, *models.strategies]:
        problem = f'"{name}" is not among the strategies. {suggestion(name, models.names)}'
        raise TomfitError(f"{problem} Or add it to them.")
    strategy = models.named(name) if name in models.names else models.strategy(name)
    if not strategy.continuous:
        raise TomfitError(f"{strategy.name} has no free, continuous parameter. Choose another.")
    if strategy.is_sampled and strategy.grid_points > MOST_GRID_POINTS:
        raise TomfitError(
            f"Effects on parameters need a grid, and {strategy.name} has too many for one: "
            f"{len(strategy.continuous)}. Fix some of them under priors."
        )
    return strategy


def strategies_of_mind(settings: AdequacySettings) -> list[str]:
    members = list(families_of_mind(settings).get(OF_MIND, []))
    if len(members) in (0, len(settings.names)):
        raise TomfitError(
            "An effect on the use of theory of mind needs strategies with it and without it, but "
            f"{'all' if members else 'none'} of these have it: {listed(settings.names)}.\n"
            "Add such a strategy, or name a `strategy` to ask about its parameters."
        )
    return members
