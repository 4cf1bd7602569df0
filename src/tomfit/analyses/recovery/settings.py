"""What recovery adds to the config."""

from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, model_validator

from tomfit.analyses.recovery.checks import check_designs, check_sizes, check_switches_in_time
from tomfit.analyses.recovery.simulation.designs import Design, expand
from tomfit.analyses.recovery.simulation.recorded import recorded_schedules
from tomfit.analyses.recovery.simulation.samples import needs_fits
from tomfit.analyses.recovery.simulation.sweeps import FITTED, Recovery
from tomfit.analyses.switching import SwitchingSettings
from tomfit.data.section import Player
from tomfit.data.trials import Trials
from tomfit.settings.faults import Place, SettingError
from tomfit.settings.fields import as_list
from tomfit.strategies.strategy import Strategy


def _as_studies(value: object) -> object:
    if value is False or value is None:
        return []
    return [{}] if value is True else as_list(value)


class RecoverySettings(SwitchingSettings):
    recovery: Annotated[list[Recovery], BeforeValidator(_as_studies)] = []
    """A [study in simulation](planning.md) of how well the strategies can be told apart, a list of
    such studies, or `false`. With data, one is run by default."""

    def studies(self) -> list[tuple[Place, Recovery]]:
        """Return each study after its place in the config. Another analysis may add its own."""
        return [(("recovery", index), study) for index, study in enumerate(self.recovery)]

    @cached_property
    def designs(self) -> list[Design]:
        return [
            design
            for place, study in self.studies()
            for design in expand(study, place, self, self.data is not None, self.adequacy)
        ]

    @property
    def recovery_names(self) -> list[str]:
        """What the tables call the designs that the `recovery` section itself asks for."""
        own = [design for design in self.designs if design.place[0] == "recovery"]
        return [name for design in own for name in design.names]

    @property
    def further_strategies(self) -> list[Strategy]:
        """Those that only the simulations play or fit."""
        used: list[Strategy] = []
        for design in self.designs:
            used += design.strategies
            if design.has_challengers:
                used += self.challengers
            if design.switchers:
                used += self.switching_strategies
        fitted = {strategy.name for strategy in self.fitted_strategies}
        return [*{each.name: each for each in used if each.name not in fitted}.values()]

    @property
    def asks_for_results(self) -> bool:
        return super().asks_for_results or bool(self.studies())

    @property
    def fitted_players(self) -> list[Player]:
        if any(map(needs_fits, self.designs)):
            return [*self.built_game.players]
        return super().fitted_players

    def entries_in_play(self) -> list[tuple[Place, str]]:
        return super().entries_in_play() + [
            ((*place, key), entry)
            for place, study in self.studies()
            for key, actors in study.actors.items()
            for actor in actors
            for entry, _ in actor.entries
            if entry != FITTED
        ]

    def check_trials(self, trials: Trials) -> None:
        super().check_trials(trials)
        copying = [design for design in self.designs if design.switchers and not design.rounds]
        if copying and self.data:
            histories = self.built_game.histories(trials.frame, self.data.players[0])
            schedules = recorded_schedules(self.built_game, histories)
            longest = max(sum(block[1] for block in schedule) for schedule in schedules)
            for design in copying:
                check_switches_in_time(design, longest)

    @model_validator(mode="before")
    @classmethod
    def _recovery_comes_with_data(cls, values: Any) -> Any:
        return {"recovery": True} | values if values.get("data") else values

    @model_validator(mode="after")
    def _designs_can_run(self) -> Self:
        check_sizes(self.studies(), len(self.strategies))
        check_designs(self.designs, has_data=self.data is not None)
        has_switchers = any(design.switchers for design in self.designs)
        if self.switching and self.designs and not (self.data or has_switchers):
            problem = "There is no one to follow. Add data, or switchers to a recovery study."
            raise SettingError(("switching",), problem)
        return self
