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
from tomfit.arrays import Integers
from tomfit.data.units import POPULATION
from tomfit.report.colours import Palette, colours_of, palette_of
from tomfit.report.drawing import Drawing
from tomfit.report.labels import height_of, label, population_label, wrapped
from tomfit.report.style import AXIS, TWO_COLUMNS, Panels, add_legend, new_figure

# More rounds than this are drawn in bins.
MOST_COLUMNS = 400
# A strategy is drawn if it ever has this much, and is among so many who have the most.
LEAST_SHARE, MOST_LINES, _MOST_BANDS = 0.1, 5, 12
_MOST_BLOCK_LINES, _MOST_LABELS = 40, 12
_REST, _MOVE, _MISSED, _BLOCK = "#EEEEEE", "#222222", "#CC3311", "#0077BB"
_ROUND = "round, counted through the blocks"
_SIDES = {"own_move": "own\nmove", "other_move": "other's\nmove"}


def full_palette(palette: Palette, settings: SwitchingSettings) -> Palette:
    """Add the challengers and their family to the report's colours."""
    names = [strategy.name for strategy in settings.switching_strategies]
    return palette_of([*names, *switching_families(settings)], palette)


def _leading(table: pd.DataFrame, most: int) -> list[str]:
    """Return the columns that are worth drawing, in their order."""
    peaks = table.max().nlargest(most)
    kept = peaks.index[(peaks >= LEAST_SHARE) | (peaks == peaks.max())]
    return [name for name in table if name in kept]


def shares_figure(shares: pd.DataFrame, palette: Palette) -> Drawing:
    """Show a panel for each population. The rows are all of strategies, or all of families."""
    names, parts = shares["name"].unique(), []
    for _, rows in shares.groupby(POPULATION, sort=False):
        wide = rows.pivot(index="step", columns="name", values="share")[names]
        shown = names if len(names) <= MOST_LINES else _leading(wide, MOST_LINES)
        parts.append(rows[rows["name"].isin(shown)])
    table = pd.concat(parts)[[*POPULATION, "step", "subjects", "name", "share", "lower", "upper"]]
    colours = {name: palette[name] for name in names if name in set(table["name"])}
    return Drawing(draw_shares, table, {"colours": colours})


def draw_shares(table: pd.DataFrame, colours: Palette) -> Figure:
    populations = [rows for _, rows in table.groupby(POPULATION, sort=False)]
    panels = Panels(len(populations), AXIS)
    titles = [wrapped(_shares_title(rows), panels.room, 8) for rows in populations]
    figure, grid = panels.figure(1.9 + height_of(titles), sharey=True)
    for axes, rows, title in zip(grid, populations, titles, strict=True):
        for name, colour in colours_of(rows["name"], colours).items():
            own = rows[rows["name"] == name]
            axes.fill_between(
                own["step"], own["lower"], own["upper"], color=colour, alpha=0.2, lw=0
            )
            axes.plot(own["step"], own["share"], ".-", color=colour, lw=1.2, markersize=3.5)
        playing = rows.groupby("step")["subjects"].first()
        if playing.nunique() > 1:
            axes.plot(playing.index, playing / playing.iloc[0], "k:", lw=1)
        axes.set(ylim=(-0.02, 1.02), xlabel="round", title=title)
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    for axes in grid[:: panels.columns]:
        axes.set_ylabel("share of the population")
    add_legend(figure, [Patch(color=colour) for colour in colours.values()], [*map(label, colours)])
    return figure


def _shares_title(rows: pd.DataFrame) -> str:
    playing = rows.groupby("step")["subjects"].first()
    count = f"n\xa0=\xa0{playing.iloc[0]:,}"
    if playing.nunique() > 1:
        count += f", falling to\xa0{playing.iloc[-1]:,}"
    return f"{population_label(rows)} ({count})"


