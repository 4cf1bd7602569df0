"""Write equations as MathML, which browsers draw with no script and no network."""

import re

from docutils import nodes
from latex2mathml.converter import convert
from sphinx.application import Sphinx
from sphinx.util.logging import getLogger
from sphinx.writers.html5 import HTML5Translator


def mathml(node: nodes.Element, display: str) -> str:
    markup = convert(node.astext(), display=display)
    # The converter passes on what it does not know as text.
    if "\\" in markup:
        getLogger(__name__).warning(f"Unknown LaTeX in: {node.astext()}", location=node)
    return re.sub(r"<(m[io])>(?=&#x0203[23];)", r'<\1 class="prime">', markup)


def write_inline(translator: HTML5Translator, node: nodes.math) -> None:
    translator.body.append(mathml(node, "inline"))
    raise nodes.SkipNode


def write_block(translator: HTML5Translator, node: nodes.math_block) -> None:
    translator.body.append(f'<div class="equation">{mathml(node, "block")}</div>')
    raise nodes.SkipNode


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("mathml", (write_inline, None), (write_block, None))
