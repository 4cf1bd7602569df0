"""The colours of strategies, families and other series."""

from collections.abc import Iterable, Mapping
from itertools import cycle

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

Palette = Mapping[str, str]


def palette_of(names: Iterable[str], further: Palette) -> Palette:
    """Give each strategy and family the one colour that it has throughout a report."""
    known, spare = {**_COLOURS, **further}, cycle(_SPARE_COLOURS)
    return {name: known.get(name) or next(spare) for name in dict.fromkeys([*names, *further])}


def colours_of(names: Iterable[str], palette: Palette) -> dict[str, str]:
    """Return the part of a palette that a figure needs, in the palette's order."""
    needed = set(names)
    return {name: colour for name, colour in palette.items() if name in needed}
