"""The config: one model, which gives the defaults and refuses what it does not know."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, model_validator

from tomfit.data.section import Data
from tomfit.data.vocabulary import check_vocabulary
from tomfit.pipeline.folder import Plan
from tomfit.pipeline.group.settings import Comparison, family_numbers
from tomfit.pipeline.models import Models
from tomfit.settings.faults import Place, blaming
from tomfit.settings.fields import Count, Section, Seed
from tomfit.strategies.catalogue import default_families
from tomfit.strategies.library import Library


class Recovery(Section):
    players: Count = 200
    opponent: str = "nash"
    # None copies the roles, blocks and lengths of the data.
    rounds: Count | None = None


class Execution(Section):
    # A job fits one strategy to about this many recorded rounds, or all to a ninth as many
    # simulated ones.
    shard_rounds: Count = 1_000_000


def _switch(value: object) -> object:
    return {} if value is True else None if value is False else value


class Config(Models):
    format_version: Literal[1] = 1
    data: Data
    bms: Comparison = Comparison()
    recovery: Annotated[Recovery | None, BeforeValidator(_switch)] = Recovery()
    seed: Seed = 0
    execution: Execution = Execution()

    @classmethod
    def from_plan(cls, plan: Plan) -> Self:
        library = Library(sources=plan["provenance"]["strategy_sources"])
        return cls.model_validate(plan["config"], context=library)

    def entries_in_play(self) -> list[tuple[Place, str]]:
        opponents = [(("recovery", "opponent"), self.recovery.opponent)] if self.recovery else []
        return [*super().entries_in_play(), *opponents]

    @property
    def families(self) -> dict[str, list[str]]:
        return self.bms.families or default_families(self.built_strategies)

    @model_validator(mode="after")
    def _names_exist(self) -> Self:
        with blaming("bms", "families"):
            family_numbers(self.families, self.names)
        check_vocabulary(self.data, self.built_game)
        return self
