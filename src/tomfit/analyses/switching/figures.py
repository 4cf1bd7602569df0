"""Figures of strategies over time: one player's, and the populations'."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from tomfit.analyses.switching.population.shares import switching_families
from tomfit.analyses.switching.settings import SwitchingSettings
from tomfit.analyses.switching.text.caveats import who_is
from tomfit.analyses.switching.text.tables import bayes_factor, in_words
from tomfit.arrays import Floats, Integers
from tomfit.data.units import POPULATION
from tomfit.report.phrases import population_title
from tomfit.report.style import Palette, as_image, label, palette_of, panels, wrapped

# More rounds than this are drawn in bins.
MOST_COLUMNS = 400
# A strategy is drawn if it ever has this much, and is among so many who have the most.
LEAST_SHARE, MOST_LINES, _MOST_BANDS = 0.1, 5, 12
_MOST_BLOCK_LINES, _MOST_LABELS = 40, 12
_REST, _MOVE, _MISSED = "#EEEEEE", "#222222", "#CC3311"
_ROUND = "round, counted through the blocks"


def full_palette(palette: Palette, settings: SwitchingSettings) -> Palette:
    """Add the challengers and their family to the report's colours."""
    names = [strategy.name for strategy in settings.switching_strategies]
    return palette_of([*names, *switching_families(settings)], palette)


def _leading(table: pd.DataFrame, most: int) -> list[str]:
    """Return the columns that are worth drawing, in their order."""
    peaks = table.max().nlargest(most)
    kept = peaks.index[(peaks >= LEAST_SHARE) | (peaks == peaks.max())]
    return [name for name in table if name in kept]


@as_image
def shares_figure(shares: pd.DataFrame, palette: Palette) -> Figure:
    """Draw a panel for each population. The rows are all of strategies, or all of families."""
    populations, names = shares.groupby(POPULATION, sort=False), shares["name"].unique()
    width = max(2.6, 6 / len(populations))
    figure, grid = panels(len(populations), width, 2.6, 2, sharey=True)
    drawn: set[str] = set()
    for axes, (key, rows) in zip(grid, populations, strict=True):
        table = rows.pivot(index="step", columns="name", values="share")[names]
        shown = [*names] if len(names) <= MOST_LINES else _leading(table, MOST_LINES)
        drawn.update(shown)
        for name in shown:
            own, colour = rows[rows["name"] == name], palette[name]
            axes.fill_between(
                own["step"], own["lower"], own["upper"], color=colour, alpha=0.2, lw=0
            )
            axes.plot(own["step"], own["share"], ".-", color=colour, lw=1.4, markersize=4)
        playing = rows.groupby("step")["subjects"].first()
        count = f"n\xa0=\xa0{playing.iloc[0]:,}"
        if playing.nunique() > 1:
            axes.plot(playing.index, playing / playing.iloc[0], "k:", lw=1)
            count += f", falling to\xa0{playing.iloc[-1]:,}"
        title = population_title(*(label(str(part)) for part in key))
        axes.set_title(wrapped(f"{title} ({count})", int(13 * width), 5))
        axes.set(ylim=(-0.02, 1.02), xlabel="round")
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    for axes in grid[::3]:
        axes.set_ylabel("share")
    handles = [Patch(color=palette[name]) for name in names if name in drawn]
    labels = [label(name) for name in names if name in drawn]
    figure.set_figheight(max(figure.get_figheight(), 0.3 + 0.2 * len(labels)))
    figure.legend(handles, labels, loc="outside right upper", frameon=False)
    return figure


