"""The report as one HTML file that needs no network, and its figures as files of their own."""

import base64
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from tomfit.report import methods
from tomfit.report.style import palette_of
from tomfit.strategies.strategy import Strategy

# The modules that templates call.
_HELPERS = [
    *("answer", "methods", "summary", "recovery_summary"),
    *("figures", "player_figures", "recovery_figures"),
]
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
    return render(
        "report.html.jinja",
        tables=tables,
        caveats=caveats,
        families=families,
        palette=palette_of([*(strategy.name for strategy in strategies), *families, *_LEVELS]),
        methods_text=methods.paragraph(tables, provenance, strategies),
        **provenance,
    )


def render(template: str, **values: object) -> Report:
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
    helpers = {name: import_module(f"{__package__}.{name}") for name in _HELPERS}
    for name in ("summary", "figures"):
        helpers[f"tiger_{name}"] = import_module(f"tomfit.tiger.analysis.{name}")
    return Report(environment.get_template(template).render(helpers | values), saved)
