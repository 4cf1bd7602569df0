"""How names and numbers are written, in the terminal and the report."""

import math
from collections.abc import Sequence

import pandas as pd

from tomfit.data.units import POPULATION

# A set of players: its side, group and condition.
Key = tuple[str, ...]


def population_title(player: str, group: str = "all", condition: str = "all") -> str:
    labels = {"group": group, "condition": condition}
    parts = [f"{kind} {label}" for kind, label in labels.items() if label != "all"]
    return ", ".join([f"{player}s", *parts])


def keys_of(rows: pd.DataFrame) -> list[Key]:
    return list(rows[POPULATION].itertuples(index=False, name=None))


def where(chosen: Sequence[Key], side: Sequence[Key]) -> str:
    """Say which of one side's sets are meant, in words that do not grow with their number.

    >>> side = [("subject", "all", condition) for condition in "abc"]
    >>> where(side[:1], side), where(side[:2], side), where(side, side)
    (' in condition a', ' in 2 of the 3 conditions', ' in all 3 conditions')
    """
    places = {"group": 1, "condition": 2}
    kinds = [kind for kind, place in places.items() if len({key[place] for key in side}) > 1]
    if not kinds:
        return ""
    if len(chosen) == 1:
        return " in " + " and ".join(f"{kind} {chosen[0][places[kind]]}" for kind in kinds)
    plural = f"{kinds[0]}s" if len(kinds) == 1 else "combinations of group and condition"
    if len(chosen) < len(side):
        return f" in {len(chosen):,} of the {len(side):,} {plural}"
    return f" in both {plural}" if len(side) == 2 else f" in all {len(side):,} {plural}"


def among(chosen: Sequence[Key], every: Sequence[Key]) -> str:
    """Name some sets of players, the subjects first.

    >>> every = [(player, group, "all") for player in ("opponent", "subject") for group in "xy"]
    >>> among(every[1:], every)
    'the subjects in both groups and the opponents in group y'
    """
    parts = []
    for player in ("subject", "opponent"):
        if own := [key for key in chosen if key[0] == player]:
            parts.append(f"the {player}s{where(own, [key for key in every if key[0] == player])}")
    return " and ".join(parts)


def unit_title(player: str, subject: str) -> str:
    return f"the opponent of {subject}" if player == "opponent" else subject


def _points(share: float, is_fine: bool) -> str:
    """Where rare events matter, small shares get a decimal, and none is rounded to 0 or 100.

    >>> [_points(share, is_fine=True) for share in (0, 0.0003, 0.013, 0.68, 0.997, 1)]
    ['0', '0.03', '1.3', '68', '99.7', '100']
    """
    margin = round(100 * min(share, 1 - share), 6) if is_fine else 0
    decimals = max(int(share < 0.1), math.ceil(-math.log10(margin))) if margin else 0
    return f"{100 * share:.{decimals}f}"


def percent(value: float, *, is_fine: bool = False) -> str:
    return "" if pd.isna(value) else f"{_points(value, is_fine)}%"


def percent_range(shares: pd.Series, *, is_fine: bool = False) -> str:
    least, most = (percent(share, is_fine=is_fine) for share in (shares.min(), shares.max()))
    return least if least == most else f"{least} to {most}"


def probability(value: float) -> str:
    return "over 0.99" if value >= 0.995 else "under 0.01" if value < 0.005 else f"{value:.2f}"


def estimate(share: float, lower: float, upper: float, *, is_fine: bool = False) -> str:
    points = (_points(value, is_fine) for value in (share, lower, upper))
    return "{}% (90% interval {} to {}%)".format(*points)


def short_estimate(share: float, lower: float, upper: float, *, is_fine: bool = False) -> str:
    points = (_points(value, is_fine) for value in (share, lower, upper))
    return "" if pd.isna(share) else "{}% ({}-{})".format(*points)


def with_interval(row: pd.Series, name: str) -> tuple[float, float, float]:
    return row[name], row[f"{name}_lower"], row[f"{name}_upper"]


def percent_with_interval(row: pd.Series, name: str, *, is_fine: bool = False) -> str:
    return short_estimate(*with_interval(row, name), is_fine=is_fine)


def data_rows(overview: pd.DataFrame) -> pd.DataFrame:
    unused = [name for name in ("group", "condition") if (overview[name] == "all").all()]
    shares = overview.select_dtypes(float).map(percent)
    return (
        overview.drop(columns=unused)
        .assign(**shares)
        .rename(columns=lambda name: name.replace("_", " "))
    )
