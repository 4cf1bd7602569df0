"""The `switching` section of the config."""

from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from tomfit.analyses.adequacy import AdequacySettings
from tomfit.inference.switching.model import SwitchingModel
from tomfit.settings.faults import blaming
from tomfit.strategies.strategy import Strategy


class SwitchingQuestion(SwitchingModel):
    challengers: Annotated[bool, Field(strict=True)] = False
    """`true` lets players switch to the [challengers](adequacy.md) too."""


def _as_section(value: object) -> object:
    if isinstance(value, bool):
        return {} if value else None
    return value


class SwitchingSettings(AdequacySettings):
    switching: Annotated[SwitchingQuestion | None, BeforeValidator(_as_section)] = None
    """`true`, or a mapping, asks [who changes strategy, and when](switching.md)."""

    @property
    def follows_switching(self) -> bool:
        """Whether that is asked of recorded players."""
        return self.switching is not None and self.data is not None

    @property
    def switching_model(self) -> SwitchingQuestion:
        return self.switching or SwitchingQuestion()

    @property
    def switching_strategies(self) -> list[Strategy]:
        """Those among which a player may switch."""
        further = self.challengers if self.switching_model.challengers else []
        return self.built_strategies + further

    @property
    def needs_block_order(self) -> bool:
        # She keeps her strategy across a block's end.
        return super().needs_block_order or self.switching is not None

    @model_validator(mode="after")
    def _game_allows_switching(self) -> Self:
        if self.switching is not None:
            with blaming("switching"):
                self.built_game.check_can_switch()
        return self
