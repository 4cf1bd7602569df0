"""What all figures share."""

import io
import re
import textwrap
import warnings
from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from itertools import cycle
from typing import Any, ParamSpec

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from tomfit.arrays import Floats

Arguments = ParamSpec("Arguments")

# Paul Tol's schemes, which suit colour-blind readers.
_COLOURS = {
    "nash": "#999999",
    "biased": "#DDCC77",
    "other_regarding": "#999933",
    "self_regarding": "#117733",
    "tom0": "#44AA99",
    "tom1": "#88CCEE",
    "tom2": "#332288",
    "tom3": "#AA4499",
    "tom4": "#882255",
    "bayes_tom0": "#225555",
    "bayes_tom1": "#0077BB",
    "bayes_tom2": "#EE7733",
    "bayes_tom3": "#CC3311",
    "win_stay_lose_shift": "#CC6677",
    "q_learning": "#663333",
    "fictitious_play": "#EE3377",
    "ewa": "#997700",
    "influence": "#6699CC",
    "rule": "#EE8866",
    "pattern": "#666633",
    "recency": "#EE99AA",
    "randomising": "#BBBBBB",
    "behaviour_based": "#228833",
    "theory_of_mind": "#4477AA",
}
SERIES_COLOURS = ["#EE7733", "#0077BB", "#009988", "#CC3311", "#33BBEE", "#EE3377", "#000000"]
_SPARE_COLOURS = [
    *("#222255", "#BBCC33", "#AA3377", "#FFAABB", "#994455", "#EECC66"),
    *("#225522", "#44BB99", "#555555", "#AAAA00", "#004488", "#77AADD", "#99DD55"),
    *("#BB5566", "#DDAA33", "#336666"),
    *("#66CCEE", "#CC7722", "#774499", "#99DDCC", "#660011", "#000000"),
]
_SETTINGS: dict[Any, Any] = {
    # Users' text stays text, dollar signs included.
    "text.parse_math": False,
    # The browser draws the text, and it has fonts for every script.
    "svg.fonttype": "none",
    "svg.hashsalt": "tomfit",
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "figure.constrained_layout.use": True,
    # The browser's text is a little larger than measured here.
    "figure.constrained_layout.h_pad": 0.08,
    "figure.constrained_layout.w_pad": 0.08,
}


Palette = Mapping[str, str]


def palette_of(names: Iterable[str], further: Palette) -> Palette:
    """Give each strategy and family the one colour that it has throughout a report."""
    known, spare = {**_COLOURS, **further}, cycle(_SPARE_COLOURS)
    return {name: known.get(name) or next(spare) for name in dict.fromkeys([*names, *further])}


def panels(
    count: int, width: float, height: float, margin: float, **shared: Any
) -> tuple[Figure, list[Axes]]:
    """Return a figure with so many panels of this size, three in a row."""
    columns = min(count, 3)
    rows = -(-count // columns)
    figure = Figure(figsize=(margin + width * columns, 0.2 + height * rows))
    grid = figure.subplots(rows, columns, squeeze=False, **shared).ravel().tolist()
    for axes in grid[count:]:
        axes.set_visible(False)
    return figure, grid[:count]


def jitter(count: int) -> Floats:
    """Return offsets between 0 and 1 that scatter dots evenly, and the same way every time."""
    # Steps of the golden ratio. A single dot is in the middle.
    return (0.5 + np.arange(count) * 0.618) % 1


def label(name: str) -> str:
    """Shorten a name for an axis. Long names often differ only at their ends."""
    return wrapped(name if len(name) <= 30 else f"{name[:15]}...{name[-12:]}", 30, 1)


def wrapped(text: str, width: int, lines: int) -> str:
    # SVG cannot hold control characters.
    return textwrap.fill(
        re.sub(r"[\x00-\x1f]", " ", text), width, max_lines=lines, placeholder="..."
    )


def as_image(draw: Callable[Arguments, Figure]) -> Callable[Arguments, bytes]:
    """Make a drawing function return its figure as SVG."""

    @wraps(draw)
    def image(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> bytes:
        picture = io.BytesIO()
        with matplotlib.rc_context(_SETTINGS), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            figure = draw(*arguments, **keywords)
            _lay_out(figure)
            figure.savefig(picture, format="svg", metadata={"Date": None})
        return picture.getvalue()

    return image


def _lay_out(figure: Figure) -> None:
    """Fix the layout now, or `savefig` would draw the whole figure twice."""
    if engine := figure.get_layout_engine():
        FigureCanvasSVG(figure)  # Text is then measured as in the file.
        dots = figure.dpi
        figure.set_dpi(72)
        engine.execute(figure)
        figure.set_dpi(dots)
        for axes in figure.axes:
            # The solver's last digits vary from run to run, and would change the file's ids.
            axes.set_position(Bbox(axes.get_position(original=True).get_points().round(6)))
        # A user's matplotlibrc could otherwise put another engine in its place.
        no_default: Any = {"figure.constrained_layout.use": False, "figure.autolayout": False}
        with matplotlib.rc_context(no_default):
            figure.set_layout_engine(None)
