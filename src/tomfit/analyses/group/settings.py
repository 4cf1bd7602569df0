"""The `bms` section of the config."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Annotated, Literal, Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator

from tomfit.analyses.settings import StudySettings
from tomfit.arrays import Integers
from tomfit.errors import TomfitError, listed, suggestion
from tomfit.games.catalogue import named_game
from tomfit.inference.group.selector import Method, Selector
from tomfit.settings.faults import SettingError, blaming
from tomfit.settings.fields import Section, Seed, Text, Texts
from tomfit.strategies.catalogue import default_families, named_strategy

_Count = Annotated[float, Field(ge=1e-4, le=1e6, strict=True)]


class Comparison(Section):
    prior: _Count | Literal["1/K", "learned"] = 1.0
    """The [prior count](glossary.md#prior-count) of each strategy or family in the table
    `frequencies`: a number, or `1/K` for one over their number. That of `prevalence` is always
    learned."""
    families: dict[Text, Annotated[Texts, Field(min_length=1)]] | None = None
    """Your own [families](glossary.md#family), as `{name: [strategies]}`, with each strategy in
    one. By default, the strategies' own."""


class GroupSettings(StudySettings):
    bms: Comparison = Comparison()
    """The options of [model selection](group-inference.md), which estimates how common each
    strategy is."""

    @property
    def families(self) -> dict[str, list[str]]:
        return self.bms.families or default_families(self.built_strategies)

    @property
    def selector(self) -> Selector:
        return Selector(self.bms.prior, seed=self.seed)

    @model_validator(mode="after")
    def _count_is_fixed(self) -> Self:
        if self.bms.prior == "learned":
            problem = "Every run writes the table prevalence, whose count is learned. Remove this."
            raise SettingError(("bms", "prior"), problem)
        return self

    @model_validator(mode="after")
    def _families_hold_the_strategies(self) -> Self:
        with blaming("bms", "families"):
            family_numbers(self.families, self.names)
        return self


class Question(Comparison):
    """Model selection as it is asked for outside the workflow."""

    method: Method = "exact"
    seed: Seed = 0

    @property
    def selector(self) -> Selector:
        return Selector(self.prior, self.method, self.seed)

    @model_validator(mode="after")
    def _method_suits_the_prior(self) -> Self:
        if self.prior == "learned" and self.method != "exact":
            raise SettingError(("method",), "Only the exact method can learn the count. Use that.")
        return self

    def families_of(self, evidence: pd.DataFrame) -> dict[str, list[str]] | None:
        """Return the given families, or else those of tomfit's own evidence or strategies."""
        if self.families:
            return self.families
        models = evidence["strategy"].unique()
        if "family" in evidence:
            return evidence.groupby("family", sort=False)["strategy"].unique().map(list).to_dict()
        with suppress(TomfitError):
            game = named_game("matching_pennies")
            return default_families(named_strategy(str(name), game) for name in models)
        return None


def family_numbers(families: Mapping[str, Sequence[str]], models: Sequence[object]) -> Integers:
    """Return the position of each model's family. Every model must be in exactly one."""
    names = [str(model) for model in models]
    members = Counter(member for family in families.values() for member in family)
    for member, times in members.items():
        if member not in names:
            raise TomfitError(f'"{member}" is not being compared. {suggestion(member, names)}')
        if times > 1:
            raise TomfitError(f'"{member}" is listed {times} times. Put it in one family only.')
    if homeless := [name for name in names if name not in members]:
        raise TomfitError(f"No family has {listed(homeless)}. Put every model in a family.")
    number = {member: index for index, family in enumerate(families.values()) for member in family}
    return np.array([number[name] for name in names])
