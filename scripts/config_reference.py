"""Write the settings in docs/config.md from the config's model. With --check, only compare."""

import ast
import inspect
import json
import sys
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import get_args

from pydantic import BaseModel
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from tomfit.config.model import Config
from tomfit.settings.fields import Section

PAGE = Path(__file__).parents[1] / "docs" / "config.md"
MARK = "<!-- From here on, this page is written by scripts/config_reference.py. -->\n"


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
    yield f"\n## {place or 'Settings'}\n\n| Key | Default | Meaning |\n|---|---|---|\n"
    for key, field in model.model_fields.items():
        yield f"| `{key}` | {default_of(field)} | {texts[key]} |\n"
    for key, field in model.model_fields.items():
        if inner := section_in(field.annotation):
            yield from tables(inner, f"{place}.{key}" if place else key)


if __name__ == "__main__":
    page = PAGE.read_text().partition(MARK)[0] + MARK + "".join(tables(Config, ""))
    if "--check" not in sys.argv:
        PAGE.write_text(page)
    elif page != PAGE.read_text():
        sys.exit(f"{PAGE} is out of date. Run scripts/config_reference.py.")
