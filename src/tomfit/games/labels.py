"""How the names of actions and roles are compared."""

import re
import unicodedata
from collections.abc import Sequence

from tomfit.errors import TomfitError, listed

Label = str | int

_WHOLE_NUMBER = re.compile(r"\+?(-?\d{1,18})(?:[.,]00?|\.0*)?")


def as_seen(text: str) -> str:
    r"""Return text in one Unicode form, and without the characters that show as nothing.

    >>> as_seen("Jose\u0301\u200b") == "Jos\u00e9"
    True
    """
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFKC", "".join(filter(_is_visible, text)))
    return text.strip()


def _is_visible(character: str) -> bool:
    is_selector = "VARIATION SELECTOR" in unicodedata.name(character, "")
    is_code = unicodedata.category(character) in ("Cf", "Cc") and not character.isspace()
    return not (is_selector or is_code)


def folded(text: str) -> str:
    """Return text as it is seen, in one case."""
    return as_seen(as_seen(text).casefold())


def label_key(label: object) -> str:
    """Return a label without the case, spaces and zero decimals that spreadsheets change.

    >>> label_key(" Heads "), label_key("1.0"), label_key(1)
    ('heads', '1', '1')
    """
    text = folded(str(label))
    whole = _WHOLE_NUMBER.fullmatch(text)
    return str(int(whole[1])) if whole else text


def role_position(role: object, roles: Sequence[str], kind: str) -> int:
    keys = [label_key(name) for name in roles]
    if label_key(role) not in keys:
        raise TomfitError(f'"{role}" is not {kind} ({listed(roles)}).')
    return keys.index(label_key(role))
