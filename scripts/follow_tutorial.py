"""Follow the tutorials in an empty folder, and fail where a page shows other output than the real.

With --figures, also copy the figures that the pages show into docs.

Commands stand after `$` in `console` blocks, above their output, in which a line `...` stands for
any lines. A `text` block shows what the `python` block before it printed. A comment such as
`<!-- write study.yaml -->` says that the next block is written to, appended to or shown by a file.
"""

import html
import io
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import chdir, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

DOCS = Path(__file__).parents[1] / "docs"
PAGES = [DOCS / "tutorial.md", DOCS / "tutorial-notebook.md"]
_STEP = re.compile(
    r"(?:<!-- (?P<verb>write|append|show) (?P<file>\S+) -->\n)?"
    r"(?:```(?P<language>\w+)\n(?P<block>.*?)```|(?P<quote>(?:^>[^\n]*\n)+))"
    r"|!\[[^\]]*\]\((?P<figure>[^)]+)\)",
    re.DOTALL | re.MULTILINE,
)
_NUMBER = re.compile(r"(?<![\w.])\d+(?:\.\d+)?")
# Another processor may round otherwise, which sends a sampler along another path.
_LAST_DIGIT_TOLERANCE = 2


def check_shown(shown: str, real: str) -> None:
    """Fail unless the real text has the shown parts in order, whatever the spaces between words."""
    rest = " ".join(real.split())
    for part in re.split(r"^\.\.\.$", shown, flags=re.MULTILINE):
        part = " ".join(part.split())
        pattern = f"({_NUMBER.pattern})".join(map(re.escape, _NUMBER.split(part)))
        for found in re.finditer(pattern, rest):
            if all(map(_is_close, _NUMBER.findall(part), found.groups())):
                rest = rest[found.end() :]
                break
        else:
            raise AssertionError(f"The page shows:\n{part}\n\nThe real text is:\n{real}")


def _is_close(shown: str, real: str) -> bool:
    last_digit = 10 ** -len(shown.partition(".")[2])
    return round(abs(float(shown) - float(real)) / last_digit) <= _LAST_DIGIT_TOLERANCE


def _run_commands(block: str) -> None:
    for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, _, shown = step.partition("\n")
        printed = subprocess.check_output(
            [sys.executable, "-m", *shlex.split(command)],
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            env=os.environ | {"PYTHONUTF8": "1"},
        )
        check_shown(shown, printed)


def _use_file(verb: str, path: Path, text: str) -> None:
    if verb != "show":
        with path.open("a" if verb == "append" else "w", encoding="utf-8") as file:
            file.write(text)
        return
    real = path.read_text(encoding="utf-8")
    if path.suffix == ".html":
        real = html.unescape(re.sub(r"<[^>]*>", "", real))
    check_shown(text, real)


def follow(page: Path, copies_figures: bool = False) -> None:
    """Take the page's steps in the current folder."""
    names: dict[str, object] = {}
    printed = io.StringIO()
    for step in _STEP.finditer(page.read_text(encoding="utf-8")):
        if step["verb"]:
            text = step["block"] or re.sub(r"^> ?", "", step["quote"], flags=re.MULTILINE)
            _use_file(step["verb"], Path(step["file"]), text)
        elif step["language"] == "console":
            _run_commands(step["block"])
        elif step["language"] == "python":
            with redirect_stdout(printed := io.StringIO()):
                exec(step["block"], names)
        elif step["language"] == "text":
            check_shown(step["block"], printed.getvalue())
        elif step["figure"]:
            name = Path(step["figure"]).name
            (drawn,) = [*Path().glob(name), *Path().glob(f"results/figures/{name}")]
            if copies_figures:
                (DOCS / step["figure"]).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(drawn, DOCS / step["figure"])


if __name__ == "__main__":
    with TemporaryDirectory() as folder, chdir(folder):
        for page in PAGES:
            follow(page, copies_figures="--figures" in sys.argv)
