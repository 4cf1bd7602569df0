"""How often switching is found in simulated players, and how well its probabilities are calibrated.

    python benchmarks/switching_rates.py [--rounds 200 60] [--cells 500 2400] [--challengers]

Players draw their parameters from the priors, and face a coin. A switcher changes halfway, between
every ordered pair of the strategies equally often. The first grid is the default, and 2,400
cells are the ordinary fit's whole base grid.
"""

import argparse
import warnings
from itertools import permutations

import numpy as np
import pandas as pd
from measuring import COLUMNS

import tomfit
from tomfit.strategies.catalogue import CHALLENGERS, PAPERS_NINE

KINDS = {
    "steady": lambda names: [(name,) for name in names],
    "new strategy halfway": lambda names: [*permutations(names, 2)],
    "new parameters halfway": lambda names: [(name, name) for name in names if name != "nash"],
}


def simulated(courses, players, rounds, game, seed):
    parts, each = [], players // len(courses)
    for index, stages in enumerate(courses):
        if len(stages) == 1:
            trials = tomfit.simulate(*stages, "nash", rounds, each, seed, game)
            trials["strategy"] = stages[0]
        else:
            halfway = rounds // 2 + 1
            trials = tomfit.simulate(stages, "nash", rounds, each, seed, game, switch_at=halfway)
        parts.append(trials.assign(subject=trials["subject"] + index * each))
    return pd.concat(parts, ignore_index=True)[[*COLUMNS, "strategy"]]


def judged(trials, rounds, game, names, cells):
    found = tomfit.switching(trials, game, names, cells=cells)
    players, verdicts = found.players, found.players["verdict"]
    probability = found.rounds["probability"].to_numpy().reshape(-1, len(names))
    is_right = np.array(names)[probability.argmax(axis=1)] == trials["strategy"].to_numpy()
    gaps = (probability.max(axis=1) - is_right).reshape(-1, rounds).mean(axis=1)
    row = {
        "BF > 3": (players["log_bayes_factor"] > np.log(3)).mean(),
        **{word: (verdicts == f"changes_{word}").mean() for word in ("strategy", "parameters")},
        "right": is_right.mean(),
        "stated": probability.max(axis=1).mean(),
        "SE of gap": gaps.std() / np.sqrt(len(gaps)),
        "within 10 rounds": (
            (players["change_round"].dropna() - rounds // 2 - 1).abs() <= 10
        ).mean(),
    }
    return row, players["log_bayes_factor"].to_numpy(), probability


def ordinary(trials, rounds, game, names):
    evidence = tomfit.fit(trials, game, names)["log_evidence"].to_numpy().reshape(-1, len(names))
    best = np.array(names)[evidence.argmax(axis=1)]
    is_right = trials["strategy"].to_numpy().reshape(-1, rounds) == best[:, None]
    return {"fit: right": is_right.mean(), "fit: never used": (~is_right.any(axis=1)).mean()}


def main():
    warnings.simplefilter("ignore", tomfit.TomfitWarning)
    parser = argparse.ArgumentParser()
    parser.add_argument("--players", type=int, default=1440)
    parser.add_argument("--rounds", type=int, nargs="+", default=[200, 60])
    parser.add_argument("--cells", type=int, nargs="+", default=[500, 2400])
    parser.add_argument("--kinds", nargs="+", default=[*KINDS])
    parser.add_argument("--game", default="matching_pennies")
    parser.add_argument("--challengers", action="store_true")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    names, rows = PAPERS_NINE + (CHALLENGERS if options.challengers else ()), []
    for rounds in options.rounds:
        for kind in options.kinds:
            trials = simulated(
                KINDS[kind](names), options.players, rounds, options.game, options.seed
            )
            first = None
            for cells in options.cells:
                row, factors, probability = judged(trials, rounds, options.game, names, cells)
                if first is None:
                    first = factors > np.log(3), probability
                    row |= ordinary(trials, rounds, options.game, names)
                else:
                    row["other call"] = ((factors > np.log(3)) != first[0]).mean()
                    row["probability moved"] = np.abs(probability - first[1]).sum(axis=1).mean() / 2
                rows.append({"rounds": rounds, "players": kind, "cells": cells, **row})
    table = pd.DataFrame(rows).set_index(["rounds", "players", "cells"])
    print("In percent:", (100 * table).round(1).to_string(na_rep=""), sep="\n")


if __name__ == "__main__":
    main()
