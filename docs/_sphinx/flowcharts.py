"""Show a Mermaid flowchart as a table of its arrows.

A code host draws the chart itself. Drawing it here would take Mermaid's script from the network.
"""

import re
from graphlib import TopologicalSorter

from sphinx.application import Sphinx


def as_table(chart: re.Match[str]) -> str:
    before: dict[str, list[str]] = {}
    for line in chart["arrows"].splitlines():
        start, end = (name.strip() for name in line.split("-->"))
        before.setdefault(start, [])
        before.setdefault(end, []).append(start)
    rows = [
        f"| `{step}` | {', '.join(f'`{name}`' for name in before[step])} |"
        for step in TopologicalSorter(before).static_order()
    ]
    return "\n".join(["| Step | Comes after |", "|---|---|", *rows])


def replace_charts(app: Sphinx, name: str, source: list[str]) -> None:
    # Any other chart is left to Sphinx, which warns that it does not know the language.
    source[0] = re.sub(
        r"```mermaid\nflowchart \w+\n(?P<arrows>( *\w+ --> \w+\n)+)```", as_table, source[0]
    )


def setup(app: Sphinx) -> None:
    app.connect("source-read", replace_charts)
