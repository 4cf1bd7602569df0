"""A small study from the command line, against a Python that only imports the libraries.

Each figure is the CPU time of a command and of all the processes that it starts.
"""

import argparse
import json
import os
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from measuring import mixed_players, run_measured

SUBJECTS, ROUNDS = 12, 40
IMPORTS = [sys.executable, "-c", "import pandas, numba, scipy.special, matplotlib.pyplot"]


def write_study(folder, with_checks):
    mixed_players(SUBJECTS, ROUNDS, seed=1).to_csv(folder / "trials.csv", index=False)
    settings = {"game": "matching_pennies", "data": {"path": "trials.csv"}}
    if not with_checks:
        settings |= {"recovery": False, "adequacy": False}
    config = folder / "config.yaml"
    config.write_text(json.dumps(settings))
    return config


def run(config, out):
    return run_measured([sys.executable, "-m", "tomfit", "run", config, "--out", out]).cpu


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--with-checks", action="store_true", help="with recovery and adequacy")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        config = write_study(folder, options.with_checks)
        os.environ["NUMBA_CACHE_DIR"] = str(folder / "cache")
        run_measured(IMPORTS)  # Fills the system's and Matplotlib's caches.
        first = run(config, folder / "first")
        imports, whole, again = [], [], []
        for repeat in range(options.repeats):
            out = folder / str(repeat)
            imports.append(run_measured(IMPORTS).cpu)
            whole.append(run(config, out))
            again.append(run(config, out))
    for name, seconds in [
        ("the imports", median(imports)),
        ("a whole run (target: at most 6)", median(whole)),
        ("the same command again (target: at most 2)", median(again)),
        ("the first run, which compiles", first),
    ]:
        print(f"{name:45}{seconds:6.2f} s{seconds / median(imports):6.1f} times the imports")


if __name__ == "__main__":
    main()
