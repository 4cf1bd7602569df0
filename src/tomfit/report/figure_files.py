"""The folder `figures`: each figure's pictures and table, and an index of how they were drawn."""

import hashlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tomfit.errors import TomfitError, listed
from tomfit.files import read_record, replacing, write_record
from tomfit.report.spreadsheets import read_csv, text_columns, write_csv

if TYPE_CHECKING:
    from tomfit.report.drawing import Drawing, Pictures

INDEX = "index.json"


def write_figures(figures: Mapping[str, tuple["Drawing", "Pictures"]], folder: Path) -> None:
    index = {}
    for name, (drawing, pictures) in figures.items():
        for kind, picture in pictures.files.items():
            with replacing(folder / f"{name}.{kind}") as partial:
                partial.write_bytes(picture)
        with replacing(folder / f"{name}.csv") as partial:
            write_csv(drawing.table, partial)
        index[name] = {
            "draw": drawing.draw.__name__,
            "options": drawing.options,
            "text_columns": text_columns(drawing.table),
            "sha256": _digest(folder / f"{name}.csv"),
            "missing": pictures.missing,
        }
    write_record(folder / INDEX, index)


def read_drawing(
    folder: Path, name: str, entry: Mapping[str, Any], functions: Mapping[str, Callable[..., Any]]
) -> "Drawing":
    """Return a figure's drawing, given its entry in the index and the drawing functions."""
    from tomfit.report.drawing import Drawing

    path = folder / f"{name}.csv"
    if entry["draw"] not in functions:
        raise TomfitError(f'This tomfit cannot draw the figure "{name}".\nUpgrade tomfit.')
    if not path.is_file():
        raise TomfitError(f"{path} is missing.\nCopy it anew, or run the same command again.")
    # Drawing relies on the rows' order, and a spreadsheet also turns labels into numbers or dates.
    if _digest(path) != entry["sha256"]:
        raise TomfitError(
            f"{path} has changed since the run, perhaps by being saved in a spreadsheet, so the "
            "figure could be wrong.\n"
            "Copy it anew, or move it away and run the same command again."
        )
    table = read_csv(path, entry["text_columns"])
    return Drawing(functions[entry["draw"]], table, entry["options"])


def _digest(path: Path) -> str:
    # Git may change the ends of lines, which does no harm.
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()


def font_caveats(folder: Path) -> list[str]:
    """Say which figures have characters that their PDF and PNG show as boxes."""
    index = read_record(folder / INDEX) or {}
    missing = {name: entry["missing"] for name, entry in index.items() if entry["missing"]}
    if not missing:
        return []
    return [
        f"The font lacks some characters of your labels, so as PDF or PNG these figures show boxes "
        f"in their place: {listed(missing, 6)}. Use the SVG files, or choose another font: see "
        "docs/outputs.md, under Other scripts."
    ]
