"""Simulating Bayesian 2-ToM against tomsup, and the cost of a fit at each level."""

from functools import partial

import tomsup
from measuring import cpu_seconds, mixed_players

import tomfit

ROUNDS = 60
USUAL = {"log_volatility": -2, "log_temperature": -1, "bias": 0}


def with_tomsup(players):
    payoffs = tomsup.PayoffMatrix("penny_competitive")
    for _ in range(players):
        tomsup.compete(tomsup.TOM(level=2), tomsup.RB(), payoffs, ROUNDS, return_val="list")


def with_tomfit(players):
    tomfit.simulate("bayes_tom2", "nash", ROUNDS, players, parameters=USUAL)


def main():
    with_tomsup(1)
    with_tomfit(1)
    theirs = cpu_seconds(partial(with_tomsup, 20), repeats=3)[0] / 20
    print(f"Simulating 2-ToM for {ROUNDS} rounds. tomsup: {theirs * 1e3:.1f} ms a player")
    for players in (1, 100, 1000, 10_000):
        ours = cpu_seconds(partial(with_tomfit, players), repeats=3)[0] / players
        print(f"{players:6} at once: {ours * 1e3:7.3f} ms each, {theirs / ours:5.1f} times as fast")

    trials = mixed_players(200, ROUNDS, seed=0)
    tomfit.fit(trials[:ROUNDS], strategies=["tom2", "bayes_tom0"])
    nine = cpu_seconds(partial(tomfit.fit, trials))[0]
    print(f"Fitting 200 players. The nine strategies: {nine / 200 * 1e3:.1f} ms a player")
    for name in (f"bayes_tom{level}" for level in range(4)):
        cost = cpu_seconds(partial(tomfit.fit, trials, strategies=[name]))[0]
        print(f"{name}: {cost / 200 * 1e3:6.1f} ms a player, {cost / nine:4.1f} times the nine")


if __name__ == "__main__":
    main()
