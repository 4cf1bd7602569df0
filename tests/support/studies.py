"""Write small studies to disk, and run the real command on them."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO

import pandas as pd
from making import ROOT

from tomfit.cli import main
from tomfit.config.file import load_config
from tomfit.workflow.preparing import prepare

CLEAN = (
    "subject,round,role,action,opponent_action\n"
    "a,1,matcher,0,1\na,2,matcher,1,1\na,3,matcher,,0\nb,1,mismatcher,1,0\nb,2,mismatcher,0,0\n"
)
# Its subject, round, role, action and the opponent's, as indices; -1 is missed.
UNDERSTOOD = [
    ["a", 1, 0, 0, 1],
    ["a", 2, 0, 1, 1],
    ["a", 3, 0, -1, 0],
    ["b", 1, 1, 1, 0],
    ["b", 2, 1, 0, 0],
]


def write_study(folder, trials=CLEAN, data=None, **settings):
    """Write trials.csv and config.yaml, and return the config's path.

    The check of adequacy doubles the time of a small run, so a test has to ask for it.
    """
    folder.mkdir(parents=True, exist_ok=True)
    text = trials.to_csv(index=False) if isinstance(trials, pd.DataFrame) else trials
    (folder / "trials.csv").write_bytes(text.encode() if isinstance(text, str) else text)
    config = {"data": {"path": "trials.csv"} | (data or {})} | settings
    config.setdefault("adequacy", False)
    (folder / "config.yaml").write_text(json.dumps(config, indent=1))
    return folder / "config.yaml"


def run_of(config, **options):
    return prepare(config, load_config(config), **options)


def command(*arguments, module="tomfit", succeeds=True, **options):
    line = [sys.executable, "-m", module, *map(str, arguments)]
    done = subprocess.run(line, capture_output=True, text=True, timeout=900, **options)
    assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
    assert "Traceback" not in done.stdout + done.stderr
    return done


def in_process(*arguments, succeeds=True):
    """Return what a command prints. Its jobs are real, but it need not start a Python itself."""
    with redirect_stdout(printed := StringIO()), redirect_stderr(printed):
        status = main(list(map(str, arguments)))
    assert (status == 0) == succeeds, printed.getvalue()
    return printed.getvalue()


def stored_fits(out):
    """Return when each fit in the store was written."""
    paths = out.glob("work/store/*/[!.]*.parquet")
    return {path: path.stat().st_mtime_ns for path in paths if path.stem != "trials"}


def tables_in(out):
    return {path.stem: pd.read_parquet(path) for path in sorted(out.glob("*.parquet"))}


def assert_same_tables(first, second, only_first=False):
    one, other = tables_in(first), tables_in(second)
    assert one
    assert only_first or list(one) == list(other)
    for name in one:
        pd.testing.assert_frame_equal(one[name], other[name], check_exact=True, obj=name)


def snakemake(*arguments, config=None, out, settings=(), cwd=ROOT, **options):
    """Run plain Snakemake in a checkout, and return all that it prints."""
    given = ["--configfile", config] if config else []
    line = *arguments, *given, "--config", f"out={out}", *settings
    done = command(*line, module="snakemake", cwd=cwd, **options)
    return done.stdout + done.stderr


def copy_of_checkout(folder):
    """Copy what a run needs, to be edited. Return the package, and the environment that uses it."""
    package = shutil.copytree(ROOT / "src" / "tomfit", folder / "src" / "tomfit")
    for name in ("workflow", "profiles"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "Snakefile", folder)
    return package, os.environ | {"PYTHONPATH": str(package.parent)}
