"""How the names of actions and roles are compared."""

import re

Label = str | int

_WHOLE_NUMBER = re.compile(r"\+?(-?\d{1,18})(?:[.,]00?|\.0*)?")


def label_key(label: object) -> str:
    """Return a label without the case, spaces and zero decimals that spreadsheets change.

    >>> label_key(" Heads "), label_key("1.0"), label_key(1)
    ('heads', '1', '1')
    """
    text = str(label).strip().casefold()
    whole = _WHOLE_NUMBER.fullmatch(text)
    return str(int(whole[1])) if whole else text
