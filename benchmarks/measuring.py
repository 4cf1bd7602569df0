"""What the benchmarks share."""

import os
import subprocess
import time
from typing import NamedTuple

import pandas as pd

import tomfit
from tomfit.games.catalogue import named_game
from tomfit.strategies.catalogue import PAPERS_NINE

OPPONENTS = ["nash", "tom0", "tom1", "tom2", "other_regarding"]
COLUMNS = ["subject", "round", "role", "action", "opponent_action"]


def cpu_seconds(work, repeats=1):
    """Return the least CPU time of some repeats, and the result."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return min(times), result


class Cost(NamedTuple):
    wall: float
    cpu: float
    # Of the largest single process.
    peak_mib: float


def run_measured(command):
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0, command
    cpu = usage.ru_utime + usage.ru_stime
    return Cost(time.perf_counter() - start, cpu, usage.ru_maxrss / 1024)


def mixed_players(players, rounds, seed, game="matching_pennies"):
    """Simulate all nine strategies, from their priors, in both roles against five opponents."""
    pairings = [(strategy, opponent) for opponent in OPPONENTS for strategy in PAPERS_NINE]
    parts = []
    for index, (strategy, opponent) in enumerate(pairings[:players]):
        count = len(range(index, players, len(pairings)))
        role = named_game(game).roles[index % 2]
        trials = tomfit.simulate(strategy, opponent, rounds, count, seed, game, role=role)
        parts.append(trials.assign(subject=(trials["subject"] - 1) * len(pairings) + index))
    table = pd.concat(parts).sort_values(["subject", "round"], ignore_index=True)
    return table[COLUMNS]


def coin_flippers(players, rounds, seed, game="matching_pennies"):
    """Simulate players who, like their opponents, choose at random."""
    trials = tomfit.simulate("nash", "nash", rounds, players, seed, game)
    return trials.assign(subject=trials["subject"] - 1)[COLUMNS]
