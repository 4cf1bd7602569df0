"""The mark with which a drafted config leaves a setting to the user."""

from collections.abc import Iterator, Mapping

from tomfit.settings.faults import Place

OPEN = "???"


def open_choices(values: Mapping[str, object], place: Place = ()) -> Iterator[Place]:
    """Yield the settings that still have the mark.

    >>> list(open_choices({"data": {"columns": {"round": "???"}}, "game": "???"}))
    [('data', 'columns', 'round'), ('game',)]
    """
    for key, value in values.items():
        # A table may well mark its missed moves so.
        if value == OPEN and key != "missing":
            yield (*place, key)
        elif isinstance(value, Mapping) and key in ("data", "columns"):
            yield from open_choices(value, (*place, key))
