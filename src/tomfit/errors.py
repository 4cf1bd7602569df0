"""What tomfit raises and warns about."""

from collections.abc import Iterable
from difflib import get_close_matches


class TomfitError(ValueError):
    """Input that tomfit cannot use. The message says where, why and how to mend it."""


class TomfitWarning(UserWarning):
    """A result that stands, with a caveat."""


def listed(names: Iterable[object], most: int = 12) -> str:
    """Join names for a message, cutting a long list short.

    >>> listed("abcd", most=2)
    'a, b and 2 more'
    """
    texts = [str(name) for name in names]
    rest = f" and {len(texts) - most} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def suggestion(name: object, known: Iterable[str]) -> str:
    """Return a sentence that proposes the nearest known name, or lists them all."""
    known = list(known)
    close = get_close_matches(str(name), known, n=1)
    return f'Did you mean "{close[0]}"?' if close else f"Choose from: {listed(known, 30)}."
