"""The cost of switching against the ordinary fit, and its memory, on simulated players.

    python benchmarks/switching_cost.py [time] [players] [long]

`time` sets `tomfit.switching` against `tomfit.fit`. `players` runs the workflow with and without
switching, on studies of two sizes. `long` runs it on one block of 5,000 rounds.
"""

import json
import sys
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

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


def run(trials, **settings):
    with TemporaryDirectory() as name:
        folder = Path(name)
        trials.to_parquet(folder / "trials.parquet")
        config = {"data": {"path": "trials.parquet"}, "recovery": False, "adequacy": False}
        (folder / "config.yaml").write_text(json.dumps(config | settings))
        line = "run", folder / "config.yaml", "--out", folder / "out", "--cores", "1"
        return run_measured([sys.executable, "-m", "tomfit", *line])


def main(parts):
    warnings.simplefilter("ignore", tomfit.TomfitWarning)
    if "time" in parts:
        for case in CASES:
            against_the_fit(*case)
    if "players" in parts:
        for players in (1000, 8000):
            trials = mixed_players(players, 200, 0)
            plain, both = run(trials), run(trials, switching=True)
            print(
                f"{players:,} players of 200 rounds: switching adds {both.cpu - plain.cpu:.0f} s "
                f"to a run of {plain.cpu:.0f} s. The largest process takes {both.peak_mib:.0f} "
                f"MiB, and {plain.peak_mib:.0f} without it."
            )
    if "long" in parts:
        for challengers in (False, True):
            cost = run(mixed_players(1, 5000, 0), switching={"challengers": challengers})
            print(f"5,000 rounds, challengers {challengers}: {cost.peak_mib:.0f} MiB")


if __name__ == "__main__":
    main(sys.argv[1:] or ["time", "players", "long"])
