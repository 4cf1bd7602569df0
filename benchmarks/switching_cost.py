"""The cost of switching against the ordinary fit, and its memory, on simulated players.

    python benchmarks/switching_cost.py [time] [players] [long]

`time` sets `tomfit.switching` against `tomfit.fit`. `players` adds switching to a finished run of
the workflow, for studies of two sizes. `long` does so for one block of 5,000 rounds.
"""

import json
import re
import sys
import warnings
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from measuring import cpu_seconds, mixed_players, run_measured

import tomfit
from tomfit.strategies.catalogue import CHALLENGERS, PAPERS_NINE

PENNIES, RPS = "matching_pennies", "rock_paper_scissors"
# What is compared, the game, the rounds and the players.
CASES = [
    ("the nine", PAPERS_NINE, PENNIES, 200, 450),
    ("the nine", PAPERS_NINE, PENNIES, 60, 900),
    ("the nine", PAPERS_NINE, PENNIES, 5000, 18),
    ("the nine", PAPERS_NINE, RPS, 200, 450),
    ("the nine and the challengers", PAPERS_NINE + CHALLENGERS, PENNIES, 200, 180),
    ("tom0 to tom2", PAPERS_NINE[4:7], PENNIES, 200, 450),
    ("bayes_tom0 to bayes_tom2", [f"bayes_tom{order}" for order in range(3)], PENNIES, 200, 90),
    ("the challengers", CHALLENGERS, PENNIES, 200, 180),
    ("rule", ["rule"], PENNIES, 200, 450),
    ("ewa", ["ewa"], PENNIES, 200, 45),
    ("the four with closed forms", PAPERS_NINE[:4], PENNIES, 200, 450),
]


def against_the_fit(words, strategies, game, rounds, players):
    trials = mixed_players(players, rounds, 0, game)
    (
        tomfit.switching(trials[:rounds], game, strategies),
        tomfit.fit(trials[:rounds], game, strategies),
    )
    fit, _ = cpu_seconds(lambda: tomfit.fit(trials, game, strategies), repeats=2)
    switching, _ = cpu_seconds(lambda: tomfit.switching(trials, game, strategies), repeats=2)
    each = 1000 * switching / players
    print(f"{words}, {game}, {rounds} rounds: {switching / fit:.1f} x, {each:.1f} ms a player")


def run(folder, **settings):
    """Return the run's CPU time, and the most memory that each rule's process held, in MiB."""
    config = {"data": {"path": "trials.parquet"}, "recovery": False, "adequacy": False}
    (folder / "config.yaml").write_text(json.dumps(config | settings))
    line = "run", folder / "config.yaml", "--out", folder / "out", "--cores", "1"
    peaks = Counter()
    with ThreadPoolExecutor() as pool:
        running = pool.submit(run_measured, [sys.executable, "-m", "tomfit", *line])
        while not wait([running], timeout=0.02).done:
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.Error, OSError):
                    # A job prints to its rule's log.
                    output = Path(f"/proc/{process.pid}/fd/1").readlink()
                    if log := re.search(r"work/logs/(\w+)", str(output)):
                        peaks[log[1]] = max(peaks[log[1]], process.memory_info().rss // 2**20)
    return running.result().cpu, dict(peaks)


def in_the_workflow(players, rounds, switching):
    with TemporaryDirectory() as name:
        mixed_players(players, rounds, 0).to_parquet(Path(name, "trials.parquet"))
        plain, _ = run(Path(name))
        added, peaks = run(Path(name), switching=switching)
    print(
        f"{players:,} players of {rounds:,} rounds, switching: {switching}. A run takes "
        f"{plain:.0f} s without it, and a second one to add it {added:.0f} s. MiB: {peaks}"
    )


def main(parts):
    warnings.simplefilter("ignore", tomfit.TomfitWarning)
    if "time" in parts:
        for case in CASES:
            against_the_fit(*case)
    if "players" in parts:
        for players in (2000, 16_000):
            in_the_workflow(players, 200, True)
    if "long" in parts:
        for switching in (True, {"challengers": True}):
            in_the_workflow(1, 5000, switching)


if __name__ == "__main__":
    main(sys.argv[1:] or ["time", "players", "long"])
