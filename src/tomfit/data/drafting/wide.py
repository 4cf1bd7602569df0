"""Recognise a table with rounds side by side, such as oTree's, and stack them."""

import re

import pandas as pd

from tomfit.data.drafting import headings as words
from tomfit.data.drafting.headings import words_in
from tomfit.data.section import ROUND

BLOCK = "{block}"
_OTREE = re.compile(r"(\w+)\.(\d+)\.((?:player|group|subsession)\..+)")
_OTREES_OWN = {"player.id_in_group", "player.role", "player.payoff"}
_OF_A_BLOCK = words.BLOCK | words.MATCH
# With fewer, the numbers may be those of the players.
_LEAST_ROUNDS = 3

# By heading: the same with marks for its numbers, and what the marks stand for.
Templates = dict[str, tuple[str, dict[str, str]]]


def stacked(frame: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each round, with the marks as columns. Any other table is unchanged."""
    templates = _of_otree(frame) or _numbered([*frame.columns])
    if not templates:
        return frame
    shared = [name for name in frame if name not in templates and not _OTREE.fullmatch(name)]
    fullest = max((labels for _, labels in templates.values()), key=len)
    slices = {
        tuple(labels.items()) for _, labels in templates.values() if len(labels) == len(fullest)
    }
    parts = []
    for items in sorted(slices, key=lambda items: [value.zfill(9) for _, value in items[::-1]]):
        names = {
            name: template
            for name, (template, labels) in templates.items()
            if labels.items() <= set(items)
        }
        parts.append(frame[[*shared, *names]].rename(columns=names).assign(**dict(items)))
    return pd.concat(parts, join="inner")


def _of_otree(frame: pd.DataFrame) -> Templates:
    """Take the longest app that someone played, and any other with the same fields."""
    parts = [part for part in map(_OTREE.fullmatch, frame.columns) if part]
    fields: dict[str, set[str]] = {}
    rounds: dict[str, set[str]] = {}
    for part in parts:
        app, number, field = part.groups()
        if field.startswith("player.") and field not in _OTREES_OWN and frame[part[0]].any():
            fields.setdefault(app, set()).add(field)
            rounds.setdefault(app, set()).add(number)
    if not fields:
        return {}
    longest = max(fields, key=lambda app: (any(map(_is_move, fields[app])), len(rounds[app])))
    apps = [app for app in fields if fields[app] == fields[longest]]
    parts = [part for part in parts if part[1] in apps]
    if len(apps) > 1:
        return {
            part[0]: (f"{BLOCK}.{ROUND}.{part[3]}", {ROUND: part[2], BLOCK: part[1]})
            for part in parts
        }
    by_opponent = _fields_for_each_block(fields[longest])
    templates: Templates = {}
    for part in parts:
        field, labels = by_opponent.get(part[3], (part[3], {}))
        templates[part[0]] = f"{longest}.{ROUND}.{field}", {ROUND: part[2]} | labels
    return templates


def _fields_for_each_block(fields: set[str]) -> Templates:
    """Numbered fields for her move and for the other's, such as mine_2 and theirs_2."""
    numbered: Templates = {}
    for field in fields:
        if found := re.fullmatch(r"(\D+)(\d+)", field):
            numbered[field] = found[1] + BLOCK, {BLOCK: found[2]}
    templates = {template for template, _ in numbered.values()}
    has_others = any(words_in(template) & words.OTHER for template in templates)
    return numbered if len(numbered) > len(templates) > 1 and has_others else {}


def _numbered(names: list[str]) -> Templates:
    """Headings such as choice_7, or block2_trial7_choice, where moves have a run of them."""
    found = {name: entry for name in names if (entry := _with_marks(name))}
    slices: dict[str, set[tuple[str, ...]]] = {}
    for template, labels in found.values():
        slices.setdefault(template, set()).add(tuple(labels.values()))
    moves = [some for template, some in slices.items() if _is_move(template)]
    longest = max(moves, key=len, default=set())
    if len(longest) < _LEAST_ROUNDS:
        return {}
    return {name: entry for name, entry in found.items() if slices[entry[0]] == longest}


def _with_marks(name: str) -> tuple[str, dict[str, str]] | None:
    pieces = re.split(r"((?<!\bp)(?<!player)(?<!\d)\d+)", name)
    if len(pieces) == 3:
        return pieces[0] + ROUND + pieces[2], {ROUND: pieces[1]}
    if len(pieces) != 5:
        return None
    # The word before each number says which is the block's.
    before = [re.findall(r"[^\W\d_]+", piece)[-1:] for piece in pieces[0:3:2]]
    is_block = [word == ["b"] or bool(words_in("".join(word)) & _OF_A_BLOCK) for word in before]
    if sum(is_block) != 1:
        return None
    first, second = (BLOCK, ROUND) if is_block[0] else (ROUND, BLOCK)
    numbers = {first: pieces[1], second: pieces[3]}
    template = pieces[0] + first + pieces[2] + second + pieces[4]
    return template, {ROUND: numbers[ROUND], BLOCK: numbers[BLOCK]}


def _is_move(heading: str) -> bool:
    found = words_in(heading)
    return bool(found & (words.MOVE | words.OTHER | {"my", "own"})) and not found & words.TIME
