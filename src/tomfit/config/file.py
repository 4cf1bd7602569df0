"""Read a config from YAML, with line numbers for whatever is wrong in it."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from ruamel.yaml import (
    YAML,
    MappingNode,
    Node,
    SafeConstructor,
    ScalarNode,
    SequenceNode,
    YAMLError,
)
from ruamel.yaml.error import MarkedYAMLError

from tomfit.config.extent import TooLarge, check_extent, check_size
from tomfit.config.model import Config, for_planning
from tomfit.errors import TomfitError
from tomfit.settings.faults import Place, dotted, validated
from tomfit.settings.fields import WrittenFloat, WrittenInt
from tomfit.settings.limits import MOST_CHARACTERS
from tomfit.settings.open_choices import OPEN, open_choices
from tomfit.strategies.library import Library


class _KeepsSpelling(SafeConstructor):
    def number(self, node: ScalarNode) -> WrittenInt | WrittenFloat:
        is_whole = str(node.tag).endswith("int")
        value = (
            WrittenInt(self.construct_yaml_int(node))
            if is_whole
            else WrittenFloat(self.construct_yaml_float(node))
        )
        value.text = node.value
        return value


_KeepsSpelling.add_constructor("tag:yaml.org,2002:int", _KeepsSpelling.number)
_KeepsSpelling.add_constructor("tag:yaml.org,2002:float", _KeepsSpelling.number)
_KeepsSpelling.add_constructor("tag:yaml.org,2002:timestamp", SafeConstructor.construct_yaml_str)


def load_config(path: Path, plan_only: bool = False, overrides: Sequence[str] = ()) -> Config:
    """Read and check a config. Each override is KEY=VALUE, as Snakemake's --config takes it."""
    values, raw = _read_file(path)
    given = dict(map(_read_override, overrides))
    values = _overridden(values, given)

    @cache
    def tree() -> Node:
        return YAML(typ="safe", pure=True).compose(raw)

    def locate(place: Place) -> str:
        return "--config " if _holds(given, place) else f"{path}, line {_line_of(tree(), place)}, "

    values = for_planning(values) if plan_only else values
    if places := [*open_choices(values)]:
        lines = [f"{locate(place)}{'.'.join(map(str, place))}: not chosen yet." for place in places]
        remedy = f"Replace each {OPEN}; the comment beside it says what the data leave open."
        raise TomfitError("\n".join([*lines, remedy]))
    return validated(Config, values, locate, Library(path.parent))


def located(path: Path, place: Place) -> str:
    """Name a setting and its line, for a fault that only the data show."""
    tree = YAML(typ="safe", pure=True).compose(path.read_bytes())
    return f"{path}, line {_line_of(tree, place)}, {dotted(place)}"


def _parsed(text: bytes | str, key: str | None = None) -> Any:
    check_extent(text, key)
    reader = YAML(typ="safe", pure=True)
    reader.Constructor = _KeepsSpelling
    return reader.load(text)


def _read_file(path: Path) -> tuple[dict[str, Any], bytes]:
    try:
        with path.open("rb") as file:
            raw = file.read(MOST_CHARACTERS + 1)
        check_size(raw)
        values = _parsed(raw)
    except TooLarge as error:
        raise TomfitError(f"{path}, line {error.line}: {error}") from None
    except OSError as error:
        raise TomfitError(f"{path}: {error.strerror}.\nGive the path of a YAML config.") from None
    except MarkedYAMLError as error:
        line = (error.problem_mark or error.context_mark).line + 1
        remedy = "Check the indentation, brackets and quotes, and that no key is repeated."
        if "escape" in str(error.problem):
            remedy = "In double quotes a backslash starts an escape. Write paths with / instead."
        raise TomfitError(f"{path}, line {line}: {error.problem}.\n{remedy}") from None
    except (YAMLError, ValueError, TypeError):
        raise TomfitError(f"{path}: this is not YAML text.\nSave the config as UTF-8.") from None
    if not isinstance(values, dict):
        raise TomfitError(
            f"{path}, line 1: this is not a config.\n"
            "A config is a YAML mapping with at least `data: {path: trials.csv}`."
        )
    return values, raw


def _read_override(override: str) -> tuple[str, Any]:
    key, _, text = override.partition("=")
    try:
        return key, _parsed(text, key)
    except TooLarge as error:
        raise TomfitError(f"--config {key}: {error}") from None
    except (YAMLError, ValueError, TypeError):
        raise TomfitError(
            f"--config {key}: {text!r} is not YAML.\nWrite the value as you would in the config."
        ) from None


def _overridden(value: Any, override: Any) -> Any:
    """Merge mappings key by key. Anything else, a list too, is replaced whole.

    >>> _overridden({"a": {"b": 1, "c": [1, 2]}}, {"a": {"c": [3]}})
    {'a': {'b': 1, 'c': [3]}}
    """
    if isinstance(value, dict) and isinstance(override, dict):
        return value | {key: _overridden(value.get(key), new) for key, new in override.items()}
    return override


def _holds(overrides: Any, place: Place) -> bool:
    for step in place:
        if not isinstance(overrides, dict):
            return True
        if step == 0:
            continue  # One value stands for a list of it.
        if step not in overrides:
            return False
        overrides = overrides[step]
    return bool(place)


def _line_of(node: Node, place: Place) -> int:
    line = node.start_mark.line
    for step in place:
        if isinstance(node, SequenceNode) and step in range(len(node.value)):
            node = node.value[step]
            line = node.start_mark.line
        elif isinstance(node, MappingNode):
            for key, value in node.value:
                if key.value == str(step):
                    node, line = value, key.start_mark.line
                    break
    return line + 1
