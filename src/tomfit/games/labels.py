"""How the names of actions and roles are compared."""

import re
import unicodedata
from collections.abc import Sequence

from tomfit.errors import TomfitError, listed

Label = str | int

_WHOLE_NUMBER = re.compile(r"\+?(-?\d{1,18})(?:[.,]00?|\.0*)?")


def folded(text: str) -> str:
    """Return text in one case, and with one of the two ways in which systems store an accent."""
    return unicodedata.normalize("NFC", text.casefold())


def label_key(label: object) -> str:
    """Return a label without the case, spaces and zero decimals that spreadsheets change.

    >>> label_key(" Heads "), label_key("1.0"), label_key(1)
    ('heads', '1', '1')
    """
    text = folded(str(label).strip())
    whole = _WHOLE_NUMBER.fullmatch(text)
    return str(int(whole[1])) if whole else text


def role_position(role: object, roles: Sequence[str], kind: str) -> int:
    keys = [label_key(name) for name in roles]
    if label_key(role) not in keys:
        raise TomfitError(f'"{role}" is not {kind} ({listed(roles)}).')
    return keys.index(label_key(role))
