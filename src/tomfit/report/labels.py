"""Fit text into the room that a figure has for it. Lengths are in inches."""

import re
import textwrap
from collections.abc import Iterable
from functools import cache

import pandas as pd
from matplotlib.font_manager import findfont
from matplotlib.ft2font import FT2Font

from tomfit.data.units import POPULATION
from tomfit.report.phrases import population_title

# In points: numbers, names and legends; titles and the labels of axes.
SMALL, LARGE = 7, 8
LINE = 1.25 * LARGE / 72
_PIXELS = 100
# SVG cannot hold these.
_CONTROL = re.compile(r"[\x00-\x1f]")


@cache
def _font() -> FT2Font:
    font = FT2Font(findfont("DejaVu Sans"))
    font.set_size(_PIXELS, 72)
    return font


@cache
def _ems(character: str) -> float:
    font = _font()
    if not font.get_char_index(ord(character)):
        return 1.15  # Chinese characters are square, and the boxes in their place a little wider.
    # In 16.16 fixed point.
    return font.load_char(ord(character)).linearHoriAdvance / 2**16 / _PIXELS


def width_of(texts: Iterable[str], size: float = SMALL) -> float:
    """Return the width of the longest line."""
    lines = (line for text in texts for line in text.split("\n"))
    return max(sum(map(_ems, line)) for line in lines) * size / 72


def height_of(texts: Iterable[str]) -> float:
    """Return the height of the text with the most lines."""
    return LINE * (1 + max(text.count("\n") for text in texts))


def label(name: object, room: float = 1.5) -> str:
    """Shorten a name to one line. Long names often differ only at their ends.

    >>> label("participant_with_a_very_long_name_17", room=1)
    'participa...name_17'
    """
    text = short = _CONTROL.sub(" ", str(name))
    kept = min(len(text) // 2, 60)
    while kept > 2 and width_of([short]) > room:
        kept -= 1
        short = f"{text[: kept + 1]}...{text[1 - kept :]}"
    return short


def population_label(rows: pd.DataFrame, room: float = 2) -> str:
    """Name the population that the rows are of. Its group and its condition each have the room."""
    return population_title(*(label(part, room) for part in rows[POPULATION].iloc[0]))


def wrapped(text: str, room: float, lines: int, size: float = LARGE) -> str:
    """Break a text into at most so many lines."""
    text = filled = _CONTROL.sub(" ", text)
    characters = min(len(text), int(200 * room / size))
    while characters > 4 and width_of([filled], size) > room:
        characters -= 1
        filled = textwrap.fill(text, characters, max_lines=lines, placeholder="...")
    return filled
