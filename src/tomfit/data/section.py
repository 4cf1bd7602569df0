"""The `data` section of the config: where the trials are, and how their table is to be read."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator


class Section(BaseModel):
    """A part of the config. A misspelt key is an error, never a default."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def _as_text(value: object) -> object:
    return str(value) if isinstance(value, bool | int | float) else value


def as_list(value: object) -> object:
    return list(value) if isinstance(value, list | tuple) else [value]


# YAML reads 1 and true as a number and a truth value, where a table holds only text.
Text = Annotated[str, BeforeValidator(_as_text)]
Player = Literal["subject", "opponent"]


class Columns(Section):
    """The table's name for each column. `null` ignores a column that bears tomfit's name."""

    subject: Text = "subject"
    round: Text = "round"
    action: Text = "action"
    opponent_action: Text = "opponent_action"
    role: Text | None = "role"
    block: Text | None = "block"
    condition: Text | None = "condition"
    group: Text | None = "group"

    def wanted(self) -> dict[str, str]:
        return {key: name for key, name in self if name is not None}

    def required(self) -> dict[str, str]:
        """Return the columns that every table needs, and those that the user named."""
        needed = {"subject", "round", "action", "opponent_action"} | self.model_fields_set
        return {key: name for key, name in self.wanted().items() if key in needed}


class Reading(Section):
    """How to read a table of trials, wherever it comes from."""

    columns: Columns = Columns()
    roles: dict[Text, Text] = {}
    missing: Annotated[list[Text], BeforeValidator(as_list)] = []
    players: Annotated[list[Player], BeforeValidator(as_list), Field(min_length=1)] = ["subject"]

    @field_validator("players")
    @classmethod
    def _subject_first(cls, players: list[Player]) -> list[Player]:
        return sorted(set(players), reverse=True)


class Data(Reading):
    path: Annotated[list[Text], BeforeValidator(as_list), Field(min_length=1)]
