"""The settings that every analysis can count on."""

from typing import Literal

from tomfit.data.section import Data, Player
from tomfit.data.trials import Trials
from tomfit.settings.fields import Seed
from tomfit.strategies.strategy import Strategy
from tomfit.study.models import Models


class StudySettings(Models):
    """An analysis adds its own keys in a subclass. The config inherits from all of those."""

    format_version: Literal[1] = 1
    """The version of this format."""
    data: Data | None = None
    """[Your trials](your-data.md). Required unless `recovery` or `plan` is given."""
    seed: Seed = 0
    """The seed of the random numbers, for simulation and sampling. The same seed gives the same
    results."""

    @property
    def asks_for_results(self) -> bool:
        return self.data is not None

    @property
    def fitted_players(self) -> list[Player]:
        """Whose moves are fitted. An analysis may need more than those that are reported."""
        return self.data.players if self.data else []

    @property
    def fitted_strategies(self) -> list[Strategy]:
        """What is fitted to those moves. An analysis may add challengers."""
        return self.built_strategies

    @property
    def covariates(self) -> list[str]:
        """The further columns that are read. An analysis may add some."""
        return []

    def check_trials(self, trials: Trials) -> None:
        """Refuse trials that these settings cannot be applied to. An override calls this too."""
        self.built_game.check_can_fit(trials.frame, self.built_strategies)
