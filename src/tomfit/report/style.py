"""The sizes and the style that all figures share. Lengths are in inches."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tomfit.arrays import Floats
from tomfit.report.labels import LARGE, LINE, SMALL, height_of, width_of

# A journal's columns: 85 and 180 mm.
ONE_COLUMN, TWO_COLUMNS = 85 / 25.4, 180 / 25.4
# What an axis's label and its numbers take from a panel.
AXIS = 0.55

_DRAWING: dict[Any, Any] = {
    # Users' text stays text, dollar signs included.
    "text.parse_math": False,
    "font.size": SMALL,
    "axes.labelsize": LARGE,
    "axes.titlesize": LARGE,
    "figure.titlesize": LARGE,
    "axes.linewidth": 0.6,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "legend.handlelength": 1.6,
    "figure.constrained_layout.use": True,
    # A browser's text is a little larger than measured here.
    "figure.constrained_layout.h_pad": 0.05,
    "figure.constrained_layout.w_pad": 0.06,
}
_FONTS: list[Any] = ["font.family", "font.serif", "font.sans-serif"]
_SAVING: dict[Any, Any] = {
    # The browser draws the text, and it has fonts for every script.
    "svg.fonttype": "none",
    "svg.hashsalt": "tomfit",
    # TrueType. Many journals refuse Matplotlib's default, Type 3.
    "pdf.fonttype": 42,
    "ps.fonttype": 42,
    "savefig.dpi": 300,
}


@contextmanager
def house_style() -> Iterator[None]:
    """Set a user's own settings aside, but for her fonts, which her script may need."""
    fonts = {key: matplotlib.rcParams[key] for key in _FONTS}
    with matplotlib.style.context(["default", _DRAWING, fonts]):
        yield


class PaperFigure(Figure):
    """A figure that is saved as journals ask, and that Jupyter shows without pyplot."""

    def savefig(self, *arguments: Any, **keywords: Any) -> None:
        with matplotlib.rc_context(_SAVING):
            super().savefig(*arguments, **keywords)

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        picture = io.BytesIO()
        self.savefig(picture, format="png", dpi=240)
        return picture.getvalue(), {"width": round(120 * self.get_figwidth())}


def new_figure(width: float, height: float) -> Figure:
    return PaperFigure(figsize=(width, height))


class Panels:
    """The places of so many panels. One of an ordinary size has one column, and more have two."""

    def __init__(self, count: int, margin: float = 0, most_in_a_row: int = 3) -> None:
        """`margin` is for the labels that a row's panels share."""
        self._count = count
        self.rows = -(-count // most_in_a_row)
        self.columns = -(-count // self.rows)
        self._width = ONE_COLUMN if count == 1 and most_in_a_row > 1 else TWO_COLUMNS
        # For a panel's title.
        self.room = (self._width - margin) / self.columns - 0.25

    def figure(self, height: float, **shared: Any) -> tuple[Figure, list[Axes]]:
        """Return the figure and its panels, each of this height."""
        figure = new_figure(self._width, 0.1 + height * self.rows)
        grid = figure.subplots(self.rows, self.columns, squeeze=False, **shared).ravel().tolist()
        for axes in grid[self._count :]:
            axes.set_visible(False)
        return figure, grid[: self._count]


def add_legend(figure: Figure, handles: Sequence[Artist], labels: Sequence[str]) -> None:
    """Put a legend under the panels, and make the figure taller by as much."""
    entry = width_of(labels) + 0.45
    most = max(1, int(figure.get_figwidth() / entry))
    rows = -(-len(labels) // most)
    figure.set_figheight(figure.get_figheight() + 0.1 + rows * (height_of(labels) + LINE / 4))
    figure.legend(handles, labels, loc="outside lower center", ncols=-(-len(labels) // rows))


def name_places(axes: Axes, names: Sequence[str], room: float) -> float:
    """Name the places 0, 1, ... along x. Return the height that the names take."""
    is_crowded = (width_of(names) + 0.05) * len(names) > room
    axes.set_xticks(range(len(names)), names, rotation=90 if is_crowded else 0)
    return width_of(names) if is_crowded else height_of(names)


def jitter(count: int) -> Floats:
    """Return offsets between 0 and 1 that scatter dots evenly, and the same way every time."""
    # Steps of the golden ratio. A single dot is in the middle.
    return (0.5 + np.arange(count) * 0.618) % 1
