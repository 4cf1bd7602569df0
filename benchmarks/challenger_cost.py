"""What the challengers cost against the nine: CPU time in pennies, and memory with 200 actions."""

import argparse
import sys
import tracemalloc

from measuring import cpu_seconds, mixed_players, run_measured

import tomfit
from tomfit.strategies.catalogue import CHALLENGERS, PAPERS_NINE

SETS = {"nine": PAPERS_NINE, "challengers": CHALLENGERS}


def compare_times(title, trials, game="matching_pennies"):
    def seconds(strategies):
        tomfit.fit(trials[trials["subject"] < 3], game, strategies)  # Loads the kernels.
        return cpu_seconds(lambda: tomfit.fit(trials, game, strategies), repeats=3)[0]

    nine = seconds(PAPERS_NINE)
    ratios = {name: seconds([name]) / nine for name in CHALLENGERS}
    each = ", ".join(f"{name} {ratio:.2f}" for name, ratio in ratios.items())
    together = seconds(CHALLENGERS) / nine
    print(f"{title}: the nine take {nine:.2f} s, and the challengers {together:.1f} times that")
    print(f"  {each}", flush=True)


def fit_many_actions(name):
    strategies = SETS[name]
    trials = tomfit.simulate("nash", "nash", 200, 12, game="mod_200")
    tomfit.fit(trials[:3], "mod_200", strategies)
    tracemalloc.start()
    tomfit.fit(trials, "mod_200", strategies)
    peak = tracemalloc.get_traced_memory()[1] / 2**20
    print(f"mod_200, {name}: arrays of {peak:.0f} MiB at most", file=sys.stderr)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=360)
    parser.add_argument("--memory-of", choices=SETS, help="one process of the memory's comparison")
    options = parser.parse_args()
    if options.memory_of:
        fit_many_actions(options.memory_of)
        return
    # First, since a process starts with the peak of its parent.
    for name in SETS:
        cost = run_measured([sys.executable, __file__, "--memory-of", name])
        print(f"mod_200, {name}: peak {cost.peak_mib:.0f} MiB, {cost.cpu:.0f} s", flush=True)
    compare_times("mixed players", mixed_players(options.players, 200, seed=1))
    compare_times("coin flippers", tomfit.simulate("nash", "nash", 200, options.players))


if __name__ == "__main__":
    main()
