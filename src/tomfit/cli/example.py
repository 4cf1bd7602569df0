"""`tomfit example`."""

import shutil
from argparse import Namespace
from pathlib import Path

from tomfit.cli.terminal import say
from tomfit.errors import TomfitError
from tomfit.workflow.launching import BUNDLED

_EXPORT = Path("simulated_export.csv")


def main(options: Namespace) -> None:
    if _EXPORT.exists():
        raise TomfitError(f"{_EXPORT} exists already.\nUse it, or run this in another folder.")
    shutil.copyfile(BUNDLED / "config" / _EXPORT, _EXPORT)
    say(f"Wrote {_EXPORT}. Its participants are simulated.")
