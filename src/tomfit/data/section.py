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
    """Her name. Several columns are joined, here and in pair, block, condition and group."""
    round: Text = "round"
    """The number of the round or step."""
    action: Text = "action"
    """Her move."""
    opponent_action: Text = "opponent_action"
    """The other's move, in a matrix game."""
    pair: SomeTexts | None = ["pair"]
    """Joins partners, where each player has a row of her own."""
    role: Text | None = Field(default="role", validation_alias=ROLE_OR_CONTEXT)
    """Her role. In the Tiger Task, write `context`; the default is then "context"."""
    block: SomeTexts | None = ["block"]
    """Learning restarts in each."""
    condition: SomeTexts | None = ["condition"]
    """Within subjects. Each is fitted apart."""
    group: SomeTexts | None = ["group"]
    """Between subjects."""
    payoff: Text | None = None
    """Her payoff, to check the roles by. No default: many a "payoff" means something else."""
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
    """Your heading for each column. `null` ignores a column that bears the default one."""
    role: Text | None = Field(default=None, validation_alias=ROLE_OR_CONTEXT)
    """The subject's role on every row. In the Tiger Task, write `context`."""
    roles: dict[Text, Text] = Field(default={}, validation_alias=AliasChoices("roles", "contexts"))
    """From your words to the roles. In the Tiger Task, write `contexts`."""
    actions: dict[Text, SomeTexts] = {}
    """From your words to the actions. A word may name one for each role."""
    sounds: dict[Text, Literal["left", "right", "silence"]] = {}
    """Tiger Task: from your words to left, right and silence."""
    missing: Texts = []
    """Your marks for a missed move, beside empty cells."""
    keep: dict[Text, SomeTexts] = {}
    """From a heading to the values whose rows are kept."""
    drop: dict[Text, SomeTexts] = {}
    """From a heading to the values whose rows are dropped."""
    players: Annotated[list[Player], BeforeValidator(as_list), Field(min_length=1)] = ["subject"]
    """Whose moves to explain: `subject`, `opponent` or both."""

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
    """A file, a pattern or a list of them."""
    sheet: Text | None = None
    """The worksheet, or the file within a zip."""
