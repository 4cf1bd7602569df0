"""The mark with which a drafted config leaves a setting to the user."""

from collections.abc import Iterator, Mapping

from tomfit.settings.faults import Place

OPEN = "???"
# Their values are the table's own words, whatever those are.
_VERBATIM = ("missing", "keep", "drop")


def open_choices(values: Mapping[str, object], place: Place = ()) -> Iterator[Place]:
    """Yield the settings that still have the mark.

    >>> list(open_choices({"data": {"columns": {"round": "???"}}, "game": "???"}))
    [('data', 'columns', 'round'), ('game',)]
    """
    for key, value in values.items():
        if value == OPEN and key not in _VERBATIM:
            yield (*place, key)
        elif isinstance(value, Mapping) and key in ("data", "columns"):
            yield from open_choices(value, (*place, key))
