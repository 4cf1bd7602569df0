"""JSON Lines: an object on each line."""

import json
from collections.abc import Iterator
from itertools import chain

from tomfit.data.formats.sheet import Request, Sheet, as_text, collect
from tomfit.data.formats.text import Opener, line_reader
from tomfit.errors import TomfitError


def read_json_lines(opener: Opener, request: Request) -> Sheet:
    lines = line_reader(opener, request.name)

    def objects() -> Iterator[tuple[int, dict[str, object]]]:
        for number, line in enumerate(lines(), start=1):
            try:
                yield number, dict(_flattened(json.loads(line.strip() or "{}"), ""))
            except (ValueError, AttributeError, RecursionError):
                raise TomfitError(
                    f"{request.name}, line {number}: this is not a JSON object.\n"
                    "Write one whole object on each line."
                ) from None

    # Any object may leave keys out, so the header takes a pass of its own.
    header = list(dict.fromkeys(key for _, row in objects() for key in row))
    rows = ((number, [as_text(row.get(key)) for key in header]) for number, row in objects() if row)
    return collect(chain([(1, header)], rows), request, "line")


def _flattened(values: dict[str, object], prefix: str) -> Iterator[tuple[str, object]]:
    for key, value in values.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
