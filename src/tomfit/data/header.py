"""Find the mapped columns in a header."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache

from tomfit.data.formats.sheet import heading_key
from tomfit.data.section import IN_HEADINGS, Reading
from tomfit.errors import TomfitError, suggestion
from tomfit.games.labels import as_seen

_MARK = re.compile(rf"\{{({'|'.join(IN_HEADINGS)})\}}")


@dataclass(frozen=True)
class Slice:
    """Where each of tomfit's columns is. A wide table has many slices side by side."""

    # What {round}, {block} and {condition} stand for in its headings.
    labels: dict[str, str]
    positions: dict[str, list[int]]


def filter_key(heading: str) -> str:
    return f"filter {heading}"


def covariate_key(heading: str) -> str:
    return f"covariate {heading}"


def move_key(number: int) -> str:
    """Name one of several columns that may hold her move."""
    return f"action {number}"


def is_expected(cell: str, reading: Reading) -> bool:
    names = (name for some in reading.columns.headings().values() for name in some)
    return any(_labels_in(cell, name) is not None for name in names)


def find_slices(
    header: Sequence[object], reading: Reading, place: str, known: Collection[str], is_file: bool
) -> list[Slice]:
    """Locate the columns. The `known` ones come from elsewhere, unless the user named them too."""
    cells = [str(cell).strip() for cell in header]
    by_key: dict[str, list[int]] = {}
    for index, cell in enumerate(cells):
        by_key.setdefault(heading_key(cell), []).append(index)

    def position(key: str, name: str, labels: dict[str, str]) -> int:
        name = _MARK.sub(lambda mark: labels.get(mark[1], mark[0]), name)
        loose = by_key.get(heading_key(name), [])
        found = [index for index in loose if cells[index] == name] or loose
        if len(found) > 1:
            raise TomfitError(f'{place}: several columns are named "{name}".\nRename all but one.')
        if not found:
            problem = f'{place}: there is no column "{name}". {suggestion(name, cells)}'
            if key == "opponent_action" and reading.columns.previous_opponent_action:
                key = "previous_opponent_action"
            raise TomfitError(f"{problem}\n{_remedy(key, is_file)}")
        return found[0]

    wanted = _wanted(reading, by_key, [*known, *reading.columns.in_headings])
    slices = []
    for labels in _labels_of_slices(cells, wanted, reading.columns.in_headings):
        found = {
            key: [position(key, name, labels) for name in names] for key, names in wanted.items()
        }
        if "action" in found and found["action"] == found.get("opponent_action"):
            raise TomfitError(
                f"{place}: action and opponent_action are both read from "
                f'"{wanted["action"][0]}".\nMap each to its own column in data.columns.'
            )
        slices.append(Slice(labels, found))
    return slices


def _wanted(reading: Reading, header: Collection[str], known: list[str]) -> dict[str, list[str]]:
    """Return the headings to read. One that the user did not name is read only if it is there."""
    columns, form = reading.columns, reading.columns.form
    headings = columns.headings()
    present = {key for key, names in headings.items() if heading_key(names[0]) in header}
    present |= {"subject", "round", "action"}
    if not form.pair_gives_feedback:
        present.add(form.feedback)
    wanted = {
        key: names
        for key, names in headings.items()
        if columns.is_named(key) or (key in present and key not in known)
    }
    if "previous_opponent_action" in wanted:
        wanted.pop("pair", None)
        wanted[form.feedback] = wanted.pop("previous_opponent_action")
    elif columns.is_named("pair") or ("pair" in wanted and form.feedback not in wanted):
        if form.pair_gives_feedback:
            wanted.pop(form.feedback, None)
    elif form.pair_gives_feedback:
        wanted.pop("pair", None)
        # The other role's column has the opponent's move.
        if not isinstance(columns.action, dict):
            wanted[form.feedback] = headings[form.feedback]
    if not isinstance(columns.action, str):
        wanted |= {move_key(number): [name] for number, name in enumerate(wanted.pop("action"))}
    filters = (name for name in [*reading.keep, *reading.drop] if name not in columns.in_headings)
    wanted |= {filter_key(name): [name] for name in filters}
    return wanted | {covariate_key(name): [name] for name in reading.covariates}


def _labels_of_slices(
    cells: list[str], wanted: dict[str, list[str]], marks: list[str]
) -> list[dict[str, str]]:
    if not marks:
        return [{}]
    # A round that has only one of the two moves' columns is then reported, not skipped.
    moves = [name for key, names in wanted.items() if _is_move(key) for name in names]
    found: dict[tuple[str, ...], dict[str, str]] = {}
    templates = [name for names in wanted.values() for name in names if _MARK.search(name)]
    for cell in cells:
        # "b1_opp_choice" fits "{block}_choice" too, but fits "{block}_opp_choice" more closely.
        fits = {name: said for name in templates if (said := _labels_in(cell, name))}
        closest = max(fits, key=lambda name: len(_MARK.sub("", name)), default=None)
        if closest in moves and set(fits[closest]) == set(marks):
            labels = fits[closest]
            found.setdefault(tuple(heading_key(labels[mark]) for mark in marks), labels)
    return [*found.values()] or [dict.fromkeys(marks, "1")]


def _is_move(key: str) -> bool:
    return key.split()[0] in ("action", "opponent_action")


def _labels_in(cell: str, name: str) -> dict[str, str] | None:
    """Match a cell with a heading of the config, and say what the marks in that stand for."""
    if not _MARK.search(name):
        return {} if heading_key(cell) == heading_key(name) else None
    found = _pattern(name).fullmatch(as_seen(cell))
    return found.groupdict() if found else None


@cache
def _pattern(name: str) -> re.Pattern[str]:
    parts, seen = [], set()
    for at, part in enumerate(_MARK.split(as_seen(name))):
        if at % 2 == 0:
            parts.append(r"[_\s]+".join(map(re.escape, re.split(r"[_\s]+", part))))
        elif part in seen:
            parts.append(f"(?P={part})")
        else:
            parts.append(r"(?P<round>\d{1,9})" if part == "round" else f"(?P<{part}>.+?)")
            seen.add(part)
    return re.compile("".join(parts), re.IGNORECASE)


def _remedy(key: str, is_file: bool) -> str:
    if key.startswith(filter_key("")):
        return "Under data.keep and data.drop, name columns as the table does."
    if key.startswith(covariate_key("")):
        return f"Under {'effects.by' if is_file else 'by'}, name columns as the table does."
    key = key.split()[0]
    holds = f"the column that holds the {key.replace('_', ' ')}."
    if not is_file:
        return f'Give the name "{key}" to {holds}'
    instead = {
        "subject": " If it is in the files' names, write {subject} in data.path.",
        "round": " If there is none and the rows are in playing order, set it to null.",
        "opponent_action": " If each player has her own row, set data.columns.pair instead.",
    }
    return f"Set data.columns.{key} to {holds}{instead.get(key, '')}"
