"""Find the files that the config names, and the labels in their names."""

import glob
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tomfit.errors import TomfitError

_LABEL = re.compile(r"\{(subject|condition|block|group)\}")
_TOKEN = re.compile(_LABEL.pattern + r"|\*\*/|\*|\?|\[[^]]+\]|.", re.DOTALL)
_WILDCARDS = {"**/": "(?:.*/)?", "*": "[^/]*?", "?": "[^/]"}


@dataclass(frozen=True)
class Source:
    # As messages give it.
    name: str
    path: str
    # What {subject}, {condition}, {block} and {group} in the pattern stood for.
    labels: dict[str, str]


def find_sources(patterns: Sequence[str], folder: Path) -> list[Source]:
    sources: dict[Path, Source] = {}
    for pattern in patterns:
        written = with_slashes(os.path.expanduser(Path(pattern)))  # noqa: PTH111 (Path's raises)
        # A name that exists is no pattern, even if it holds brackets.
        found = {written: {}} if (folder / written).is_file() else _matches(written, folder)
        if not found:
            raise TomfitError(
                f'data.path: no file matches "{pattern}" in {folder}.\n'
                "Give a file or a pattern such as trials/*.csv, relative to the config."
            )
        for name, labels in found.items():
            path = (folder / name).resolve()
            sources[path] = Source(name, str(path), labels)
    return list(sources.values())


def with_slashes(path: str) -> str:
    """Spell a path as every system reads it, so that configs and keys can move between them."""
    return path.replace(os.sep, "/")


def _matches(pattern: str, folder: Path) -> dict[str, dict[str, str]]:
    plain = re.sub(rf"(\*?{_LABEL.pattern})+\*?", "*", pattern)
    names = glob.glob(plain, root_dir=folder, recursive=True)  # noqa: PTH207 (may be absolute)
    names = sorted(with_slashes(name) for name in names if _may_be_table(folder / name))
    if not _LABEL.search(pattern):
        return {name: {} for name in names}
    matches = map(_as_regex(pattern).fullmatch, names)
    return {match.string: match.groupdict() for match in matches if match}


def _may_be_table(path: Path) -> bool:
    # Excel keeps ~$NAME beside a workbook that is open.
    return path.is_file() and not path.name.startswith("~$")


def _as_regex(pattern: str) -> re.Pattern[str]:
    parts, seen = [], set()
    for token in _TOKEN.finditer(pattern):
        if label := token[1]:
            parts.append(f"(?P={label})" if label in seen else f"(?P<{label}>[^/]+?)")
            seen.add(label)
        elif token[0].startswith("[") and len(token[0]) > 1:
            parts.append("[^/]")
        else:
            parts.append(_WILDCARDS.get(token[0]) or re.escape(token[0]))
    return re.compile("".join(parts))
