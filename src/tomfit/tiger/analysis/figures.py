"""Figures of the Tiger Task, after those of Kumar et al."""

from collections.abc import Iterable
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from tomfit.report.colours import SERIES_COLOURS, Palette, colours_of
from tomfit.report.drawing import Drawing
from tomfit.report.labels import height_of, label, wrapped
from tomfit.report.style import (
    AXIS,
    TWO_COLUMNS,
    Panels,
    add_legend,
    jitter,
    name_places,
    new_figure,
)
from tomfit.tiger.analysis.summary import MEASURES, fit_label

_ACTION_COLOURS = {"open_left": "#CC3311", "listen": "#0077BB", "open_right": "#009988"}
_ALARM = "#CC0000"
_BELIEF_AXIS = "belief that the tiger is left"
_FIT = ["fit", "converged"]
_HALF_WIDTHS = {"half_width": "half-width in belief", "half_width_logit": "half-width in logits"}
_THRESHOLDS = ["open_left_below", "open_right_above"]
# With more contexts than this, three panels of them do not fit side by side.
_MOST_CONTEXTS = 10


def _context_colours(contexts: Iterable[str]) -> dict[str, str]:
    return dict(zip(dict.fromkeys(contexts), cycle(SERIES_COLOURS), strict=False))


def _title_with_fit(figure: Figure, rows: pd.DataFrame) -> None:
    row = next(rows.itertuples())
    figure.suptitle(fit_label(row), weight="bold", color="k" if row.converged else _ALARM)


def _action_legend(figure: Figure) -> None:
    keys = [Line2D([], [], color=colour) for colour in _ACTION_COLOURS.values()]
    add_legend(figure, keys, [action.replace("_", " ") for action in _ACTION_COLOURS])


def _strips(axes: Axes, rows: pd.DataFrame, dots: str, colours: Palette, room: float) -> float:
    """Draw each context's dots beside its estimate. Return the height that their names take."""
    points, means = rows[rows["kind"] == dots], rows[rows["kind"] != dots]
    for place, row in enumerate(means.itertuples()):
        values = points.loc[points["context"] == row.context, "value"]
        offsets = 0.25 * jitter(len(values)) - 0.3
        axes.scatter(place + offsets, values, s=9, color=colours[row.context], alpha=0.7, lw=0)
        axes.vlines(place + 0.12, row.lower, row.upper, color="black", linewidth=1.1)
        axes.plot(place + 0.12, row.value, "o", color="black", markersize=3.5)
    axes.set_xlim(-0.6, len(means) - 0.5)
    return name_places(axes, [label(name, 1.2) for name in means["context"]], room)


def _context_panels(count: int, contexts: int) -> Panels:
    return Panels(count, most_in_a_row=3 if contexts <= _MOST_CONTEXTS else 1)


def model_free_figure(pairs: pd.DataFrame, measures: pd.DataFrame) -> Drawing:
    """Show each measure in each context, with a dot for each pair."""
    means = measures.rename(columns={"mean": "value"}).assign(kind="mean")
    dots = pairs.merge(measures[["measure", "context"]]).assign(kind="pair")
    columns = ["measure", "context", "kind", "pair", "value", "lower", "upper"]
    return Drawing(draw_model_free, pd.concat([means, dots])[columns])


def draw_model_free(table: pd.DataFrame) -> Figure:
    by_measure, colours = table.groupby("measure", sort=False), _context_colours(table["context"])
    panels = _context_panels(len(by_measure), len(colours))
    figure, grid = panels.figure(2.1)
    below = 0.0
    for axes, (measure, rows) in zip(grid, by_measure, strict=True):
        below = max(below, _strips(axes, rows, "pair", colours, panels.room - 0.35))
        axes.set_ylabel(MEASURES[measure])
    figure.set_figheight(figure.get_figheight() + panels.rows * below)
    return figure


