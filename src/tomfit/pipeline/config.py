"""The config: one model, which gives the defaults and refuses what it does not know."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from tomfit.data.section import Data, Section
from tomfit.pipeline.faults import Place, blaming
from tomfit.pipeline.models import Models

Count = Annotated[int, Field(ge=1, strict=True)]
Seed = Annotated[int, Field(ge=0, strict=True)]


class Comparison(Section):
    prior: Annotated[float, Field(ge=1e-6, le=1e6, strict=True)] = 1.0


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

    def strategies_in_play(self) -> list[tuple[Place, str]]:
        opponents = [(("recovery", "opponent"), self.recovery.opponent)] if self.recovery else []
        return [*super().strategies_in_play(), *opponents]

    @model_validator(mode="after")
    def _roles_exist(self) -> Self:
        for word, role in self.data.roles.items():
            with blaming("data", "roles", word):
                self.built_game.role_index(role)
        return self
