"""What all figures share."""

import base64
import io
import re
import textwrap
import warnings
from collections.abc import Callable, Sequence
from functools import wraps
from itertools import cycle
from typing import Any, ParamSpec

import matplotlib
from matplotlib.figure import Figure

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
    "randomising": "#BBBBBB",
    "behaviour_based": "#228833",
    "theory_of_mind": "#4477AA",
}
SERIES_COLOURS = ["#EE7733", "#0077BB", "#009988", "#CC3311", "#33BBEE", "#EE3377", "#000000"]
_SPARE_COLOURS = ["#CC6677", "#663333", "#EE3377", "#666633", "#222255", "#000000"]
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
}


def colours(strategies: Sequence[str]) -> list[str]:
    spare = cycle(_SPARE_COLOURS)
    return [_COLOURS.get(name) or next(spare) for name in strategies]


def wrapped(text: str, width: int, lines: int) -> str:
    # SVG cannot hold control characters.
    return textwrap.fill(
        re.sub(r"[\x00-\x1f]", " ", text), width, max_lines=lines, placeholder="..."
    )


def as_image(draw: Callable[Arguments, Figure]) -> Callable[Arguments, str]:
    """Make a drawing function return its figure as the address of an embedded image."""

    @wraps(draw)
    def image(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> str:
        picture = io.BytesIO()
        with matplotlib.rc_context(_SETTINGS), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            draw(*arguments, **keywords).savefig(picture, format="svg", metadata={"Date": None})
        return "data:image/svg+xml;base64," + base64.b64encode(picture.getvalue()).decode()

    return image
