"""Make the site's navigation from the front page, which thus stays plain Markdown.

Each section of index.md becomes one of the navigation, with the pages that start its tables' rows.
Sphinx warns of any page that this leaves out.
"""

import re

from sphinx.application import Sphinx


def add_navigation(app: Sphinx, name: str, source: list[str]) -> None:
    if name != "index":
        return
    for section in re.split(r"^## ", source[0], flags=re.MULTILINE)[1:]:
        caption = section.partition("\n")[0]
        pages = re.findall(r"^\| \[([^]]+)\]\(([^)#]+)\.md\)", section, flags=re.MULTILINE)
        if pages:
            entries = "".join(f"{title} <{page}>\n" for title, page in pages)
            source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{entries}```\n"


def setup(app: Sphinx) -> None:
    app.connect("source-read", add_navigation)
