"""z-Tree's export, in which each period adds a header and some rows to each of several tables."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tomfit.data.formats.grid import Grid
from tomfit.data.formats.headers import Part, parts, sheet_from
from tomfit.data.formats.sheet import Request, Sheet, choose_part
from tomfit.errors import TomfitError

# Every row starts with these and its table's name, none of which has a heading.
SESSION, TREATMENT = "ztree.session", "ztree.treatment"
_TABLE = 2


def is_ztree(top: Sequence[list[str]]) -> bool:
    return any(cells[_TABLE : _TABLE + 2] == ["globals", "Period"] for cells in top)


def ztree_tables(grid: Grid, request: Request) -> list[Sheet]:
    """Read the table `subjects`, or the one that is asked for."""
    tables, firsts = grid.column(_TABLE), grid.column(_TABLE + 1)
    names = [name for name in tables.categories if name]
    wanted = choose_part(names, replace(request, part=request.part or "subjects"), "tables")
    is_wanted = np.asarray(tables == wanted)
    is_header = is_wanted & (firsts == firsts[grid.in_file_order(is_wanted)[0]])
    treatments: dict[tuple[str, ...], list[Part]] = {}
    for part in parts(grid, is_header, is_wanted):
        treatments.setdefault((SESSION, TREATMENT, *part.header[_TABLE:]), []).append(part)

    sheets, refusals = [], []
    for header, alike in treatments.items():
        rows = np.concatenate([part.rows for part in alike])
        part = replace(alike[0], header=[*header], rows=rows)
        try:
            request.choose(part.header, f"{request.name}, {grid.unit} {part.line}")
        except TomfitError as refusal:
            # A session also has treatments such as a quiz, with variables of their own.
            refusals.append((len(rows), refusal))
        else:
            sheets.append(sheet_from(grid, part, request))
    if not sheets:
        raise max(refusals, key=lambda found: found[0])[1]
    notes = tuple(
        f"A treatment of {count:,} rows was left out. {str(refusal).splitlines()[0]}"
        for count, refusal in refusals
    )
    return [replace(sheets[0], notes=notes), *sheets[1:]]
