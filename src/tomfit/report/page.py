"""The report as one HTML file that needs no network, and its figures as files of their own."""

import base64
from collections.abc import Mapping, Sequence
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from tomfit.data.units import POPULATION
from tomfit.report import phrases
from tomfit.report.drawing import Drawing, Pictures

# On a screen, 96 pixels to the inch would make the print size's type too small.
_PIXELS_AN_INCH = 130


class Page:
    """Gathers the analyses' templates. Each of their macros fills the slot of its name."""

    def __init__(self, formats: Sequence[str] = (), **values: object) -> None:
        # By the stem of their files' names. No name holds users' text.
        self.figures: dict[str, tuple[Drawing, Pictures]] = {}
        self._formats = formats
        self._macros: list[object] = []
        self._jinja = Environment(
            loader=PackageLoader("tomfit.report"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._jinja.filters["keep"] = self._keep
        parts = vars(self._jinja.get_template("parts.html.jinja").module)
        self._jinja.globals.update(
            values,
            slot=self.slot,
            phrases=phrases,
            POPULATION=POPULATION,
            figure=parts["figure"],
            plain_table=parts["plain_table"],
        )

    def add(self, template: str | Path, helpers: Mapping[str, object]) -> None:
        text = template.read_text(encoding="utf-8") if isinstance(template, Path) else template
        self._macros.append(self._jinja.from_string(text, dict(helpers)).module)

    def slot(self, name: str) -> Markup:
        """Return what the templates put in a slot, in the order in which they were added."""
        macros = (getattr(module, name, None) for module in self._macros)
        return Markup("").join(macro() for macro in macros if macro)

    def html(self) -> str:
        return self._jinja.get_template("report.html.jinja").render()

    def _keep(self, drawing: Drawing, name: str) -> dict[str, object]:
        """Draw a figure, and return what the page needs to show it."""
        stem, number = name, 1
        while stem in self.figures:
            stem = f"{name}_{(number := number + 1)}"
        pictures = drawing.pictures(self._formats)
        self.figures[stem] = drawing, pictures
        return {
            "files": [f"figures/{stem}.{kind}" for kind in pictures.files],
            "table": f"figures/{stem}.csv",
            "address": "data:image/svg+xml;base64,"
            + base64.b64encode(pictures.files["svg"]).decode(),
            "width": round(_PIXELS_AN_INCH * pictures.inches_wide),
            "missing": pictures.missing,
        }
