"""What the check of adequacy adds to the config."""

from typing import Annotated

from pydantic import Field

from tomfit.analyses.group import GroupSettings
from tomfit.data.section import Player
from tomfit.strategies.strategy import Strategy


class AdequacySettings(GroupSettings):
    adequacy: Annotated[bool, Field(strict=True)] = True
    """`false` skips the [check against challengers](adequacy.md), and the figures of behaviour."""

    @property
    def checks_adequacy(self) -> bool:
        return self.adequacy and self.data is not None and bool(self.built_game.challengers)

    @property
    def fitted_players(self) -> list[Player]:
        # Her replicates play against what was fitted to the other side.
        return [*self.built_game.players] if self.checks_adequacy else super().fitted_players

    @property
    def fitted_strategies(self) -> list[Strategy]:
        return super().fitted_strategies + (self.challengers if self.checks_adequacy else [])