def choice_figure(curves: pd.DataFrame, check: pd.DataFrame, thresholds: pd.DataFrame) -> Drawing:
    """Show one fit's curves and the observed shares, over its three decision regions."""
    seen = check[check["by"] == "belief"].drop(columns=["lower", "upper"])
    cuts = thresholds[thresholds["quantity"].isin(_THRESHOLDS)]
    parts = [
        curves.rename(columns={"probability": "share"}).assign(kind="model"),
        seen.rename(columns={"value": "belief", "observed": "share"}).assign(kind="observed"),
        cuts[[*_FIT, "context"]].assign(kind=cuts["quantity"], belief=cuts["mean"].clip(0, 1)),
    ]
    columns = [*_FIT, "context", "kind", "action", "belief", "share", "lower", "upper", "choices"]
    return Drawing(draw_choices, pd.concat(parts)[columns])


def draw_choices(table: pd.DataFrame) -> Figure:
    contexts = table.groupby("context", sort=False)
    panels = Panels(len(contexts), AXIS)
    titles = [wrapped(label(context, 3), panels.room, 4) for context, _ in contexts]
    figure, grid = panels.figure(2 + height_of(titles), sharey=True)
    for axes, (_, rows), title in zip(grid, contexts, titles, strict=True):
        edges = [0, *rows.set_index("kind").loc[_THRESHOLDS, "belief"], 1]
        for place, (action, colour) in enumerate(_ACTION_COLOURS.items()):
            own = rows[rows["action"] == action]
            line, seen = own[own["kind"] == "model"], own[own["kind"] == "observed"]
            axes.axvspan(edges[place], edges[place + 1], color=colour, alpha=0.1, lw=0)
            axes.fill_between(
                line["belief"], line["lower"], line["upper"], color=colour, alpha=0.3, lw=0
            )
            axes.plot(line["belief"], line["share"], color=colour, linewidth=1.1)
            areas = 5 + 30 * np.sqrt(seen["choices"] / seen["choices"].max())
            axes.scatter(
                seen["belief"], seen["share"], areas, colour, edgecolors="w", lw=0.5, zorder=3
            )
        axes.set(xlim=(0, 1), ylim=(-0.04, 1.04), xlabel=_BELIEF_AXIS, title=title)
    for axes in grid[:: panels.columns]:
        axes.set_ylabel("share of choices")
    _action_legend(figure)
    _title_with_fit(figure, table)
    return figure


def looic_figure(comparison: pd.DataFrame, palette: Palette) -> Drawing:
    """Show LOOIC, and beside it the differences, whose errors are far smaller."""
    columns = [*_FIT, "belief", "looic", "looic_error", "difference", "difference_error"]
    table = comparison.sort_values(["belief", "form", "model"])[columns]
    return Drawing(draw_looic, table, {"colours": colours_of(table["belief"], palette)})


def draw_looic(fits: pd.DataFrame, colours: Palette) -> Figure:
    figure = new_figure(TWO_COLUMNS, 0.9 + 0.19 * len(fits))
    total, above = figure.subplots(1, 2, sharey=True)
    for place, row in enumerate(fits.itertuples()):
        colour = colours[row.belief]
        marks = {"color": colour, "fmt": "o" if row.converged else "x", "ms": 4, "clip_on": False}
        total.errorbar(row.looic, place, xerr=row.looic_error, **marks)
        above.errorbar(row.difference, place, xerr=row.difference_error, **marks)
    total.set_yticks(fits.index, [fit_label(row) for row in fits.itertuples()])
    for name, converged in zip(total.get_yticklabels(), fits["converged"], strict=True):
        name.set_color("black" if converged else _ALARM)
    total.set_xlabel("LOOIC, with its standard error\n(lower predicts better)")
    total.set_ylim(len(fits) - 0.4, -0.6)
    total.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    # Differences between beliefs can be a thousand times those between models.
    above.set_xscale("symlog", linthresh=10)
    above.xaxis.set_major_formatter("{x:g}")
    low = min((fits["difference"] - fits["difference_error"]).min(), 0) - 1
    high = max((fits["difference"] + fits["difference_error"]).max() * 1.3, 10)
    above.set_xticks([0, *10 ** np.arange(1, int(np.log10(high)) + 1)])
    above.axvline(0, color="black", linewidth=0.6, linestyle=":")
    above.set(xlim=(low, high), xlabel="difference from the lowest\n(logarithmic beyond 10)")
    for axes in (total, above):
        axes.grid(axis="y", color="#EEEEEE")
    return figure


