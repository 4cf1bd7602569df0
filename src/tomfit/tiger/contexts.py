"""The order in which contexts are listed, and so the direction of their contrasts."""

from collections.abc import Iterable


def ordered(contexts: Iterable[str]) -> list[str]:
    """Put cooperation before competition, as the paper does, and others by name.

    >>> ordered(["alone", "competitive", "cooperative_2022", "alone"])
    ['cooperative_2022', 'competitive', 'alone']
    """
    return sorted(
        set(contexts),
        key=lambda name: (not name.startswith("coop"), not name.startswith("compet"), name),
    )