def bands_figure(
    rounds: pd.DataFrame, players: pd.DataFrame, settings: SwitchingSettings, palette: Palette
) -> Drawing:
    """Show one player's strategies as bands, over her moves and the other's."""
    wide = rounds.pivot(index="step", columns="strategy", values="probability")
    wide = wide[[strategy.name for strategy in settings.switching_strategies]]
    shown = _leading(wide, _MOST_BANDS)
    moves = rounds.drop_duplicates("step").sort_values("step")
    edges = np.append(np.arange(0, len(moves), -(-len(moves) // MOST_COLUMNS)), len(moves))
    actions = [str(action) for seat in settings.built_game.seats for action in seat.actions]
    starts = np.flatnonzero(moves["block"].ne(moves["block"].shift()).to_numpy(bool, na_value=True))
    parts = [
        _binned("strategy", wide[shown], edges),
        _binned("own_move", _move_rows(moves["action"], actions), edges),
        _binned("other_move", _move_rows(moves["other_action"], actions), edges),
        pd.DataFrame({"kind": "block", "first_step": starts + 1}).assign(
            last_step=np.append(starts[1:], len(moves))
        ),
    ]
    (her,) = players.merge(moves[["player", "subject", "condition"]][:1]).itertuples()
    who = {"player": her.player, "subject": her.subject, "condition": her.condition}
    options = {
        "verdict": f"{in_words(her.verdict)} (Bayes factor {bayes_factor(her.log_bayes_factor)})",
        "colours": {name: palette[name] for name in shown},
        "has_others": len(shown) < wide.shape[1],
    }
    table = pd.concat(parts)
    return Drawing(draw_bands, table.assign(**who)[[*who, *table]], options)


def _move_rows(moves: pd.Series, actions: Sequence[str]) -> pd.DataFrame:
    """Return rounds x the actions that were played. Missed moves have the last column, None."""
    played = set(moves.dropna())
    columns: dict[str | None, pd.Series] = {
        action: moves.isin([action]) for action in [*actions, *sorted(played)] if action in played
    }
    if moves.isna().any():
        columns[None] = moves.isna()
    return pd.DataFrame(columns)


def _binned(kind: str, wide: pd.DataFrame, edges: Integers) -> pd.DataFrame:
    """Return the mean of each column in each bin of rounds, one column after another."""
    means = np.add.reduceat(wide.to_numpy(float), edges[:-1]) / np.diff(edges)[:, None]
    return pd.DataFrame(
        {
            "kind": kind,
            "name": pd.array(wide.columns.repeat(len(means)), dtype="string"),
            "first_step": np.tile(edges[:-1] + 1, wide.shape[1]),
            "last_step": np.tile(edges[1:], wide.shape[1]),
            "share": means.T.ravel(),
        }
    )


def draw_bands(table: pd.DataFrame, verdict: str, colours: Palette, has_others: bool) -> Figure:
    kinds, her = dict(list(table.groupby("kind"))), table.iloc[0]
    edges = np.append(0, kinds["strategy"]["last_step"].unique())
    name = who_is(her["player"], f"subject {label(her['subject'], 2)}", label(her["condition"], 2))
    title = wrapped(f"{name}: {verdict}", TWO_COLUMNS - 1.7, 3)
    counts = [len(kinds[side]) // (len(edges) - 1) for side in _SIDES]
    heights = [1.6, *(0.14 * np.clip(counts, 3, _MOST_LABELS))]
    figure = new_figure(TWO_COLUMNS, 0.8 + sum(heights) + height_of([title]))
    bands, *below = figure.subplots(3, sharex=True, height_ratios=heights)

    tops = kinds["strategy"]["share"].to_numpy().reshape(len(colours), -1).cumsum(axis=0)
    # Each covers the one above from the ground, which leaves no seams.
    for colour, top in reversed([*zip(colours.values(), tops, strict=True)]):
        bands.stairs(top, edges + 0.5, fill=True, color=colour, lw=0)
    bands.set(ylim=(0, 1), ylabel="probability", facecolor=_REST, title=title)
    entries = [*colours.items(), ("all others", _REST)] if has_others else [*colours.items()]
    keys = [Patch(color=colour) for _, colour in entries]
    add_legend(figure, keys, [label(name) for name, _ in entries])
    for axes, (side, words) in zip(below, _SIDES.items(), strict=True):
        _draw_moves(axes, kinds[side], edges)
        axes.set_ylabel(words, rotation=0, ha="right", va="center")

    starts = kinds["block"]["first_step"][1:] - 0.5
    if len(starts) >= _MOST_BLOCK_LINES:
        bands.vlines(starts, 1, 1.03, _BLOCK, lw=0.5, clip_on=False)
    else:
        for axes, colour in ((bands, "white"), *((axes, _BLOCK) for axes in below)):
            for start in starts:
                axes.axvline(start, color=colour, linewidth=1)
    size = edges[1]
    below[-1].set_xlabel(_ROUND if size == 1 else f"{_ROUND} (means of {size} rounds)")
    below[-1].set_xlim(0.5, edges[-1] + 0.5)
    below[-1].xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    return figure


def _draw_moves(axes: Axes, rows: pd.DataFrame, edges: Integers) -> None:
    bins = len(edges) - 1
    shares, actions = rows["share"].to_numpy().reshape(-1, bins), rows["name"][::bins]
    colours = np.array([to_rgb(_MISSED if pd.isna(name) else _MOVE) for name in actions])
    # A picture's columns are of one width, so the axis cuts off the rest of a shorter last bin.
    extent = 0.5, 0.5 + edges[1] * bins, len(actions) - 0.5, -0.5
    picture = 1 - shares[:, :, None] * (1 - colours[:, None])
    axes.imshow(picture, aspect="auto", interpolation="none", extent=extent)
    places = range(len(actions) - 1, -1, len(actions) // -_MOST_LABELS)
    names = ["missed" if pd.isna(name) else label(name, 0.9) for name in actions]
    axes.set_yticks(places, [names[place] for place in places])
    axes.tick_params(axis="y", length=0)
