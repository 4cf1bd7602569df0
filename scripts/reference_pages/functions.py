"""The public names in docs/functions.md, from their docstrings."""

import inspect
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import groupby

from numpydoc.docscrape import NumpyDocString, Parameter

import tomfit
from reference_pages.markdown import table

_PUBLIC = {
    f"{module.__name__}.{name}": getattr(module, name)
    for module in (tomfit, tomfit.tiger)
    for name in module.__all__
}
FUNCTIONS = {name: each for name, each in _PUBLIC.items() if inspect.isfunction(each)}
_ERRORS = {name: each for name, each in _PUBLIC.items() if inspect.isclass(each)}
_LINE_LENGTH = 80


def parsed(documented: object) -> NumpyDocString:
    return NumpyDocString(inspect.getdoc(documented))


def linked(text: str) -> str:
    """Make a link of each page that a docstring names, such as docs/games.md."""
    return re.sub(r"docs/([\w-]+\.md)(#[\w-]+)?", r"[\1](\1\2)", text)


def sentences(lines: list[str]) -> str:
    return linked(" ".join(line.strip() for line in lines))


def paragraphs(lines: list[str]) -> Iterator[list[str]]:
    return (list(paragraph) for has_text, paragraph in groupby(lines, bool) if has_text)


def prose(lines: list[str]) -> Iterator[str]:
    for paragraph in paragraphs(lines):
        is_code = paragraph[0].startswith(">>>")
        if is_code:
            code = re.sub(r" +# doctest:.*", "", "\n".join(paragraph))
            yield f"```pycon\n{code}\n```"
        else:
            yield sentences(paragraph)


def signature(name: str, function: Callable) -> str:
    """Leave out the annotations, which name internal types."""
    arguments = [
        each.replace(annotation=each.empty)
        for each in inspect.signature(function).parameters.values()
        if each.name != "self"
    ]
    call = name + str(inspect.Signature(arguments)).replace("'", '"')
    lines = [""]
    for part in re.split(r"(?<=,) ", call):
        if len(lines[-1] + part) > _LINE_LENGTH:
            lines.append("    ")
        lines[-1] += f"{part} "
    return "```text\n" + "\n".join(line.rstrip() for line in lines) + "\n```"


def named_list(heading: str, entries: list[Parameter]) -> Iterator[str]:
    if entries:
        yield f"**{heading}**"
        yield "\n".join(map(list_item, entries))


def list_item(entry: Parameter) -> str:
    if not entry.name:
        return f"- `{entry.type}`: {sentences(entry.desc)}"
    kind = f" (*{entry.type}*)" if entry.type else ""
    return f"- **`{entry.name}`**{kind}: {sentences(entry.desc)}"


def body(documented: object, properties: tuple[Parameter, ...] = ()) -> Iterator[str]:
    parts = parsed(documented)
    yield from prose([*parts["Summary"], "", *parts["Extended Summary"]])
    yield from named_list("Attributes", [*parts["Attributes"], *properties])
    for heading in ("Parameters", "Returns", "Raises"):
        yield from named_list(heading, parts[heading])
    for heading in ("Notes", "Examples", "References"):
        if parts[heading]:
            yield f"**{heading}**"
            yield from prose(parts[heading])


def result_entry(result: type) -> Iterator[str]:
    """A member without a docstring is internal."""
    members = {
        name: member for name, member in vars(result).items() if name[0] != "_" and member.__doc__
    }
    properties = tuple(
        Parameter(name, "", inspect.getdoc(member).splitlines())
        for name, member in members.items()
        if isinstance(member, property | cached_property)
    )
    yield f"### {result.__name__}"
    yield from body(result, properties)
    for name, member in members.items():
        if inspect.isfunction(member):
            yield f"#### {result.__name__}.{name}"
            yield signature(name, member)
            yield from body(member)


def blocks() -> Iterator[str]:
    summaries = [
        (f"[`{name}`](#{name.replace('.', '')})", sentences(parsed(function)["Summary"]))
        for name, function in FUNCTIONS.items()
    ]
    yield table(("Function", "Meaning"), summaries)
    for name, function in FUNCTIONS.items():
        yield f"## {name}"
        yield signature(name, function)
        yield from body(function)
    yield "## What the functions return"
    yield "Some functions return one of these. You never need to make one yourself."
    for function in FUNCTIONS.values():
        result = inspect.get_annotations(function)["return"]
        if result.__module__.startswith("tomfit."):
            yield from result_entry(result)
    yield "## Errors and warnings"
    for name, error in _ERRORS.items():
        yield f"### {name}"
        yield from body(error)
