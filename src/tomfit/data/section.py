"""The `data` section of the config: where the trials are, and how their table is to be read."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Literal, Self

from pydantic import (
    AliasChoices,
    BeforeValidator,
    Field,
    PrivateAttr,
    field_validator,
    model_validator,
)

from tomfit.data.formats.sheet import TaskFiles, heading_key
from tomfit.games.labels import folded
from tomfit.settings.faults import SettingError
from tomfit.settings.fields import ROLE_OR_CONTEXT, Section, Text, Texts, as_list

Player = Literal["subject", "opponent"]
SomeTexts = Annotated[Texts, Field(min_length=1)]

# In a heading, these stand for the number of a round, or for a label: the table is then wide.
ROUND = "{round}"
IN_HEADINGS = ("round", "block", "condition")

_SHARED_COLUMNS = (
    *("subject", "round", "action", "pair", "role"),
    *("block", "block_order", "condition", "group"),
)


@dataclass(frozen=True)
class TableForm:
    """What a game's table of trials has, beside the columns that all games share."""

    columns: tuple[str, ...]
    # The column that says what followed her move.
    feedback: str
    # Whether the action in a partner's row can stand in for that column.
    pair_gives_feedback: bool = False
    role_heading: str = "role"
    task_files: TaskFiles | None = None


MATRIX_FORM = TableForm(
    ("opponent_action", "previous_opponent_action", "payoff"),
    feedback="opponent_action",
    pair_gives_feedback=True,
)


class Columns(Section):
    """The table's name for each column. `null` ignores a column that bears tomfit's name."""

    subject: SomeTexts = ["subject"]
    """The subject's name or number. A list of headings is joined into one name, here and for
    `pair`, `block`, `condition` and `group`."""
    round: Text | None = "round"
    """The number of the round or step. `null` says that the rows are in playing order."""
    action: Text | Annotated[list[Text] | dict[Text, Text], Field(min_length=1)] = "action"
    """Her move. A list or a mapping gives [a column for each role](your-data.md#other-layouts)."""
    opponent_action: Text = "opponent_action"
    """The other's move, in a matrix game."""
    previous_opponent_action: Text | None = None
    """In place of `opponent_action`: the other's move in the round before."""
    pair: SomeTexts | None = ["pair"]
    """A label that partners share, where each player has a row of her own."""
    role: Text | None = Field(default="role", validation_alias=ROLE_OR_CONTEXT)
    """Her role. In a game that has contexts, write `context`; the default is then "context"."""
    block: SomeTexts | None = ["block"]
    """A run of rounds, such as a match with one partner. Learning restarts in each, unless
    `learning_carries_over`."""
    block_order: Text | None = "block_order"
    """A number that rises from each of her blocks to the next, where
    [their order](your-data.md#the-order-of-blocks) is needed."""
    condition: SomeTexts | None = ["condition"]
    """What varies within subjects. Each condition is fitted apart."""
    group: SomeTexts | None = ["group"]
    """What varies between subjects, such as patients and controls."""
    payoff: Text | None = None
    """Her payoff, to check the roles by. No default: many a "payoff" means something else."""
    _form: TableForm = PrivateAttr(MATRIX_FORM)

    @property
    def form(self) -> TableForm:
        return self._form

    def foreign_to(self, form: TableForm) -> list[str]:
        """Return the columns that only other games have."""
        return [key for key, _ in self if key not in (*_SHARED_COLUMNS, *form.columns)]

    def in_form(self, form: TableForm) -> Self:
        values = dict(self) | dict.fromkeys(self.foreign_to(form))
        if "role" not in self.model_fields_set:
            values["role"] = form.role_heading
        columns = self.model_construct(self.model_fields_set, **values)
        columns._form = form
        return columns

    def headings(self) -> dict[str, list[str]]:
        return {
            key: [*map(str, as_list([*names.values()] if isinstance(names, dict) else names))]
            for key, names in self
            if names
        }

    def is_named(self, key: str) -> bool:
        return key in self.model_fields_set and getattr(self, key) is not None

    @property
    def in_headings(self) -> list[str]:
        """What a wide table has in the headings of its moves. It is empty for any other table."""
        return [key for key in IN_HEADINGS if f"{{{key}}}" in self.headings()["action"][0]]

    @property
    def has_block_for_each_role(self) -> bool:
        return heading_key(self.role or "") in map(heading_key, self.block or [])

    @property
    def has_condition_for_each_role(self) -> bool:
        return heading_key(self.role or "") in map(heading_key, self.condition or [])

    @model_validator(mode="after")
    def _one_layout(self) -> Self:
        sources = [*filter(self.is_named, ("pair", "opponent_action", "previous_opponent_action"))]
        if len(sources) > 1:
            one, other = sources[:2]
            raise SettingError((one,), f"Give either {one} or {other}, not both.")
        if not all(self.headings().get("action", [""])):
            raise SettingError(("action",), "Give the heading of her move.")
        if isinstance(self.action, dict) and len(self.action) != 2:
            raise SettingError(("action",), "Give a column for each of the two roles.")
        for label in IN_HEADINGS:
            mark = f"{{{label}}}"
            for key, names in self.headings().items():
                if label not in self.in_headings and any(mark in name for name in names):
                    raise SettingError((key,), f"{mark} needs a wide table: put it in action too.")
        if "round" in self.in_headings and self.is_named("round"):
            raise SettingError(
                ("round",), "A wide table's rounds are in its headings. Remove this."
            )
        return self


