"""The `report` section of the config."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from tomfit.analyses.switching import SwitchingSettings
from tomfit.data.trials import Trials
from tomfit.errors import suggestion
from tomfit.settings.faults import SettingError
from tomfit.settings.fields import Section, Texts, as_list

# In place of a strategy: the one that fits each player best.
BEST = "best"
# And the average of all, as she may switch among them.
SWITCHING = "switching"


class Reporting(Section):
    subjects: Annotated[Texts, Field(max_length=50)] = []
    """Whose predictions to draw round by round. By default, the best explained and the median."""
    regressors: Texts = []
    """The strategies under which to save everyone's [beliefs and prediction
    errors](outputs.md#regressors) in each round. `best` stands for each player's best one, and
    [`switching`](switching.md#regressors) for an average of all."""
    formats: Annotated[list[Literal["svg", "pdf", "png"]], BeforeValidator(as_list)] = []
    """The formats of the [figures](outputs.md#figures-for-a-paper) besides SVG: `pdf`, `png` or
    both.
    `tomfit plan` heeds this too."""


class PlayerSettings(SwitchingSettings):
    report: Reporting = Reporting()
    """What the report and its [files](outputs.md) hold."""

    @property
    def averages_regressors(self) -> bool:
        """A user's own strategy of that name keeps it."""
        return SWITCHING in self.report.regressors and SWITCHING not in self.names

    def check_trials(self, trials: Trials) -> None:
        super().check_trials(trials)
        subjects = trials.frame["subject"].cat.categories
        for name in self.report.subjects:
            if name not in subjects:
                problem = f'"{name}" is not in the data.\n{suggestion(name, subjects)}'
                raise SettingError(("report", "subjects"), problem)

    @model_validator(mode="after")
    def _report_can_be_made(self) -> Self:
        if (self.report.subjects or self.report.regressors) and not self.data:
            raise SettingError(("report",), "This needs data. Remove it.")
        if self.averages_regressors and self.switching is None:
            problem = f'"{SWITCHING}" needs that analysis. Add "switching: true" to the config.'
            raise SettingError(("report", "regressors"), problem)
        known = [BEST, SWITCHING, *self.names] if self.switching else [BEST, *self.names]
        for name in self.report.regressors:
            if name not in known:
                problem = f'"{name}" is not fitted. {suggestion(name, known)}'
                raise SettingError(("report", "regressors"), problem)
        return self
