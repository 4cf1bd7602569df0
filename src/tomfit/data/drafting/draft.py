"""A draft, and its text as YAML with every guess and every open choice marked."""

import json
import re
from dataclasses import dataclass, field

from tomfit.data.drafting.guesses import Guesses
from tomfit.errors import listed
from tomfit.settings.open_choices import OPEN


@dataclass
class Draft:
    data: dict[str, object]
    game: str | dict[str, object]
    guesses: Guesses
    # Why a setting is only a guess, or what has to be decided of an open one.
    doubts: dict[str, str] = field(default_factory=dict)
    can_fit_opponent: bool = False

    def guess(self, key: str, value: object, doubt: str) -> None:
        self.data[key], self.doubts[key] = value, doubt


def as_yaml(draft: Draft) -> str:
    guesses = draft.guesses

    def line(indent: int, key: str, value: object, doubt: str | None) -> str:
        is_open = value is OPEN
        setting = f"{' ' * indent}{key}: {OPEN if is_open else inline(value)}"
        # A heading may span lines.
        comment = "".join(letter if letter.isprintable() else " " for letter in doubt or "")
        return (
            f"{setting:44}  # {'CHOOSE' if is_open else 'GUESS'}: {comment}" if doubt else setting
        )

    lines = [
        f"# A draft: replace each {OPEN}, confirm each GUESS, then run `tomfit check` on it.",
        "format_version: 1",
        "",
        "data:",
    ]
    in_name = guesses.columns.get("subject") == ["{subject}"]
    for key, value in draft.data.items():
        if key == "columns" and isinstance(value, dict) and value:
            doubts = guesses.doubts | guesses.questions
            lines += [
                "  columns:",
                *(line(4, *item, doubts.get(item[0])) for item in value.items()),
            ]
        elif key == "path":
            lines.append(line(2, key, value, "the subject is in the names" if in_name else None))
        elif key != "columns":
            lines.append(line(2, key, value, draft.doubts.get(key)))
    if draft.can_fit_opponent:
        lines.append(f"{'  players: [subject]':44}  # add opponent to fit her too")
    lines += ["", line(0, "game", draft.game, draft.doubts["game"])]
    filters = [draft.data.get("drop"), draft.data.get("keep")]
    filtered_on = {name for names in filters if isinstance(names, dict) for name in names}
    if unread := [heading for heading in guesses.unused if heading not in filtered_on]:
        lines += ["", f"# Not read: {listed(map(inline, unread), 20)}"]
    return "\n".join(lines) + "\n"


def inline(value: object) -> str:
    """Write a value as YAML on one line, quoting any text that YAML could take for more."""
    if isinstance(value, dict):
        return (
            "{" + ", ".join(f"{inline(key)}: {inline(item)}" for key, item in value.items()) + "}"
        )
    if isinstance(value, list):
        return "[" + ", ".join(map(inline, value)) + "]"
    if value is None:
        return "null"
    if isinstance(value, float):
        return f"{value:.12g}"
    text = str(value)
    is_plain = re.fullmatch(r"(\.*/|[A-Za-z_])[\w./-]*|0|-?[1-9]\d*", text, re.ASCII)
    is_word = text.casefold() in ("true", "false", "null", "yes", "no", "on", "off")
    return (
        text if is_plain and not is_word else json.dumps(text, ensure_ascii=not text.isprintable())
    )
