"""The settings in docs/config.md, from the config's model."""

import ast
import inspect
import json
from collections.abc import Iterator
from itertools import pairwise
from typing import get_args

from pydantic import BaseModel
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from reference_pages.markdown import table
from tomfit.config.model import Config
from tomfit.settings.fields import Section


def descriptions(model: type[BaseModel]) -> dict[str, str]:
    """Return the string under each field. Pydantic could, but would slow every job's start."""
    found = {}
    for owner in reversed(model.__mro__):
        # A class that only joins others has no source.
        if not issubclass(owner, Section) or not inspect.get_annotations(owner):
            continue
        for field, text in pairwise(ast.parse(inspect.getsource(owner)).body[0].body):
            if isinstance(field, ast.AnnAssign) and isinstance(text, ast.Expr):
                found[field.target.id] = " ".join(text.value.value.split())
    return found


def section_in(annotation: object) -> type[BaseModel] | None:
    """Find a model with settings of its own to describe."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation if descriptions(annotation) else None
    return next(filter(None, map(section_in, get_args(annotation))), None)


def default_of(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    if field.default_factory or field.default in (None, [], {}) or section_in(field.annotation):
        return ""
    value = to_jsonable_python(field.default, exclude_none=True)
    value = value[0] if isinstance(value, list) and len(value) == 1 else value
    value = value["strategy"] if isinstance(value, dict) else value
    return f"`{json.dumps(value).replace(chr(34), '')}`"


def tables(model: type[BaseModel], place: str) -> Iterator[str]:
    texts = descriptions(model)
    yield f"## {place or 'Settings'}"
    rows = [
        (f"`{key}`", default_of(field), texts[key]) for key, field in model.model_fields.items()
    ]
    yield table(("Key", "Default", "Meaning"), rows)
    for key, field in model.model_fields.items():
        if inner := section_in(field.annotation):
            yield from tables(inner, f"{place}.{key}" if place else key)


def blocks() -> Iterator[str]:
    return tables(Config, "")
