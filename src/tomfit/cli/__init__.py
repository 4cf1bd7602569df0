"""The command line. Each command imports its machinery only when it runs."""

import argparse
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from fractions import Fraction
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from tomfit.cli.encodings import escape_what_cannot_be_shown, restart_if_paths_are_ascii
from tomfit.errors import TomfitError
from tomfit.workflow.failures import explain_encoding_error, explain_os_error
from tomfit.workflow.garbage import lasting_objects


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:
        restart_if_paths_are_ascii()
    escape_what_cannot_be_shown()
    options = _parser().parse_args(arguments)
    try:
        # Given arguments, this is part of another program, whose garbage must still be collected.
        with lasting_objects() if arguments is None else nullcontext():
            command = import_module(f"{__name__}.{options.command}")
        command.main(options)
    except TomfitError as error:
        print(error, file=sys.stderr)
        return 1
    except OSError as error:
        print(explain_os_error(error), file=sys.stderr)
        return 1
    except UnicodeEncodeError as error:
        print(explain_encoding_error(error), file=sys.stderr)
        return 1
    except KeyboardInterrupt as interrupt:
        # A user's strategy that was running has noted where it was.
        notes = getattr(interrupt, "__notes__", ["Stopped. The same command carries on from here."])
        print("\n".join(reversed(notes)), file=sys.stderr)
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tomfit", description="Which strategy did each player use in a repeated game?"
    )
    parser.add_argument("--version", action="version", version=f"tomfit {version('tomfit')}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    commands.add_parser("example", help="copy the tutorial's simulated export into this folder")

    init = commands.add_parser("init", help="draft a config from a table of trials")
    init.add_argument("data", nargs="+", metavar="DATA", help="files, a pattern or a folder")
    init.add_argument("--out", type=Path, metavar="CONFIG", help="default: print it")
    init.add_argument("--sheet", help="the worksheet or archived file to read")

    check = commands.add_parser("check", help="read a config's trials, and say what was read")
    check.add_argument("config", type=Path, metavar="CONFIG")

    run = commands.add_parser("run", help="go from a table of trials to a report")
    _add_workflow_options(run, out="results")
    plan = commands.add_parser("plan", help="find how many rounds and subjects a study needs")
    _add_workflow_options(plan, out="planned")
    clean = commands.add_parser("clean", help="remove stored work that nothing uses any more")
    clean.add_argument(
        "--out", type=Path, default="results", metavar="DIR", help="default: results"
    )

    bms = commands.add_parser("bms", help="compare models across subjects, from any tool's scores")
    bms.add_argument("table", type=Path, metavar="TABLE", help="CSV, xlsx, Parquet or .mat")
    bms.add_argument(
        "--kind",
        help="log_evidence (default), max_log_likelihood, negative_log_likelihood, aic, bic, "
        "or VBA's vba_aic and vba_bic, for which higher is better",
    )
    bms.add_argument(
        "--prior", type=_prior, default=1.0, help="each model's count (1), 1/K or learned"
    )
    bms.add_argument("--method", choices=["exact", "variational"], default="exact")
    bms.add_argument(
        "--family", action="append", default=[], metavar="NAME=MODEL,MODEL", help="one for each"
    )
    bms.add_argument("--models-in", choices=["rows", "columns"], help="default: the labels decide")
    bms.add_argument("--sheet", help="the worksheet, archived file or MATLAB variable to read")
    bms.add_argument("--seed", type=int, default=0)
    bms.add_argument("--json", action="store_true", help="print everything, as JSON")
    return parser


def _add_workflow_options(command: argparse.ArgumentParser, out: str) -> None:
    add = command.add_argument
    add("config", nargs="?", type=Path, metavar="CONFIG", help="default: a simulated example")
    add("--out", type=Path, default=Path(out), metavar="DIR", help=f"default: {out}")
    add(
        "--cores",
        type=_count,
        metavar="N",
        help="of this machine; default: all, or 2 with --profile",
    )
    add("--profile", help="submit jobs to Slurm: slurm, or a Snakemake profile of your own")
    add(
        "--dry-run", action="store_true", help="check, and say what would run, why and at what cost"
    )
    add("--verbose", action="store_true", help="show Snakemake's own log")


def _prior(text: str) -> float | str:
    if text.upper() == "1/K":
        return "1/K"
    if text.lower() == "learned":
        return "learned"
    try:
        return float(Fraction(text))
    except (ValueError, ArithmeticError):
        raise argparse.ArgumentTypeError(f'"{text}" is not a number, 1/K or learned') from None


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f'"{text}" is not a whole number of at least 1')
    return int(text)
