"""Measure YAML before it is built: a few lines of aliases can stand for billions of values."""

from dataclasses import dataclass

from ruamel.yaml import YAML
from ruamel.yaml.events import (
    AliasEvent,
    CollectionEndEvent,
    CollectionStartEvent,
    MappingStartEvent,
    NodeEvent,
    ScalarEvent,
)

from tomfit.errors import TomfitError
from tomfit.settings import limits

_REMEDY = "Make it smaller; docs/config.md lists the limits."


class TooLarge(TomfitError):
    def __init__(self, line: int, problem: str, remedy: str = _REMEDY) -> None:
        super().__init__(f"{problem}.\n{remedy}")
        self.line = line


@dataclass
class _Extent:
    """Of one value and all that it holds, with its aliases written out."""

    values: int = 1
    characters: int = 0
    depth: int = 0
    # Those of a mapping are its keys and its values.
    children: int = 0
    is_mapping: bool = False
    is_open: bool = False


def check_size(raw: bytes) -> None:
    """Refuse at a glance what would take a minute to parse."""
    if len(raw) > limits.MOST_CHARACTERS:
        raise TooLarge(1, f"the config is over the limit of {limits.MOST_CHARACTERS:,} bytes")
    if max(raw.count(b","), raw.count(b"\n")) > limits.MOST_VALUES + limits.MOST_GAME_VALUES:
        most = f"{limits.MOST_VALUES:,} values, and {limits.MOST_GAME_VALUES:,} more in a game"
        raise TooLarge(1, f"the config is over the limit of {most}")


def check_extent(text: bytes | str, key: str | None = None) -> None:
    """Refuse YAML at the first line that is past a limit. With a `key`, it is that one's value."""
    tally = _Tally(key)
    for event in YAML(typ="safe", pure=True).parse(text):
        if isinstance(event, CollectionEndEvent):
            tally.close()
        elif isinstance(event, NodeEvent):
            tally.add(event)


class _Tally:
    def __init__(self, key: str | None) -> None:
        self._is_whole_config, self._section = key is None, key
        self._open: list[_Extent] = []
        self._anchors: dict[str, _Extent] = {}
        self._values = self._game_values = self._characters = 0
        self._line = 1

    def add(self, event: NodeEvent) -> None:
        self._line = event.start_mark.line + 1
        if self._is_whole_config and len(self._open) == 1 and self._open[0].children % 2 == 0:
            self._section = event.value if isinstance(event, ScalarEvent) else None
        extent = self._extent_of(event)
        self._count(extent)
        if isinstance(event, CollectionStartEvent):
            self._open.append(extent)
        else:
            self._add_to_parent(extent)

    def close(self) -> None:
        extent = self._open.pop()
        extent.is_open = False
        self._add_to_parent(extent)

    def _extent_of(self, event: NodeEvent) -> _Extent:
        if isinstance(event, AliasEvent):
            # The parser that builds the values reports an unknown alias.
            extent = self._anchors.get(event.anchor, _Extent())
            if extent.is_open:
                problem = f"the alias *{event.anchor} is inside the value that it stands for"
                raise TooLarge(self._line, problem, "Write that value out.")
            return extent
        if isinstance(event, ScalarEvent):
            self._check(len(event.value), limits.MOST_VALUE_LENGTH, "characters in one value")
            extent = _Extent(characters=len(event.value))
        else:
            extent = _Extent(depth=1, is_mapping=isinstance(event, MappingStartEvent), is_open=True)
        if event.anchor:
            self._anchors[event.anchor] = extent
        return extent

    def _count(self, extent: _Extent) -> None:
        self._check(len(self._open) + extent.depth, limits.MOST_DEPTH, "levels of nesting")
        if self._section == "game":
            self._game_values += extent.values
        else:
            self._values += extent.values
        self._characters += extent.characters
        expanded = "with aliases written out"
        self._check(self._values, limits.MOST_VALUES, f"values, {expanded}")
        self._check(self._game_values, limits.MOST_GAME_VALUES, f"values in a game, {expanded}")
        self._check(self._characters, limits.MOST_CHARACTERS, f"characters, {expanded}")

    def _add_to_parent(self, extent: _Extent) -> None:
        if not self._open:
            return
        parent = self._open[-1]
        parent.values += extent.values
        parent.characters += extent.characters
        parent.depth = max(parent.depth, extent.depth + 1)
        parent.children += 1
        # It may list every file or subject of a large study.
        if self._section != "data":
            entries = parent.children // 2 if parent.is_mapping else parent.children
            self._check(entries, limits.MOST_ENTRIES, "entries in one list or mapping")

    def _check(self, count: int, most: int, what: str) -> None:
        if count > most:
            raise TooLarge(self._line, f"the config is over the limit of {most:,} {what}")
