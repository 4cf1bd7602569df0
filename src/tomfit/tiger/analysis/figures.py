"""Figures of the Tiger Task, after those of Kumar et al."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from tomfit.report.style import SERIES_COLOURS, Palette, as_image, jitter, panels, wrapped
from tomfit.tiger.analysis.summary import FAILED, MEASURES, fit_label

_ACTION_COLOURS = {"open_left": "#CC3311", "listen": "#0077BB", "open_right": "#009988"}
_ALARM = "#CC0000"
_BELIEF_AXIS = "belief that the tiger is left"


def _context_colours(contexts: Iterable[str]) -> dict[str, str]:
    distinct = dict.fromkeys(contexts)
    return {name: SERIES_COLOURS[k % len(SERIES_COLOURS)] for k, name in enumerate(distinct)}


def _title_with_fit(figure: Figure, rows: pd.DataFrame) -> None:
    row = next(rows.itertuples())
    figure.suptitle(fit_label(row), size=10, weight="bold", color="k" if row.converged else _ALARM)


def _strips(axes: Axes, points: pd.DataFrame, means: pd.DataFrame, colours: dict[str, str]) -> None:
    """Draw each context's values as dots, with its estimate and interval beside them."""
    for place, row in enumerate(means.itertuples()):
        values = points.loc[points["context"] == row.context, "value"]
        offsets = 0.25 * jitter(len(values)) - 0.3
        axes.scatter(place + offsets, values, s=12, color=colours[row.context], alpha=0.7, lw=0)
        axes.vlines(place + 0.12, row.lower, row.upper, color="black", linewidth=1.2)
        axes.plot(place + 0.12, row.mean, "o", color="black", markersize=4)
    axes.set_xticks(range(len(means)), [wrapped(name, 12, 3) for name in means["context"]])
    axes.set_xlim(-0.6, len(means) - 0.5)


def _strip_width(contexts: int) -> float:
    return 0.9 + 0.95 * contexts


@as_image
def model_free_figure(pairs: pd.DataFrame, measures: pd.DataFrame) -> Figure:
    by_measure = list(measures.groupby("measure", sort=False))
    widths = [_strip_width(len(rows)) for _, rows in by_measure]
    figure = Figure(figsize=(sum(widths) + 0.4, 2.9))
    grid = figure.subplots(1, len(by_measure), squeeze=False, width_ratios=widths)[0]
    for axes, (measure, means) in zip(grid, by_measure, strict=True):
        colours = _context_colours(measures["context"])
        _strips(axes, pairs[pairs["measure"] == measure], means, colours)
        axes.set_ylabel(MEASURES[measure])
    return figure


@as_image
def choice_figure(curves: pd.DataFrame, check: pd.DataFrame, thresholds: pd.DataFrame) -> Figure:
    """Draw one fit's curves and the observed shares, over its three decision regions."""
    contexts = curves["context"].unique()
    figure, grid = panels(len(contexts), 3.1, 2.6, 1.6, sharey=True)
    for axes, context in zip(grid, contexts, strict=True):
        cuts = thresholds[thresholds["context"] == context].set_index("quantity")["mean"]
        edges = np.clip([0, cuts["open_left_below"], cuts["open_right_above"], 1], 0, 1)
        for place, (action, colour) in enumerate(_ACTION_COLOURS.items()):
            line, seen = (
                table[(table["context"] == context) & (table["action"] == action)]
                for table in (curves, check[check["by"] == "belief"])
            )
            axes.axvspan(edges[place], edges[place + 1], color=colour, alpha=0.1, lw=0)
            axes.fill_between(
                line["belief"], line["lower"], line["upper"], color=colour, alpha=0.3, lw=0
            )
            axes.plot(line["belief"], line["probability"], color=colour, linewidth=1.2)
            areas = 6 + 40 * np.sqrt(seen["choices"] / seen["choices"].max())
            axes.scatter(seen["value"], seen["observed"], areas, colour, edgecolors="w", zorder=3)
        axes.set(xlim=(0, 1), ylim=(-0.04, 1.04), xlabel=_BELIEF_AXIS)
        axes.set_title(wrapped(context, 36, 3))
    for axes in grid[::3]:
        axes.set_ylabel("share of choices")
    _action_legend(figure)
    _title_with_fit(figure, curves)
    return figure


def _action_legend(figure: Figure) -> None:
    keys = [
        Line2D([], [], color=colour, label=action.replace("_", " "))
        for action, colour in _ACTION_COLOURS.items()
    ]
    figure.legend(handles=keys, loc="outside right center", frameon=False)


