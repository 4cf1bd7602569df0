"""The report as one HTML file that needs no network."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from tomfit.report import figures, recovery_figures, recovery_summary, summary


def render_report(
    tables: Mapping[str, pd.DataFrame],
    provenance: Mapping[str, Any],
    caveats: list[str],
    families: Mapping[str, list[str]],
) -> str:
    environment = Environment(
        loader=PackageLoader("tomfit.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html.jinja").render(
        tables=tables,
        caveats=caveats,
        families=families,
        figures=figures,
        recovery_figures=recovery_figures,
        recovery_summary=recovery_summary,
        summary=summary,
        **provenance,
    )
