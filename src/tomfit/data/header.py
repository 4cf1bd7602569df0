"""Find the mapped columns in a header."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from tomfit.data.formats.sheet import heading_key
from tomfit.data.section import ROUND, Reading
from tomfit.errors import TomfitError, suggestion


@dataclass(frozen=True)
class Layout:
    """Where each of tomfit's columns is. A wide table has many rounds side by side."""

    # For each round of a wide table, or else for None: each key's positions in the header.
    positions: dict[int | None, dict[str, list[int]]]

    @property
    def used(self) -> set[int]:
        return {at for keys in self.positions.values() for some in keys.values() for at in some}


def filter_key(heading: str) -> str:
    return f"filter {heading}"


def covariate_key(heading: str) -> str:
    return f"covariate {heading}"


def is_expected(cell: str, reading: Reading) -> bool:
    names = (name for some in reading.columns.headings().values() for name in some)
    return any(_pattern(name).fullmatch(heading_key(cell)) for name in names)


def find_layout(
    header: Sequence[object], reading: Reading, place: str, known: Collection[str], is_file: bool
) -> Layout:
    """Locate the columns. The `known` ones come from elsewhere, unless the user named them too."""
    columns, cells = reading.columns, [str(cell).strip() for cell in header]
    by_key: dict[str, list[int]] = {}
    for index, cell in enumerate(cells):
        by_key.setdefault(heading_key(cell), []).append(index)

    def position(key: str, name: str) -> int:
        loose = by_key.get(heading_key(name), [])
        found = [index for index in loose if cells[index] == name] or loose
        if len(found) > 1:
            raise TomfitError(f'{place}: several columns are named "{name}".\nRename all but one.')
        if not found:
            problem = f'{place}: there is no column "{name}". {suggestion(name, cells)}'
            raise TomfitError(f"{problem}\n{_remedy(key, is_file)}")
        return found[0]

    form = columns.form
    present = {key for key, names in columns.headings().items() if heading_key(names[0]) in by_key}
    present |= {"subject", "round", "action"}
    if not form.pair_gives_feedback:
        present.add(form.feedback)
    wanted = {
        key: names
        for key, names in columns.headings().items()
        if columns.is_named(key) or (key in present and key not in known)
    }
    if form.pair_gives_feedback:
        by_pair = columns.is_named("pair") or ("pair" in wanted and form.feedback not in wanted)
        wanted.pop(form.feedback if by_pair else "pair", None)
        if not by_pair:
            wanted[form.feedback] = columns.headings()[form.feedback]
    wanted |= {filter_key(name): [name] for name in [*reading.keep, *reading.drop]}
    wanted |= {covariate_key(name): [name] for name in reading.covariates}

    rounds: list[str] = [ROUND]
    if columns.is_wide:
        wanted.pop("round")
        wanted.pop(filter_key("round"), None)
        # A round that has only one of the two moves' columns is then reported, not skipped.
        moves = [
            name
            for key in ("action", "opponent_action")
            for name in wanted.get(key, [])
            if ROUND in name
        ]
        matches = (_pattern(name).fullmatch(key) for name in moves for key in by_key)
        rounds = [*dict.fromkeys(match[1] for match in matches if match)] or ["1"]
    positions = {
        None if number == ROUND else int(number): {
            key: [position(key, name.replace(ROUND, number)) for name in names]
            for key, names in wanted.items()
        }
        for number in rounds
    }
    for found in positions.values():
        if found["action"] == found.get("opponent_action"):
            raise TomfitError(
                f'{place}: action and opponent_action are both read from "{columns.action}".\n'
                "Map each to its own column in data.columns."
            )
    return Layout(positions)


def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(r"(\d{1,9})".join(map(re.escape, heading_key(name).split(ROUND))))


def _remedy(key: str, is_file: bool) -> str:
    if key.startswith(filter_key("")):
        return "Under data.keep and data.drop, name columns as the table does."
    if key.startswith(covariate_key("")):
        return f"Under {'effects.by' if is_file else 'by'}, name columns as the table does."
    how = f"Set data.columns.{key} to" if is_file else f'Give the name "{key}" to'
    instead = {
        "subject": " If it is in the files' names, write {subject} in data.path.",
        "opponent_action": " If each player has her own row, set data.columns.pair instead.",
    }
    return (
        f"{how} the column that holds the {key.replace('_', ' ')}.{instead.get(key, '') * is_file}"
    )
