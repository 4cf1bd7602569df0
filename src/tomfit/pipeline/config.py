"""The config: one model, which gives the defaults and refuses what it does not know."""

from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, model_validator

from tomfit.data.vocabulary import check_vocabulary
from tomfit.errors import suggestion
from tomfit.pipeline.execution.settings import Execution
from tomfit.pipeline.folder import Plan
from tomfit.pipeline.group.settings import Comparison, family_numbers
from tomfit.pipeline.recovery.checks import check_designs, check_planning
from tomfit.pipeline.recovery.designs import Design, expand
from tomfit.pipeline.recovery.settings import FITTED, Planning, Recovery
from tomfit.pipeline.reporting.settings import BEST, Reporting
from tomfit.settings.faults import Place, SettingError, blaming
from tomfit.settings.fields import Seed, as_list
from tomfit.strategies.catalogue import default_families
from tomfit.strategies.library import Library
from tomfit.tiger.hierarchy.settings import Hierarchy
from tomfit.tiger.models import TigerModels
from tomfit.tiger.reading.section import TigerData


def _studies(value: object) -> object:
    return [{}] if value is True else [] if value is False or value is None else as_list(value)


def _switched(value: object) -> object:
    return {} if value is True else None if value is False else value


class Config(TigerModels):
    format_version: Literal[1] = 1
    """The version of this format."""
    data: TigerData | None = None
    """[Your trials](your-data.md). Required unless `recovery` or `plan` is given."""
    bms: Comparison = Comparison()
    """[Group inference](group-inference.md)."""
    recovery: Annotated[list[Recovery], BeforeValidator(_studies)] = []
    """A [study in simulation](planning.md), a list of them, or `false`. With data, one by
    default."""
    plan: Planning | None = None
    """A [question for the planner](planning.md#the-planner)."""
    hierarchy: Annotated[Hierarchy | None, BeforeValidator(_switched)] = None
    """The Tiger Task's [hierarchical fits](tiger-analysis.md), or `false`. On by default."""
    report: Reporting = Reporting()
    """What the report and its [files](outputs.md) hold."""
    seed: Seed = 0
    """For simulation and sampling."""
    execution: Execution = Execution()
    """[Where the work runs](clusters.md). It changes no result."""

    @classmethod
    def from_plan(cls, plan: Plan) -> Self:
        library = Library(sources=plan["provenance"]["strategy_sources"])
        return cls.model_validate(plan["config"], context=library)

    @property
    def families(self) -> dict[str, list[str]]:
        return self.bms.families or default_families(self.built_strategies)

    @property
    def samples_social(self) -> bool:
        return bool(self.hierarchy and any("social" in one.beliefs for one in self.hierarchy.fits))

    @cached_property
    def designs(self) -> list[Design]:
        has_data = self.data is not None
        return [
            one for place, study in self._studies() for one in expand(study, place, self, has_data)
        ]

    def entries_in_play(self) -> list[tuple[Place, str]]:
        return super().entries_in_play() + [
            ((*place, key), entry)
            for place, study in self._studies()
            for key in ("generators", "opponent")
            for actor in getattr(study, key) or []
            for entry, _ in actor.entries
            if entry != FITTED
        ]

    def _studies(self) -> list[tuple[Place, Recovery]]:
        planned: list[tuple[Place, Recovery]] = (
            [(("plan",), self.plan.as_recovery)] if self.plan else []
        )
        return [*((("recovery", index), one) for index, one in enumerate(self.recovery)), *planned]

    @model_validator(mode="before")
    @classmethod
    def _defaults_with_data(cls, values: Any) -> Any:
        defaults = {"recovery": True, "hierarchy": values.get("game") == "tiger"}
        return defaults | values if values.get("data") else values

    @model_validator(mode="after")
    def _sections_agree(self) -> Self:
        if not (self.data or self.recovery or self.plan):
            raise SettingError(
                ("data",), "this setting is required, unless recovery or plan is given."
            )
        with blaming("bms", "families"):
            family_numbers(self.families, self.names)
        if self.data:
            game = self.built_game
            self.data.check_fits(game.form, game.name)
            with blaming("data", "players"):
                game.check_players(self.data.players)
            check_vocabulary(self.data, game)
        if self.hierarchy and not (self.data and self.game == "tiger"):
            raise SettingError(("hierarchy",), "This needs data and `game: tiger`. Remove it.")
        if (self.report.subjects or self.report.regressors) and not self.data:
            raise SettingError(("report",), "This needs data. Remove it.")
        for name in set(self.report.regressors) - {BEST, *self.names}:
            problem = f'"{name}" is not fitted. {suggestion(name, [BEST, *self.names])}'
            raise SettingError(("report", "regressors"), problem)
        if self.plan:
            check_planning(self.plan, self)
        check_designs(self.designs, has_data=self.data is not None)
        return self
