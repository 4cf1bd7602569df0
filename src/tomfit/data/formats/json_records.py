"""JSON: an array of objects as jsPsych saves it, an object on each line, or several arrays."""

import json
import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from tomfit.data.formats import limits
from tomfit.data.formats.sheet import Request, Sheet, as_text, choose_part, sheet_of
from tomfit.errors import TomfitError

_FILLED = re.compile(r"\S")
_REMEDY = "Save an array of objects, or one whole object on each line."


def read_json(text: str, request: Request) -> Sheet:
    documents = [*_documents(text, request.name)]
    values = [value for _, value in documents]
    if (
        len(values) == 1
        and isinstance(values[0], dict)
        and sum(map(request.expects, values[0])) < 3
    ):
        values = [_unwrapped(values[0], request)]
    is_by_line = all(isinstance(value, dict) for value in values)
    records = [*_records(values)]
    unit = "line" if is_by_line else "record"
    lines = np.array([line for line, _ in documents]) if is_by_line else np.arange(len(records)) + 1
    limits.check_rows(len(records), request.name)
    for line, record in zip(lines, records, strict=True):
        if not isinstance(record, dict):
            raise TomfitError(f"{request.name}, {unit} {line}: this is no JSON object.\n{_REMEDY}")
    filled = [dict(_flattened(record)) for record in records if isinstance(record, dict) and record]
    # As objects, long numbers stay exact beside empty cells.
    frame = pd.DataFrame(filled, dtype=object)
    return sheet_of(frame, request, lines[np.array([*map(bool, records)], dtype=bool)], unit)


def _flattened(record: dict[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield as_text(prefix + key), value


def _documents(text: str, name: str) -> Iterator[tuple[int, object]]:
    """Yield each JSON value of the text, with the line on which it starts."""
    decoder = json.JSONDecoder()
    line, start, end = 1, 0, 0
    while found := _FILLED.search(text, end):
        line, start = line + text.count("\n", start, found.start()), found.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "it is too long or too deep")
            raise TomfitError(
                f"{name}, line {getattr(error, 'lineno', line)}: this is not JSON ({cause}).\n"
                f"{_REMEDY}"
            ) from None
        yield line, value


def _unwrapped(document: dict[str, object], request: Request) -> object:
    """Return the array of objects within an object, such as {"trials": [...]}, if it has one."""
    arrays = [
        key
        for key, value in document.items()
        if isinstance(value, list) and value and isinstance(value[0], dict)
    ]
    return document[choose_part(arrays, request, "arrays")] if arrays else document


def _records(values: list[object]) -> Iterator[object]:
    for value in values:
        if isinstance(value, list):
            yield from _records(value)
        else:
            yield value
