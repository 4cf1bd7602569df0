"""Follow a text table whose cells span lines, to say where each row starts and what went wrong."""

import csv

import numpy as np

from tomfit.arrays import Integers
from tomfit.data.formats import limits
from tomfit.errors import TomfitError


def starting_lines(
    text: str, separator: str, first_line: int, name: str
) -> tuple[Integers, list[str]]:
    """Return each row's line, and a note if stray quotes seem to have swallowed some rows."""
    lines = text.removesuffix("\n").split("\n")
    for at, line in enumerate(lines):
        if len(line) >= limits.MOST_LINE_LENGTH:
            raise limits.long_line(name, first_line + at)
    reader = csv.reader(lines, delimiter=separator, strict=True)
    starts, swallowed = [0], []
    try:
        for cells in reader:
            spanned = lines[starts[-1] : reader.line_num]
            if len(spanned) > 1 and _look_like_rows(spanned, separator, len(cells)):
                swallowed.append((first_line + starts[-1], first_line + reader.line_num - 1))
            starts.append(reader.line_num)
    except csv.Error as error:
        raise TomfitError(
            f"{name}, line {first_line + starts[-1]}: the row cannot be read ({error}).\n"
            "Look for a quotation mark that is not closed, or save the table again as CSV."
        ) from None
    notes = [
        f"{name}, line {start}: a quoted cell runs on to line {end}, over lines that look like "
        f"rows. They were read as part of that cell ({len(swallowed):,} such in the file). "
        "If they are rows, remove the stray quotation marks."
        for start, end in swallowed[:1]
    ]
    return first_line + np.array(starts[:-1]), notes


def _look_like_rows(lines: list[str], separator: str, width: int) -> bool:
    """Say whether two of the lines would each be a whole row, but for a stray quote."""

    def is_whole(line: str) -> bool:
        outside_quotes = line.split('"')[::2] if line.count('"') % 2 == 0 else [line]
        return width - 1 in (line.count(separator), "".join(outside_quotes).count(separator))

    return sum(map(is_whole, lines)) > 1
