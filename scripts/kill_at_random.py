"""Kill runs at random moments, and check that the same command then ends in a fresh run's tables.

uv run python scripts/kill_at_random.py [CONFIG] [--kills 20] [--in-a-row 1] [--seed 0]
"""

import argparse
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

TRIALS = Path(__file__).absolute().parents[1] / "config" / "simulated_trials.csv"
SMALL_STUDY = f"""
data: {{path: "{TRIALS}"}}
strategies: [nash, other_regarding, tom1]
recovery: {{players: 400, studies: 2}}
"""
WAYS = {
    "kill -9 of tomfit alone": lambda run: os.kill(run.pid, signal.SIGKILL),
    "kill -9 of all its processes": lambda run: os.killpg(run.pid, signal.SIGKILL),
    "Ctrl-C": lambda run: os.killpg(run.pid, signal.SIGINT),
}


def start(config: Path, out: Path) -> subprocess.Popen[bytes]:
    line = [sys.executable, "-m", "tomfit", "run", config, "--out", out, "--cores", "2"]
    return subprocess.Popen(
        line, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, process_group=0
    )


def finish(config: Path, out: Path) -> dict[str, pd.DataFrame]:
    with start(config, out) as run:
        complaints = run.communicate()[1].decode()
    if run.returncode:
        sys.exit(complaints)
    return {path.name: pd.read_parquet(path) for path in out.glob("*.parquet")}


def kill_after(seconds: float, way: str, config: Path, out: Path) -> bool:
    """Return whether the run was still there to be killed."""
    with start(config, out) as run:
        try:
            complaints = run.communicate(timeout=seconds)[1].decode()
        except subprocess.TimeoutExpired:
            WAYS[way](run)
            run.communicate()
            return True
    if run.returncode:
        sys.exit(complaints)
    return False


def main(options: argparse.Namespace, scratch: Path) -> None:
    config, draws = options.config or scratch / "study.yaml", random.Random(options.seed)
    (scratch / "study.yaml").write_text(SMALL_STUDY)
    began = time.monotonic()
    expected = finish(config, scratch / "fresh")
    duration, kills, folders = time.monotonic() - began, 0, 0
    while kills < options.kills:
        out, folders = scratch / str(folders), folders + 1
        # A run that carries on is shorter than a fresh one.
        longest = duration
        for _ in range(min(options.in_a_row, options.kills - kills)):
            seconds, way = draws.uniform(0, longest), draws.choice(list(WAYS))
            if not kill_after(seconds, way, config, out):
                break
            kills, longest = kills + 1, max(longest - seconds / 2, duration / 3)
            print(f"{kills}: {way} after {seconds:.1f} s of {duration:.0f}", flush=True)
        tables = finish(config, out)
        if tables.keys() != expected.keys() or not all(
            table.equals(expected[name]) for name, table in tables.items()
        ):
            sys.exit("The tables differ from the fresh run's.")
    print(
        f"After {kills} kills, all {folders} folders hold the fresh run's {len(expected)} tables."
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", nargs="?", type=Path, help="default: a small study")
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--in-a-row", type=int, default=1, help="kills before a run may finish")
    parser.add_argument("--seed", type=int, default=0)
    with TemporaryDirectory() as folder:
        main(parser.parse_args(), Path(folder))
