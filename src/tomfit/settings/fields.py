"""The base of each section, and the kinds of value that sections share."""

from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, create_model


class Section(BaseModel):
    """A part of the config. A misspelt key is an error, never a default."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class WrittenInt(int):
    """A number from YAML that remembers its spelling: as a name, 007 is not 7."""

    text: str


class WrittenFloat(float):
    text: str


def _as_text(value: object) -> object:
    return getattr(value, "text", str(value)) if isinstance(value, bool | int | float) else value


def as_list(value: object) -> list[object]:
    return list(value) if isinstance(value, list | tuple) else [value]


# YAML reads 1 and true as a number and a truth value, where a table holds only text.
Text = Annotated[str, BeforeValidator(_as_text)]
Texts = Annotated[list[Text], BeforeValidator(as_list)]
Count = Annotated[int, Field(ge=1, strict=True)]
Seed = Annotated[int, Field(ge=0, strict=True)]
# A game may call its roles contexts.
ROLE_OR_CONTEXT = AliasChoices("role", "context")


def joined(name: str, sections: list[type], **fields: Any) -> Any:
    """Return the settings that have the keys of all these, the first one's first."""
    distinct = list(dict.fromkeys(sections))
    leaves = [
        section
        for section in reversed(distinct)
        if not any(other is not section and issubclass(other, section) for other in distinct)
    ]
    return create_model(name, __base__=tuple(leaves), **fields)
