"""A draft, and its text as YAML with every guess marked."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from tomfit.data.drafting.columns import Guesses
from tomfit.errors import listed

# Reads the trials under a `data` section, and returns what stops that, if anything.
Trying = Callable[[dict[str, object]], str | None]


@dataclass
class Draft:
    data: dict[str, object]
    game: str
    guesses: Guesses
    # Why a setting is only a guess.
    doubts: dict[str, str] = field(default_factory=dict)
    can_fit_opponent: bool = False

    def guess(self, key: str, value: object, doubt: str) -> None:
        self.data[key], self.doubts[key] = value, doubt


def as_yaml(draft: Draft) -> str:
    guesses = draft.guesses

    def line(indent: int, key: str, value: object, doubt: str | None) -> str:
        setting = f"{' ' * indent}{key}: {inline(value)}"
        return f"{setting:44}  # GUESS: {doubt}" if doubt else setting

    lines = [
        "# A draft: confirm each GUESS, then run `tomfit check` on it.",
        "format_version: 1",
        "",
        "data:",
    ]
    in_name = guesses.columns.get("subject") == ["{subject}"]
    for key, value in draft.data.items():
        if key == "columns" and isinstance(value, dict) and value:
            lines += [
                "  columns:",
                *(line(4, *item, draft.doubts.get(item[0])) for item in value.items()),
            ]
        elif key != "columns":
            doubt = draft.doubts.get("subject" if key == "path" and in_name else key)
            lines.append(line(2, key, value, doubt))
    if draft.can_fit_opponent:
        lines.append(f"{'  players: [subject]':44}  # add opponent to fit her too")
    lines += ["", line(0, "game", draft.game, draft.doubts["game"])]
    columns = draft.data["columns"]
    assert isinstance(columns, dict)
    if unused := [
        inline(heading) for heading in guesses.unused if heading != columns.get("payoff")
    ]:
        lines += ["", f"# Not read: {listed(unused, 20)}"]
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
    text = str(value)
    is_plain = re.fullmatch(r"(\.*/|[A-Za-z_])[\w./-]*|0|-?[1-9]\d*", text, re.ASCII)
    is_word = text.casefold() in ("true", "false", "null", "yes", "no", "on", "off")
    return (
        text if is_plain and not is_word else json.dumps(text, ensure_ascii=not text.isprintable())
    )
