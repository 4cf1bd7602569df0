"""The refined evidence against brute force on a far finer grid, for simulated players."""

import argparse

import numpy as np
from measuring import mixed_players
from scipy.special import logsumexp

import tomfit
from tomfit.games.catalogue import named_game
from tomfit.play.replay import log_likelihoods
from tomfit.strategies.tom import theory_of_mind
from tomfit.study.matrix_game import MatrixGame

# Even steps of 1/25,600 would miss the spike at a speed of 0, so they shrink towards it.
BORDERS = np.concatenate([[0], np.geomspace(1e-9, 0.005, 1000)[:-1], np.linspace(0.005, 1, 25_473)])
# Sixteen Gauss-Legendre points in each of the six octaves.
NODES, WEIGHTS = np.polynomial.legendre.leggauss(16)
TEMPERATURES = (2 ** (np.arange(-5, 1)[:, None] + (NODES + 1) / 2)).ravel()


def brute_force(histories, order):
    """Return units x (log-evidence, maximum log-likelihood)."""
    speeds = {"learning_speed": (BORDERS[1:] + BORDERS[:-1]) / 2}
    log_weights = np.log(np.outer(np.diff(BORDERS), np.tile(WEIGHTS, 6) / 12))
    results = []
    for unit in range(len(histories)):
        units = np.full(len(log_weights), unit)
        table = log_likelihoods(
            histories, theory_of_mind(order), units, speeds, {"temperature": TEMPERATURES}
        )
        terms = table + log_weights
        results.append((logsumexp(terms[terms > terms.max() - 30]), table.max()))
    return np.array(results)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=200)
    parser.add_argument("--rounds", type=int, nargs="+", default=[60, 200, 600])
    parser.add_argument("--game", default="matching_pennies")
    options = parser.parse_args()
    game = MatrixGame(named_game(options.game))
    orders = [f"tom{order}" for order in range(5)]
    print("Absolute errors in nats, over the five ToM orders; the other four strategies are exact.")
    print("rounds  within 0.05  within estimate  median  worst  worst on base grid  max. lik. 99%")
    for rounds in options.rounds:
        trials = mixed_players(options.players, rounds, seed=rounds, game=options.game)
        checked = game.take_trials(trials).frame
        histories = game.units(checked).histories
        fine = np.stack([brute_force(histories, order) for order in range(5)], axis=1)
        evidence, highest = fine.reshape(-1, 2).T
        refined = tomfit.fit(trials, options.game, orders)
        base = tomfit.fit(trials, options.game, orders, tolerance=None)
        error = (refined["log_evidence"] - evidence).abs()
        print(
            f"{rounds:6}  {(error <= 0.05).mean():11.1%}"
            f"  {(error <= refined['error']).mean():15.1%}"
            f"  {error.median():6.3f}  {error.max():5.3f}"
            f"  {(base['log_evidence'] - evidence).abs().max():18.1f}"
            f"  {(highest - refined['max_log_likelihood']).quantile(0.99):13.2f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