class Reading(Section):
    """How to read a table of trials, wherever it comes from."""

    columns: Columns = Columns()
    """Your file's heading for [each column](#datacolumns). `null` ignores a column that has the
    default heading."""
    role: Text | None = Field(default=None, validation_alias=ROLE_OR_CONTEXT)
    """The subject's role, if it is the same on every row. In the Tiger Task, write `context`."""
    roles: dict[Text, Text] = Field(default={}, validation_alias=AliasChoices("roles", "contexts"))
    """What your file's words for the roles mean: `{seeker: matcher}`. In the Tiger Task, write
    `contexts`."""
    actions: dict[Text, SomeTexts] = {}
    """What your file's words for the actions mean: `{left: 0, right: 1}`. A word may name an action
    for each role."""
    missing: Texts = []
    """Your marks for a missed move, beside empty cells."""
    keep: dict[Text, SomeTexts] = {}
    """Keep only the rows that have these values under these headings: `{phase: [main]}`."""
    drop: dict[Text, SomeTexts] = {}
    """Leave out the rows that have these values under these headings: `{phase: [practice]}`."""
    players: Annotated[list[Player], BeforeValidator(as_list), Field(min_length=1)] = ["subject"]
    """Whose moves to explain: `subject`, `opponent` or both."""
    block_order: Texts = []
    """The blocks in [the order of play](your-data.md#the-order-of-blocks), if all subjects had the
    same."""
    _covariates: tuple[str, ...] = PrivateAttr(())

    @property
    def states_block_order(self) -> bool:
        return bool(self.block_order) or self.columns.is_named("block_order")

    def without_order_column(self) -> Self:
        columns = self.columns.model_copy(update={"block_order": None})
        return self.model_copy(update={"columns": columns})

    @property
    def covariates(self) -> tuple[str, ...]:
        """The headings of further columns to read."""
        return self._covariates

    def with_covariates(self, headings: Iterable[str]) -> Self:
        reading = self.model_copy()
        reading._covariates = tuple(headings)
        return reading

    def in_form(self, form: TableForm) -> Self:
        return self.model_copy(update={"columns": self.columns.in_form(form)})

    def check_fits(self, form: TableForm, game: str) -> None:
        """Refuse what belongs to another game's table."""
        for key in filter(self.columns.is_named, self.columns.foreign_to(form)):
            raise SettingError(("data", "columns", key), f"{game} has no such column. Remove it.")

    @field_validator("players")
    @classmethod
    def _subject_first(cls, players: list[Player]) -> list[Player]:
        return sorted(set(players), reverse=True)

    @model_validator(mode="after")
    def _one_source_of_roles(self) -> Self:
        if self.role is not None and (self.roles or self.columns.is_named("role")):
            raise SettingError(("role",), "Give either one role for all rows or a column of roles.")
        return self

    @model_validator(mode="after")
    def _one_order_of_blocks(self) -> Self:
        if self.block_order and self.columns.is_named("block_order"):
            raise SettingError(("block_order",), "Give either this list or a column, not both.")
        names = [folded(name.strip()) for name in self.block_order]
        for index, name in enumerate(self.block_order):
            if names[index] in names[:index]:
                raise SettingError(("block_order", index), f'"{name}" is listed twice. Remove one.')
        return self


class Data(Reading):
    path: SomeTexts
    """Your trials: a file, a pattern such as `data/*.csv`, or a list of them."""
    sheet: Text | None = None
    """Which table to read, if the file has several: a worksheet, a file within a zip, z-Tree's
    table or R's data frame."""
