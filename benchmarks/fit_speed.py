"""CPU time of `tomfit.fit` against a plain compiled loop, on the same simulated players."""

import argparse
import math
from functools import partial

import numba
import numpy as np
from measuring import coin_flippers, cpu_seconds, mixed_players
from scipy.special import logsumexp

import tomfit
from tomfit.strategies.catalogue import PAPERS_NINE

SPEEDS = (np.arange(100) + 0.5) / 100
TEMPERATURES = 2 ** (1 - (np.arange(24) + 0.5) / 4)


@numba.njit
def leaning(belief):
    return 1.0 if belief > 1e-12 else -1.0 if belief < -1e-12 else 0.0


@numba.njit
def plain_loop(own, other, matches):
    """Return orders x speeds x temperatures for matching pennies, with moves as +1 and -1.

    The values are traced once for each speed; each cell and round then costs an exp and a log1p.
    """
    table = np.zeros((5, len(SPEEDS), len(TEMPERATURES)))
    margins = np.empty((5, len(own)))
    for row, speed in enumerate(SPEEDS):
        about_other = about_self = 0.0
        confidence, prediction = np.zeros(5), np.zeros(5)
        for step in range(len(own)):
            prediction[1] = -matches * leaning(about_self)
            prediction[2] = -leaning(about_other)
            prediction[3], prediction[4] = -prediction[1], -prediction[2]
            mixture = about_other
            for order in range(5):
                if order:
                    mixture += confidence[order] * (prediction[order] - mixture)
                    credit = (1 + prediction[order] * other[step]) / 2
                    confidence[order] += speed * (credit - confidence[order])
                margins[order, step] = matches * mixture * own[step]
            about_other += speed * (other[step] - about_other)
            about_self += speed * (own[step] - about_self)
        for order in range(5):
            for column, temperature in enumerate(TEMPERATURES):
                total = 0.0
                for step in range(len(own)):
                    total -= math.log1p(math.exp(-margins[order, step] / temperature))
                table[order, row, column] = total
    return table


def as_leanings(trials, players):
    """Return the plain loop's arguments for each player."""
    own, other = (
        1.0 - 2 * trials[column].to_numpy().reshape(players, -1)
        for column in ("action", "opponent_action")
    )
    return own, other, np.where(trials["role"][:: own.shape[1]] == "matcher", 1.0, -1.0)


def fitting_seconds(trials, repeats=3, **settings):
    tomfit.fit(trials[trials["subject"] < 9], **settings)
    return cpu_seconds(partial(tomfit.fit, trials, **settings), repeats)


def compare(simulated_players, players, rounds):
    trials = simulated_players(players, rounds, seed=1)
    arguments = as_leanings(trials, players)
    plain_loop(*(argument[0] for argument in arguments))
    plain, tables = cpu_seconds(lambda: list(map(plain_loop, *arguments)))

    def show(label, seconds):
        print(f"  {label:42} {seconds:6.2f} s  {plain / seconds:5.1f} times as fast", flush=True)

    show("plain loop, five orders", plain)
    base, evidence = fitting_seconds(trials, tolerance=None)
    expected = logsumexp(tables, axis=(2, 3), b=1 / tables[0][0].size)
    found = evidence["log_evidence"].to_numpy().reshape(-1, 9)[:, 4:]
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-8)
    show("the nine, base grid (agrees to 1e-8)", base)
    show("the nine, refined to 0.05", fitting_seconds(trials)[0])
    three_actions = simulated_players(players, rounds, seed=1, game="rock_paper_scissors")
    seconds, _ = fitting_seconds(three_actions, game="rock_paper_scissors")
    show("the same in rock-paper-scissors", seconds)
    show("bayes_tom2", fitting_seconds(trials, repeats=1, strategies=["bayes_tom2"])[0])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=200)
    options = parser.parse_args()
    for simulated_players in (mixed_players, coin_flippers):
        print(f"{simulated_players.__name__}: {options.players} x {options.rounds} rounds")
        compare(simulated_players, options.players, options.rounds)
    simulating = max(
        cpu_seconds(partial(tomfit.simulate, name, name, options.rounds, options.players), 3)[0]
        for name in PAPERS_NINE
    )
    print(f"Simulating the slowest pair of strategies takes {simulating:.2f} s.")


if __name__ == "__main__":
    main()
