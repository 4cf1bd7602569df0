"""Simulated people in matching pennies, for the benchmarks of questions about a population."""

import numpy as np
import pandas as pd
from scipy import stats

import tomfit

MOVES = ["round", "role", "action", "opponent_action"]


def seed_from(random):
    # With one seed, `simulate` would give every study the same moves.
    return int(random.integers(2**31))


def speeds(means, scores):
    """Map standard normal scores to beta distributions, which the regression does not assume.

    Their SD is 0.15 at a mean of 0.5.
    """
    return stats.beta.ppf(stats.norm.cdf(scores), 10 * means, 10 * (1 - means))


def temperatures(medians, scores):
    return medians * np.exp(0.3 * scores)


def alike(count, correlation, random):
    """Return standard normal scores, in which each two neighbours correlate."""
    shared, own = random.normal(size=count // 2).repeat(2), random.normal(size=count)
    return np.sqrt(correlation) * shared + np.sqrt(1 - correlation) * own


def play(people, rounds, random):
    """Give each row's player rounds against a coin. Parameters without a column are drawn."""
    parts = []
    for strategy, members in people.groupby("strategy"):
        given = members.filter(["learning_speed", "temperature"]).to_dict("list")
        parameters = given if strategy.startswith("tom") else None
        trials = tomfit.simulate(
            strategy, "nash", rounds, len(members), seed_from(random), parameters=parameters
        )
        who = members.iloc[trials["subject"] - 1].reset_index(drop=True)
        parts.append(who.join(trials[MOVES]))
    return pd.concat(parts, ignore_index=True)


def play_each_other(people, rounds, random):
    """Let each two neighbours, who all use the first one's strategy, play each other."""
    first, second = (people[side::2].reset_index(drop=True) for side in (0, 1))
    hers, his = (
        side[["learning_speed", "temperature"]].to_dict("list") for side in (first, second)
    )
    strategy = people["strategy"].iloc[0]
    trials = tomfit.simulate(
        strategy,
        strategy,
        rounds,
        len(first),
        seed_from(random),
        parameters=hers,
        opponent_parameters=his,
    )
    mirrored = trials.assign(
        role="mismatcher", action=trials["opponent_action"], opponent_action=trials["action"]
    )
    parts = [
        side.iloc[trials["subject"] - 1].reset_index(names="pair").join(moves[MOVES])
        for side, moves in ((first, trials), (second, mirrored))
    ]
    return pd.concat(parts, ignore_index=True)
