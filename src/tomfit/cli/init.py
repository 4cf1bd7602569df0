"""`tomfit init`."""

import sys
from argparse import Namespace
from io import TextIOWrapper
from pathlib import Path

from tomfit.cli.terminal import say
from tomfit.config.drafting import draft_config
from tomfit.errors import TomfitError


def main(options: Namespace) -> None:
    out: Path | None = options.out
    if out and out.exists():
        raise TomfitError(f"{out} exists already.\nChoose another name, or remove it.")
    text, problem = draft_config(options.data, options.sheet, out.parent if out else Path())
    if out:
        out.write_text(text, encoding="utf-8")
        say(f"Wrote {out}. Confirm each GUESS, then run: tomfit check {out}")
    else:
        # Redirected to a file, it is a config, whatever the terminal's encoding.
        if isinstance(sys.stdout, TextIOWrapper) and not sys.stdout.isatty():
            sys.stdout.reconfigure(encoding="utf-8")
        print(text, end="")
    if problem:
        say(f"The draft needs your attention:\n{problem}", sys.stderr)
