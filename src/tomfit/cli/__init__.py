"""The command line. Each command imports its machinery only when it runs."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from tomfit.errors import TomfitError


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        import_module(f"{__name__}.{options.command}").main(options)
    except TomfitError as error:
        print(error, file=sys.stderr)
        return 1
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(
            f"{place}{error.strerror}.\nCheck the path, its rights and the disk.", file=sys.stderr
        )
        return 1
    except KeyboardInterrupt:
        print("Stopped. The same command carries on from here.", file=sys.stderr)
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tomfit", description="Which strategy did each player use in a repeated game?"
    )
    parser.add_argument("--version", action="version", version=f"tomfit {version('tomfit')}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    run = commands.add_parser("run", help="go from a table of trials to a report")
    run.add_argument(
        "config", nargs="?", type=Path, metavar="CONFIG", help="default: the simulated example"
    )
    run.add_argument(
        "--out", type=Path, default=Path("results"), metavar="DIR", help="default: results"
    )
    run.add_argument("--cores", type=_count, default=_cores(), metavar="N", help="default: all")
    run.add_argument("--dry-run", action="store_true", help="check, and say what would run")
    run.add_argument("--verbose", action="store_true", help="show Snakemake's own log")
    return parser


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f'"{text}" is not a whole number of at least 1')
    return int(text)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
