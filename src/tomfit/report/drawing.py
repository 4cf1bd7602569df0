"""A figure as the table that it draws, and its pictures."""

import io
import re
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import matplotlib
import pandas as pd
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from tomfit.report.style import house_style

# Without dates, the same results give the same files.
_METADATA = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
_MISSING_GLYPH = r"Glyph (\d+) .*missing"


@dataclass(frozen=True)
class Pictures:
    # By format.
    files: dict[str, bytes]
    inches_wide: float
    # The characters that PDF and PNG show as boxes.
    missing: str


@dataclass(frozen=True)
class Drawing:
    """`draw(table, **options)` gives the figure, which can thus show no number but the table's.

    Results store the function's name, the table and the options, and later releases draw from them.
    """

    draw: Callable[..., Figure]
    table: pd.DataFrame
    # Colours and wording, in a form that JSON holds.
    options: Mapping[str, Any] = field(default_factory=dict)

    def figure(self) -> Figure:
        """Return a figure to edit. Its layout follows any change."""
        with house_style():
            figure = self._drawn()
            for text in figure.findobj(Text):
                # A label that the user sets later may hold an equation.
                text.set_parse_math("$" not in text.get_text())
        return figure

    def pictures(self, further_formats: Iterable[str] = ()) -> Pictures:
        with house_style():
            with warnings.catch_warnings():
                # SVG leaves the characters to the reader's fonts.
                warnings.filterwarnings("ignore", _MISSING_GLYPH)
                figure = self._drawn()
                _fix_layout(figure)
                files = {"svg": _saved(figure, "svg")}
            with warnings.catch_warnings(record=True) as caught:
                warnings.filterwarnings("always", _MISSING_GLYPH)
                files |= {kind: _saved(figure, kind) for kind in further_formats if kind != "svg"}
        glyphs = (re.match(_MISSING_GLYPH, str(warning.message)) for warning in caught)
        missing = sorted({chr(int(glyph[1])) for glyph in glyphs if glyph})
        return Pictures(files, figure.get_figwidth(), "".join(missing))

    def _drawn(self) -> Figure:
        return self.draw(self.table.reset_index(drop=True), **self.options)


def _saved(figure: Figure, kind: str) -> bytes:
    picture = io.BytesIO()
    figure.savefig(picture, format=kind, metadata=_METADATA[kind])
    return picture.getvalue()


def _fix_layout(figure: Figure) -> None:
    """Lay the figure out once, or `savefig` would draw it twice for each format."""
    engine = figure.get_layout_engine()
    assert engine
    FigureCanvasSVG(figure)  # Text is then measured as in the file.
    dots = figure.dpi
    figure.set_dpi(72)
    engine.execute(figure)
    figure.set_dpi(dots)
    for axes in figure.axes:
        # The solver's last digits vary from run to run, and would change the file's ids.
        axes.set_position(Bbox(axes.get_position(original=True).get_points().round(6)))
    with matplotlib.rc_context({"figure.constrained_layout.use": False}):
        figure.set_layout_engine(None)