@as_image
def looic_figure(comparison: pd.DataFrame, palette: Palette) -> Figure:
    """Draw LOOIC, and beside it the differences, whose errors are far smaller."""
    fits = comparison.sort_values(["belief", "form", "model"], ignore_index=True)
    figure = Figure(figsize=(8.5, 1.0 + 0.25 * len(fits)))
    total, above = figure.subplots(1, 2, sharey=True)
    for place, row in enumerate(fits.itertuples()):
        colour = palette[row.belief]
        marks = {"color": colour, "fmt": "o" if row.converged else "x", "ms": 5, "clip_on": False}
        total.errorbar(row.looic, place, xerr=row.looic_error, **marks)
        above.errorbar(row.difference, place, xerr=row.difference_error, **marks)
    total.set_yticks(fits.index, [fit_label(row) for row in fits.itertuples()])
    for label in total.get_yticklabels():
        label.set_color(_ALARM if FAILED in label.get_text() else "black")
    total.set(xlabel="LOOIC, with its standard error", ylim=(len(fits) - 0.4, -0.6))
    # Differences between beliefs can be a thousand times those between models.
    above.set_xscale("symlog", linthresh=10)
    above.xaxis.set_major_formatter("{x:g}")
    low = min((fits["difference"] - fits["difference_error"]).min(), 0) - 1
    high = max((fits["difference"] + fits["difference_error"]).max() * 1.3, 10)
    above.axvline(0, color="black", linewidth=0.6, linestyle=":")
    above.set(xlim=(low, high), xlabel="above the lowest (logarithmic beyond 10)")
    for axes in (total, above):
        axes.grid(axis="y", color="#EEEEEE")
    return figure


@as_image
def threshold_figure(thresholds: pd.DataFrame, subjects: pd.DataFrame) -> Figure:
    """Draw one fit's half-widths in both units, and the listening regions that they make."""
    colours = _context_colours(thresholds["context"])
    width = _strip_width(len(colours))
    figure = Figure(figsize=(2 * width + 3.6, 3.1))
    belief, logit, regions = figure.subplots(1, 3, width_ratios=[width, width, 3])
    by_quantity = dict(list(thresholds.groupby("quantity")))
    own = subjects.rename(columns={"mean": "value"})
    for axes, quantity in ((belief, "half_width"), (logit, "half_width_logit")):
        _strips(axes, own[own["parameter"] == quantity], by_quantity[quantity], colours)
    belief.set_ylabel("half-width in belief")
    logit.set_ylabel("half-width in logits")

    below, above = by_quantity["open_left_below"], by_quantity["open_right_above"]
    places, starts = np.arange(len(colours)), below["mean"].to_numpy()
    spans = above["mean"].to_numpy() - starts
    regions.barh(places, spans, 0.5, starts, color=list(colours.values()), alpha=0.6)
    for edge in (below, above):
        regions.hlines(places, edge["lower"], edge["upper"], color="black", linewidth=1.2)
    regions.set_yticks(places, [wrapped(name, 12, 3) for name in colours])
    regions.set(
        xlim=(min(0, below["lower"].min()), max(1, above["upper"].max())),
        ylim=(len(colours) - 0.4, -0.6),
        xlabel=_BELIEF_AXIS,
        title="listening region",
    )
    _title_with_fit(figure, thresholds)
    return figure


@as_image
def predictive_figure(check: pd.DataFrame) -> Figure:
    """Draw one fit's observed shares less the predicted ones, in which a misfit shows."""
    contexts = check["context"].unique()
    figure = Figure(figsize=(8.5, 0.5 + 2.2 * len(contexts)))
    grid = figure.subplots(len(contexts), 2, squeeze=False, sharex="col")
    binnings = {"belief": (_BELIEF_AXIS, 0.014), "hints": ("hints taken", 0.18)}
    for row, context in zip(grid, contexts, strict=True):
        for axes, (by, (label, gap)) in zip(row, binnings.items(), strict=True):
            shares = check[(check["context"] == context) & (check["by"] == by)]
            for place, (action, colour) in enumerate(_ACTION_COLOURS.items()):
                bins = shares[shares["action"] == action]
                x = bins["value"] + (place - 1) * gap
                lower, upper, observed = (
                    bins[name] - bins["predicted"] for name in ("lower", "upper", "observed")
                )
                axes.vlines(x, lower, upper, color=colour, alpha=0.4, linewidth=3)
                rims = ["none" if is_inside else "black" for is_inside in bins["is_inside"]]
                axes.scatter(x, observed, 14, colour, edgecolors=rims, zorder=3)
            axes.axhline(0, color="black", linewidth=0.6, linestyle=":")
            axes.set(xlabel=label, title=wrapped(context, 44, 2))
        row[0].set_ylabel("observed minus\npredicted share")
    _action_legend(figure)
    _title_with_fit(figure, check)
    return figure
