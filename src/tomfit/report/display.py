"""How results look in a notebook."""

from html import escape
from typing import Any

import pandas as pd

_MOST_ROWS = 30


def html_of(*parts: str | pd.DataFrame) -> str:
    """Join sentences and tables as HTML. A long table shows only its ends."""
    pieces = [
        f"<p>{escape(part)}</p>" if isinstance(part, str) else part.to_html(**_format(part))
        for part in parts
    ]
    # Jupyter would otherwise take what lies between two dollar signs for an equation.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(pieces)}</div>'


def text_of(*parts: str | pd.DataFrame) -> str:
    """Join the same as plain text."""
    return "\n".join(
        part if isinstance(part, str) else part.to_string(**_format(part)) for part in parts
    )


def _format(table: pd.DataFrame) -> dict[str, Any]:
    has_labels = not isinstance(table.index, pd.RangeIndex)
    return {"max_rows": _MOST_ROWS, "index": has_labels, "float_format": "{:.3f}".format}