@as_image
def bands_figure(
    rounds: pd.DataFrame, players: pd.DataFrame, settings: SwitchingSettings, palette: Palette
) -> Figure:
    """Draw one player's strategies as bands, over her moves and the other's."""
    table = rounds.pivot(index="step", columns="strategy", values="probability")
    table = table[[strategy.name for strategy in settings.switching_strategies]]
    moves = rounds.drop_duplicates("step").sort_values("step")
    edges = np.append(np.arange(0, len(moves), -(-len(moves) // MOST_COLUMNS)), len(moves))
    actions = [str(action) for seat in settings.built_game.seats for action in seat.actions]
    sides = {
        "her move": _move_rows(moves["action"], actions),
        "the other's": _move_rows(moves["other_action"], actions),
    }
    heights = [2.0, *(0.17 * np.clip(rows.shape[1], 3, _MOST_LABELS) for rows in sides.values())]
    figure = Figure(figsize=(9, 1.1 + sum(heights)))
    bands, *below = figure.subplots(3, sharex=True, height_ratios=heights)
    _draw_bands(bands, table, edges, palette)
    for axes, (title, rows) in zip(below, sides.items(), strict=True):
        _draw_moves(axes, rows, edges)
        axes.set_ylabel(title, rotation=0, ha="right", va="center")

    starts = np.flatnonzero(moves["block"].ne(moves["block"].shift()).to_numpy(bool, na_value=True))
    if len(starts) > _MOST_BLOCK_LINES:
        bands.vlines(starts[1:] + 0.5, 1, 1.03, "#0077BB", lw=0.5, clip_on=False)
    else:
        for axes, colour in ((bands, "white"), *((axes, "#0077BB") for axes in below)):
            for start in starts[1:]:
                axes.axvline(start + 0.5, color=colour, linewidth=1.2)
    (her,) = players.merge(moves[["player", "subject", "condition"]][:1]).itertuples()
    name = who_is(str(her.player), f"subject {label(str(her.subject))}", label(str(her.condition)))
    verdict = f"{in_words(str(her.verdict))} (Bayes factor {bayes_factor(her.log_bayes_factor)})"
    bands.set_title(wrapped(f"{name}: {verdict}", 100, 2))
    size = edges[1] - edges[0]
    below[-1].set_xlabel(_ROUND if size == 1 else f"{_ROUND} (means of {size} rounds)")
    below[-1].set_xlim(0.5, len(moves) + 0.5)
    below[-1].xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    return figure


def _binned(table: pd.DataFrame, edges: Integers) -> Floats:
    return np.add.reduceat(table.to_numpy(float), edges[:-1]) / np.diff(edges)[:, None]


def _draw_bands(axes: Axes, table: pd.DataFrame, edges: Integers, palette: Palette) -> None:
    shown = _leading(table, _MOST_BANDS)
    tops = _binned(table[shown], edges).cumsum(axis=1).T
    axes.set_facecolor(_REST)
    # Each covers the one above from the ground, which leaves no seams.
    for name, top in zip(shown[::-1], tops[::-1], strict=True):
        axes.stairs(top, edges + 0.5, fill=True, color=palette[name], lw=0)
    entries = [(palette[name], label(name)) for name in shown[::-1]]
    if len(shown) < table.shape[1]:
        entries.insert(0, (_REST, "all others"))
    axes.legend(
        [Patch(color=colour) for colour, _ in entries],
        [name for _, name in entries],
        loc="upper left",
        bbox_to_anchor=(1, 1.03),
        frameon=False,
        labelspacing=0.15,
    )
    axes.set(ylim=(0, 1), ylabel="probability")


def _move_rows(moves: pd.Series, actions: Sequence[str]) -> pd.DataFrame:
    """Return rounds x the actions that were played. Missed moves have the last column, None."""
    played = set(moves.dropna())
    columns: dict[str | None, pd.Series] = {
        action: moves.isin([action]) for action in [*actions, *sorted(played)] if action in played
    }
    if moves.isna().any():
        columns[None] = moves.isna()
    return pd.DataFrame(columns)


def _draw_moves(axes: Axes, rows: pd.DataFrame, edges: Integers) -> None:
    shares, count, size = _binned(rows, edges).T, rows.shape[1], edges[1] - edges[0]
    colours = np.array([to_rgb(_MISSED if pd.isna(name) else _MOVE) for name in rows])
    # A picture's columns are of one width, so the axis cuts off the rest of a shorter last bin.
    extent = 0.5, 0.5 + size * (len(edges) - 1), count - 0.5, -0.5
    picture = 1 - shares[:, :, None] * (1 - colours[:, None])
    axes.imshow(picture, aspect="auto", interpolation="none", extent=extent)
    places = range(count - 1, -1, count // -_MOST_LABELS)
    names = ["missed" if pd.isna(name) else label(name) for name in rows]
    axes.set_yticks(places, [names[place] for place in places], size=8)
    axes.tick_params(axis="y", length=0)
