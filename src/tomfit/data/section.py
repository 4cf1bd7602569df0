"""The `data` section of the config: where the trials are, and how their table is to be read."""

from typing import Annotated, Literal, Self

from pydantic import AliasChoices, BeforeValidator, Field, field_validator, model_validator

from tomfit.settings.faults import SettingError
from tomfit.settings.fields import ROLE_OR_CONTEXT, Section, Text, Texts, as_list

Player = Literal["subject", "opponent"]
SomeTexts = Annotated[Texts, Field(min_length=1)]

# In a heading, this stands for the number of a round: the table is then wide.
ROUND = "{round}"

MATRIX_COLUMNS = ("opponent_action", "payoff")
TIGER_COLUMNS = ("growl", "creak", "partner_action", "prediction", "tiger", "timed_out")


class Columns(Section):
    """The table's name for each column. `null` ignores a column that bears tomfit's name."""

    subject: SomeTexts = ["subject"]
    round: Text = "round"
    action: Text = "action"
    opponent_action: Text = "opponent_action"
    # In place of opponent_action, where each player has a row of her own.
    pair: SomeTexts | None = ["pair"]
    role: Text | None = Field(default="role", validation_alias=ROLE_OR_CONTEXT)
    block: SomeTexts | None = ["block"]
    condition: SomeTexts | None = ["condition"]
    group: SomeTexts | None = ["group"]
    # No default: exports are full of columns named payoff that mean something else.
    payoff: Text | None = None
    growl: Text = "growl"
    creak: Text | None = "creak"
    partner_action: Text | None = "partner_action"
    prediction: Text | None = "prediction"
    tiger: Text | None = "tiger"
    timed_out: Text | None = "timed_out"

    def for_game(self, is_tiger: bool) -> Self:
        """Leave out the other kind of game's columns."""
        values = dict(self) | dict.fromkeys(MATRIX_COLUMNS if is_tiger else TIGER_COLUMNS)
        if is_tiger and "role" not in self.model_fields_set:
            values["role"] = "context"
        return self.model_construct(self.model_fields_set, **values)

    @property
    def is_tiger(self) -> bool:
        return self.opponent_action is None

    def headings(self) -> dict[str, list[str]]:
        return {key: [name] if isinstance(name, str) else name for key, name in self if name}

    def is_named(self, key: str) -> bool:
        return key in self.model_fields_set and getattr(self, key) is not None

    @property
    def is_wide(self) -> bool:
        return ROUND in self.action

    @model_validator(mode="after")
    def _one_layout(self) -> Self:
        if self.is_named("pair") and self.is_named("opponent_action"):
            raise SettingError(("pair",), "Give either pair or opponent_action, not both.")
        for key, names in self.headings().items():
            if not self.is_wide and any(ROUND in name for name in names):
                raise SettingError((key,), f"{ROUND} needs a wide table: put it in action too.")
        if self.is_wide and self.is_named("round"):
            raise SettingError(
                ("round",), "A wide table's rounds are in its headings. Remove this."
            )
        return self


class Reading(Section):
    """How to read a table of trials, wherever it comes from."""

    columns: Columns = Columns()
    # The subject's role on every row.
    role: Text | None = Field(default=None, validation_alias=ROLE_OR_CONTEXT)
    # From the table's words to the game's. A word may name one action for each role.
    roles: dict[Text, Text] = Field(default={}, validation_alias=AliasChoices("roles", "contexts"))
    actions: dict[Text, SomeTexts] = {}
    # For growls, creaks and the tiger's side.
    sounds: dict[Text, Literal["left", "right", "silence"]] = {}
    missing: Texts = []
    # From a heading to the values whose rows are kept, or dropped.
    keep: dict[Text, SomeTexts] = {}
    drop: dict[Text, SomeTexts] = {}
    players: Annotated[list[Player], BeforeValidator(as_list), Field(min_length=1)] = ["subject"]

    def for_game(self, is_tiger: bool) -> Self:
        return self.model_copy(update={"columns": self.columns.for_game(is_tiger)})

    @field_validator("players")
    @classmethod
    def _subject_first(cls, players: list[Player]) -> list[Player]:
        return sorted(set(players), reverse=True)

    @model_validator(mode="after")
    def _one_source_of_roles(self) -> Self:
        if self.role is not None and (self.roles or self.columns.is_named("role")):
            raise SettingError(("role",), "Give either one role for all rows or a column of roles.")
        return self


class Data(Reading):
    path: SomeTexts
    # The worksheet, or the file within a zip.
    sheet: Text | None = None
