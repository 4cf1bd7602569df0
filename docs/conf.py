"""The manual as a site, which needs no network to build or to read.

uv run sphinx-build --fail-on-warning --fresh-env docs build/site
"""

import sys
from importlib import metadata
from pathlib import Path

sys.path.append(str(Path(__file__).parent / "_sphinx"))

project = "tomfit"
release = metadata.version("tomfit")
extensions = ["myst_parser", "equations", "flowcharts", "navigation"]

myst_enable_extensions = ["dollarmath"]
# Headings get the anchors that a code host gives them, so a link works in both.
myst_heading_anchors = 6
# The glossary has small headings straight under its title.
suppress_warnings = ["myst.header"]
# They would turn the dashes of a flag into one.
smartquotes = False
highlight_language = "none"

html_theme = "furo"
html_title = f"tomfit {release}"
html_math_renderer = "mathml"
html_static_path = ["_sphinx/site.css"]
html_css_files = ["site.css"]
html_copy_source = False
html_show_copyright = False
html_use_index = False
# The excerpts are fetched from the pages, which a browser refuses for files on disk.
html_show_search_summary = False
