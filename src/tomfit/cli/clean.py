"""`tomfit clean`."""

from argparse import Namespace

from tomfit.cli.terminal import say
from tomfit.workflow.folder.cleaning import clean


def main(options: Namespace) -> None:
    files, size = clean(options.out)
    say(f"Removed {files:,} unused files, {size / 1e6:,.1f} MB." if files else "Nothing is unused.")
