"""What tomfit raises and warns about."""

from collections.abc import Iterable
from difflib import get_close_matches


class TomfitError(ValueError):
    """Input that tomfit cannot use. The message says where, why and how to mend it.

    It is a `ValueError`.

    Examples
    --------
    >>> import tomfit
    >>> try:
    ...     tomfit.simulate("nash", "nash", rounds=0)
    ... except tomfit.TomfitError as error:
    ...     print(error)
    rounds must be a whole number of at least 1, not 0.
    """


class TomfitWarning(UserWarning):
    """A result that stands, with a caveat.

    It is a `UserWarning`, so Python's filters of warnings apply.

    Examples
    --------
    To stop at any caveat:

    >>> import warnings, tomfit
    >>> with warnings.catch_warnings():
    ...     warnings.simplefilter("error", tomfit.TomfitWarning)
    ...     trials = tomfit.simulate("nash", "nash", players=1)
    """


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
