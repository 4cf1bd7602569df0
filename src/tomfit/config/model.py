"""The config: one model, which gives the defaults and refuses what it does not know."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import model_validator

from tomfit.analyses.analysis import Analysis
from tomfit.analyses.settings import StudySettings
from tomfit.config.analyses import ANALYSES
from tomfit.config.execution import Execution
from tomfit.config.games import AnyData, AnyModels
from tomfit.data.section import Data
from tomfit.data.vocabulary import check_vocabulary
from tomfit.settings.faults import SettingError, blaming
from tomfit.settings.fields import joined
from tomfit.store.run import Run
from tomfit.strategies.library import Library

_Sections: Any = joined("Sections", [AnyModels, *(analysis.settings for analysis in ANALYSES)])


class Config(_Sections):
    data: AnyData | None = None  # type: ignore[valid-type]
    execution: Execution = Execution()
    """[Where the work runs](clusters.md). It changes no result."""

    @classmethod
    def from_record(cls, values: Mapping[str, Any], strategy_sources: dict[str, str]) -> Self:
        """Build it again from what a run recorded, without reading the user's files."""
        return cls.model_validate(values, context=Library(sources=strategy_sources))

    @classmethod
    def from_run(cls, run: Run) -> Self:
        return cls.from_record(run.config, run.provenance["strategy_sources"])

    @property
    def analyses(self) -> list[Analysis]:
        return [analysis for analysis in ANALYSES if analysis.applies(self)]

    @model_validator(mode="after")
    def _data_suit_the_game(self) -> Self:
        if not self.asks_for_results:
            raise SettingError(
                ("data",), "this setting is required, unless recovery or plan is given."
            )
        data: Data | None = self.data
        if data:
            game = self.built_game
            data.check_fits(game.form, game.name)
            with blaming("data", "players"):
                game.check_players(data.players)
            check_vocabulary(data, game)
        return self


def for_planning(values: Mapping[str, Any]) -> dict[str, Any]:
    """Keep the settings that `tomfit plan` heeds. The data need not exist yet."""
    ignored = {"data"}
    for analysis in ANALYSES:
        if not analysis.is_used_in_planning:
            inherited = {key for base in analysis.settings.__bases__ for key in _keys_of(base)}
            ignored |= _keys_of(analysis.settings) - inherited - _keys_of(StudySettings)
    if not (values.get("data") or values.get("recovery")):
        # No other command could use it either, so it is checked, and refused.
        ignored.discard("switching")
    kept = {key: value for key, value in values.items() if key not in ignored}
    if isinstance(report := values.get("report"), dict):
        # A plan has figures too, but no recorded players.
        kept["report"] = {key: report[key] for key in report.keys() - {"subjects", "regressors"}}
    return {"plan": {}} | kept


def _keys_of(section: Any) -> set[str]:
    return set(section.model_fields)
