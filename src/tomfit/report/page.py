"""The report as one HTML file that needs no network, and its figures as files of their own."""

import base64
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from tomfit.report import (
    answer,
    figures,
    methods,
    player_figures,
    recovery_figures,
    recovery_summary,
    summary,
    tiger_figures,
    tiger_summary,
)
from tomfit.report.style import palette_of
from tomfit.strategies.strategy import Strategy

_LEVELS = ["level 0", "level 1", "level 2"]


@dataclass(frozen=True)
class Report:
    html: str
    # SVG, by the name of its file. No name holds users' text.
    figures: dict[str, bytes]


def render_report(
    tables: Mapping[str, pd.DataFrame],
    provenance: Mapping[str, Any],
    caveats: list[str],
    strategies: list[Strategy],
    families: Mapping[str, list[str]],
) -> Report:
    saved: dict[str, bytes] = {}

    def keep(svg: bytes, name: str) -> tuple[str, str]:
        """Return the figure's file, and its address within the page."""
        file, number = f"{name}.svg", 1
        while file in saved:
            file = f"{name}_{(number := number + 1)}.svg"
        saved[file] = svg
        return file, "data:image/svg+xml;base64," + base64.b64encode(svg).decode()

    environment = Environment(
        loader=PackageLoader("tomfit.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["keep"] = keep
    modules = (
        answer,
        figures,
        methods,
        player_figures,
        recovery_figures,
        recovery_summary,
        summary,
        tiger_figures,
        tiger_summary,
    )
    html = environment.get_template("report.html.jinja").render(
        tables=tables,
        caveats=caveats,
        families=families,
        palette=palette_of([*(strategy.name for strategy in strategies), *families, *_LEVELS]),
        methods_text=methods.paragraph(tables, provenance, strategies),
        **{module.__name__.rpartition(".")[2]: module for module in modules},
        **provenance,
    )
    return Report(html, saved)
