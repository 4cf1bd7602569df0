"""Speed and accuracy of the fit of users' strategies of six parameters, and of `ewa`.

A third of the players are simulated from the strategy itself, a third from the nine, and a third
flip coins. Each is also integrated by a long run of another method, which takes most of the time.
"""

import argparse
import importlib
from functools import partial

import numpy as np
import pandas as pd
from fit_speed import plain_loop
from long_run import long_run
from measuring import cpu_seconds, mixed_players

import tomfit
from tomfit.games.catalogue import named_game
from tomfit.study.arguments import checked_models
from tomfit.study.models import Models

SMOOTH = ["hybrid", "lapsing", "weighing"]
HARD = ["two_speeds", "stepped"]
GAME = named_game("matching_pennies")


def players_of(entry, count, rounds, seed):
    third = count // 3
    nine = mixed_players(count - 2 * third, rounds, seed)
    parts = [
        nine,
        tomfit.simulate(entry, "tom1", rounds, third, seed),
        tomfit.simulate("nash", "tom1", rounds, third, seed + 1),
    ]
    return pd.concat(parts)[nine.columns].assign(subject=np.arange(count).repeat(rounds))


def plain_seconds(trials):
    players = [
        (1.0 - 2 * hers["action"].to_numpy(), 1.0 - 2 * hers["opponent_action"].to_numpy(), 1.0)
        for _, hers in trials.groupby("subject")
    ]
    plain_loop(*players[0])
    return cpu_seconds(lambda: [plain_loop(*player) for player in players])[0]


def references_of(module, entry, trials):
    (strategy,) = checked_models(Models, [entry]).built_strategies
    priors = {name: parameter.prior for name, parameter in strategy.parameters.items()}
    for subject, hers in trials.groupby("subject"):
        seat = GAME.seats[GAME.roles.index(hers["role"].iloc[0])]
        moves = hers["action"].to_numpy(), hers["opponent_action"].to_numpy()
        yield long_run(module, priors, seat, *moves, seed=subject)


def measure(name, options):
    package = "tomfit.strategies.rivals" if name == "ewa" else "six_parameters"
    module = importlib.import_module(f"{package}.{name}")
    entry = name if name == "ewa" else module.__file__
    trials = players_of(entry, options.players, options.rounds, options.seed)
    tomfit.fit(trials[trials["subject"] == 0], strategies=[entry])
    plain = plain_seconds(trials)
    seconds, evidence = cpu_seconds(partial(tomfit.fit, trials, strategies=[entry]))
    print(
        f"{name}: {1000 * seconds / options.players:.0f} ms a player, {seconds / plain:.1f} times "
        f"the plain loop; largest stated error {evidence['error'].max():.3f}",
        flush=True,
    )
    if options.speed_only:
        return

    expected, doubts, highest, posteriors = map(
        np.array, zip(*references_of(module, entry, trials), strict=True)
    )
    misses = (evidence["log_evidence"] - expected).abs()
    is_off = misses > 0.1
    print(
        f"  of {len(misses)} evidences, {(~is_off).sum()} within 0.1 nats and "
        f"{(misses <= evidence['error']).sum()} within their error; median {misses.median():.3f}, "
        f"worst {misses.max():.3f} (the long runs' worst standard error: {doubts.max():.3f})\n"
        f"  of the {is_off.sum()} others, {(evidence['error'][is_off] > 0.05).sum()} were reported"
    )
    shortfall = (highest - evidence["max_log_likelihood"]).clip(lower=0)
    found = tomfit.fit_parameters(trials, strategies=[entry])[["mean", "lower", "upper"]]
    widths = posteriors[..., 2:] - posteriors[..., 1:2]
    shifts = np.abs(found.to_numpy().reshape(posteriors.shape) - posteriors) / widths
    print(
        f"  maximum likelihood: 95% at most {shortfall.quantile(0.95):.2f} under the long run's, "
        f"worst {shortfall.max():.2f}\n"
        f"  posterior means and limits: 99% within {np.quantile(shifts, 0.99):.1%} of the "
        "interval's width",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--strategies", nargs="+", choices=[*SMOOTH, *HARD, "ewa"], default=SMOOTH)
    parser.add_argument("--players", type=int, default=36)
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--speed-only", action="store_true")
    options = parser.parse_args()
    for name in options.strategies:
        measure(name, options)


if __name__ == "__main__":
    main()