def threshold_figure(thresholds: pd.DataFrame, subjects: pd.DataFrame) -> Drawing:
    """Show one fit's half-widths in both units, and the listening regions that they make."""
    medians = thresholds[thresholds["quantity"].isin([*_HALF_WIDTHS, *_THRESHOLDS])]
    dots = subjects[subjects["parameter"].isin(_HALF_WIDTHS)].drop(columns=["lower", "upper"])
    parts = [
        medians.assign(kind="median subject"),
        dots.rename(columns={"parameter": "quantity"}).assign(kind="subject"),
    ]
    columns = [*_FIT, "quantity", "context", "kind", "subject", "value", "lower", "upper"]
    return Drawing(draw_thresholds, pd.concat(parts).rename(columns={"mean": "value"})[columns])


def draw_thresholds(table: pd.DataFrame) -> Figure:
    colours, by_quantity = _context_colours(table["context"]), dict(list(table.groupby("quantity")))
    panels = _context_panels(3, len(colours))
    figure, (*strips, regions) = panels.figure(max(2.2, 0.6 + 0.14 * len(colours)))
    for axes, (quantity, words) in zip(strips, _HALF_WIDTHS.items(), strict=True):
        names = _strips(axes, by_quantity[quantity], "subject", colours, panels.room - 0.55)
        axes.set_ylabel(words)
    figure.set_figheight(figure.get_figheight() + panels.rows * names)

    below, above = (by_quantity[quantity] for quantity in _THRESHOLDS)
    places, starts = np.arange(len(colours)), below["value"].to_numpy()
    spans = above["value"].to_numpy() - starts
    regions.barh(places, spans, 0.5, starts, color=list(colours.values()), alpha=0.6)
    for edge in (below, above):
        regions.hlines(places, edge["lower"], edge["upper"], color="black", linewidth=1.1)
    regions.set_yticks(places, [label(name, 1.2) for name in colours])
    regions.set(
        xlim=(min(0, below["lower"].min()), max(1, above["upper"].max())),
        ylim=(len(colours) - 0.4, -0.6),
        xlabel=_BELIEF_AXIS,
        title="listening region",
    )
    _title_with_fit(figure, table)
    return figure


def predictive_figure(check: pd.DataFrame) -> Drawing:
    """Show one fit's observed shares less the predicted ones, in which a misfit shows."""
    table = check[[*_FIT, "context", "by", "value", "action"]].assign(
        observed_minus_predicted=check["observed"] - check["predicted"],
        lower=check["lower"] - check["predicted"],
        upper=check["upper"] - check["predicted"],
        is_inside=check["is_inside"],
    )
    return Drawing(draw_predictive, table)


def draw_predictive(table: pd.DataFrame) -> Figure:
    contexts = table.groupby("context", sort=False)
    figure = new_figure(TWO_COLUMNS, 0.3 + 1.8 * len(contexts))
    grid = figure.subplots(len(contexts), 2, squeeze=False, sharex="col")
    binnings = {"belief": (_BELIEF_AXIS, 0.014), "hints": ("hints taken", 0.18)}
    for row, (context, rows) in zip(grid, contexts, strict=True):
        for axes, (by, (words, gap)) in zip(row, binnings.items(), strict=True):
            for place, (action, colour) in enumerate(_ACTION_COLOURS.items()):
                bins = rows[(rows["by"] == by) & (rows["action"] == action)]
                x = bins["value"] + (place - 1) * gap
                axes.vlines(x, bins["lower"], bins["upper"], color=colour, alpha=0.4, linewidth=2.4)
                rims = ["none" if is_inside else "black" for is_inside in bins["is_inside"]]
                misfits = bins["observed_minus_predicted"]
                axes.scatter(x, misfits, 11, colour, edgecolors=rims, lw=0.8, zorder=3)
            axes.axhline(0, color="black", linewidth=0.6, linestyle=":")
            axes.set(xlabel=words, title=label(context, 2.4))
        row[0].set_ylabel("observed minus\npredicted share")
    _action_legend(figure)
    _title_with_fit(figure, table)
    return figure
