"""What the Tiger Task's analysis adds to the config."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, model_validator

from tomfit.analyses.group import GroupSettings
from tomfit.data.trials import Trials
from tomfit.settings.faults import SettingError
from tomfit.tiger.hierarchy.settings import Hierarchy
from tomfit.tiger.models import TigerModels
from tomfit.tiger.rules import Task


def _switched(value: object) -> object:
    if isinstance(value, bool):
        return {} if value else None
    return value


class HierarchySettings(GroupSettings, TigerModels):
    hierarchy: Annotated[Hierarchy | None, BeforeValidator(_switched)] = None
    """The Tiger Task's [hierarchical fits](tiger-analysis.md), or `false`. On by default."""

    @property
    def has_tiger_trials(self) -> bool:
        return self.data is not None and self.game == Task.name

    def check_trials(self, trials: Trials) -> None:
        super().check_trials(trials)
        if self.hierarchy:
            beliefs = dict.fromkeys(spec["belief"] for spec in self.hierarchy.specs())
            self.built_game.check_can_fit(trials.frame, [self.strategy(name) for name in beliefs])

    @model_validator(mode="before")
    @classmethod
    def _hierarchy_comes_with_data(cls, values: Any) -> Any:
        is_on = values.get("game") == Task.name
        return {"hierarchy": is_on} | values if values.get("data") else values

    @model_validator(mode="after")
    def _hierarchy_has_trials(self) -> Self:
        if self.hierarchy and not self.has_tiger_trials:
            raise SettingError(("hierarchy",), "This needs data and `game: tiger`. Remove it.")
        return self
