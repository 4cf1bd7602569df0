"""What the benchmarks share."""

import time

import pandas as pd

import tomfit
from tomfit.strategies.catalogue import PAPERS_NINE

OPPONENTS = ["nash", "tom0", "tom1", "tom2", "other_regarding"]


def cpu_seconds(work, repeats=1):
    """Return the least CPU time of some repeats, and the result."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return min(times), result


def mixed_players(players, rounds, seed):
    """Simulate all nine strategies, from their priors, in both roles against five opponents."""
    pairings = [(strategy, opponent) for opponent in OPPONENTS for strategy in PAPERS_NINE]
    parts = []
    for index, (strategy, opponent) in enumerate(pairings[:players]):
        count = len(range(index, players, len(pairings)))
        role = ["matcher", "mismatcher"][index % 2]
        trials = tomfit.simulate(strategy, opponent, rounds, count, seed, role=role)
        parts.append(trials.assign(subject=(trials["subject"] - 1) * len(pairings) + index))
    table = pd.concat(parts).sort_values(["subject", "round"], ignore_index=True)
    return table[["subject", "round", "role", "action", "opponent_action"]]
