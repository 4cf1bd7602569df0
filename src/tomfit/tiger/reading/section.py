"""What the Tiger Task adds to the `data` section of the config."""

from typing import Literal

from tomfit.data.section import Columns, Data, Reading, TableForm
from tomfit.settings.faults import SettingError
from tomfit.settings.fields import Text
from tomfit.tiger.reading.session import AUTHORS_FILES

TIGER_FORM = TableForm(
    ("growl", "creak", "partner_action", "prediction", "tiger", "timed_out"),
    feedback="growl",
    role_heading="context",
    task_files=AUTHORS_FILES,
)


class TigerColumns(Columns):
    growl: Text = "growl"
    """Tiger Task: the growl that followed her action."""
    creak: Text | None = "creak"
    """Tiger Task: the creak that followed it."""
    partner_action: Text | None = "partner_action"
    """Tiger Task: her partner's action."""
    prediction: Text | None = "prediction"
    """Tiger Task: what she said that her partner would do."""
    tiger: Text | None = "tiger"
    """Tiger Task: the tiger's side during the step."""
    timed_out: Text | None = "timed_out"
    """Tiger Task: true where she was made to listen."""


class TigerReading(Reading):
    columns: TigerColumns = TigerColumns()
    sounds: dict[Text, Literal["left", "right", "silence"]] = {}
    """Tiger Task: which of your file's words mean `left`, `right` and `silence`."""

    def check_fits(self, form: TableForm, game: str) -> None:
        if form != TIGER_FORM:
            remedy = "Remove it, or set `game: tiger`."
            for key in filter(self.columns.is_named, TIGER_FORM.columns):
                raise SettingError(("data", "columns", key), f"{game} has no such column. {remedy}")
            if self.sounds:
                raise SettingError(("data", "sounds"), f"Only the Tiger Task has sounds. {remedy}")
        super().check_fits(form, game)


class TigerData(TigerReading, Data):
    pass
