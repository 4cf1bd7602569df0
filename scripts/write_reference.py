"""Write the manual's reference pages from the code.

uv run python scripts/write_reference.py

What stands above the mark in a page is written by hand, and is kept.
"""

from pathlib import Path

from reference_pages import config, functions, strategies

DOCS = Path(__file__).absolute().parents[1] / "docs"
MARK = "<!-- From here on, this page is written by scripts/write_reference.py. -->"
PARTS = {
    "config.md": config.blocks,
    "functions.md": functions.blocks,
    "strategies.md": strategies.blocks,
}


def page_text(name: str) -> str:
    opening = (DOCS / name).read_text(encoding="utf-8").partition(MARK)[0]
    return opening + "\n\n".join([MARK, *PARTS[name]()]) + "\n"


if __name__ == "__main__":
    for name in PARTS:
        (DOCS / name).write_text(page_text(name), encoding="utf-8", newline="\n")
