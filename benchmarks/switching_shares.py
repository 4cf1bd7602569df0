"""How often what is said of a population's switching is right, in simulated studies.

Everyone plays matching pennies, by default against a coin, with parameters from the priors. Each
kind of player is simulated and followed once, as a pool. A study draws each player's kind with the
population's shares, and then a player of that kind whom it does not yet have.
"""

import argparse
import sys
import warnings
from itertools import permutations, product

import numpy as np
import pandas as pd
from measuring import COLUMNS, cpu_seconds, mixed_players

import tomfit
from tomfit.analyses.switching.population.prevalence import prevalence_table
from tomfit.analyses.switching.population.sample import Sample
from tomfit.analyses.switching.population.shares import share_rows, trend_rows
from tomfit.strategies.catalogue import PAPERS_NINE

FAMILIES = {
    "randomising": ["nash", "biased"],
    "behaviour_based": ["other_regarding", "self_regarding", "tom0"],
    "theory_of_mind": ["tom1", "tom2", "tom3", "tom4"],
}
LABELS = {"player": "subject", "group": "all", "condition": "all"}
# A kind of player is her strategy in the first half, and in the second.
COIN, MINDLESS, LEARNER, FIRST, SECOND = (
    (name, name) for name in ("nash", "self_regarding", "tom0", "tom1", "tom2")
)
GAINS, DEEPENS, WAKES = ("self_regarding", "tom1"), ("tom0", "tom2"), ("nash", "tom1")
# Any of the nine, and any two of them.
ANY_STEADY, ANY_SWITCH = ("any", "any"), ("any", "other")
# Any two, with the switch at any round and not halfway.
ANY_TIME = ("any", "whenever")
# Any that has parameters, which she draws anew.
RETUNES = ("any", "retuned")
POPULATIONS = {
    "coin-flippers": {COIN: 1},
    "steady tom0": {LEARNER: 1},
    "steady tom2": {SECOND: 1},
    "steady, 30% with mind": {MINDLESS: 0.35, LEARNER: 0.35, FIRST: 0.15, SECOND: 0.15},
    "steady, 60% with mind": {COIN: 0.2, LEARNER: 0.2, FIRST: 0.3, SECOND: 0.3},
    "steady, any of the nine": {ANY_STEADY: 1},
    "50% switch, to any": {ANY_STEADY: 0.5, ANY_SWITCH: 0.5},
    "50% switch, at any time": {ANY_STEADY: 0.5, ANY_TIME: 0.5},
    "all switch, to any": {ANY_SWITCH: 1},
    "50% with mind, 50% start to learn": {FIRST: 0.5, ("nash", "tom0"): 0.5},
    "50% change parameters": {ANY_STEADY: 0.5, RETUNES: 0.5},
    "20% gain mind": {MINDLESS: 0.25, LEARNER: 0.25, FIRST: 0.3, GAINS: 0.1, DEEPENS: 0.1},
    "50% gain mind": {MINDLESS: 0.25, LEARNER: 0.25, GAINS: 0.25, DEEPENS: 0.25},
    "all gain mind": {GAINS: 1 / 3, DEEPENS: 1 / 3, WAKES: 1 / 3},
}


def checked_steps(rounds):
    return [1, rounds // 4, 3 * rounds // 4, rounds]


def pairs_of(kind):
    if kind == ANY_STEADY:
        return [(name, name) for name in PAPERS_NINE]
    if kind == RETUNES:
        return [(name, name) for name in PAPERS_NINE if name != "nash"]
    return [*permutations(PAPERS_NINE, 2)] if kind in (ANY_SWITCH, ANY_TIME) else [kind]


def pool_of(kind, rounds, size, seed, opponent, cells):
    """Return the players' table, and players x checked steps x strategies."""
    pairs, parts = pairs_of(kind), []
    count = -(-size // len(pairs))
    times = np.full(len(pairs), rounds // 2 + 1)
    if kind == ANY_TIME:
        times = np.random.default_rng(seed).permutation(
            np.linspace(2, rounds, len(pairs), dtype=int)
        )
    for number, (first, second) in enumerate(pairs):
        stages, at = (first, None) if kind[0] == kind[1] else ([first, second], times[number])
        trials = tomfit.simulate(stages, opponent, rounds, count, seed, switch_at=at)
        parts.append(trials[COLUMNS].assign(subject=trials["subject"] + number * count))
    found = tomfit.switching(pd.concat(parts), cells=cells)
    kept = found.rounds[found.rounds["step"].isin(checked_steps(rounds))]
    table = kept.pivot(index=["subject", "step"], columns="strategy", values="probability")
    table = table.loc[found.players["subject"], [*PAPERS_NINE]]
    return found.players, table.to_numpy().reshape(len(found.players), -1, len(PAPERS_NINE))


def study(population, pools, players, rounds, random):
    counts = random.multinomial(players, [*population.values()])
    tables, arrays = [], []
    for kind, count in zip(population, counts, strict=True):
        table, array = pools[kind]
        chosen = random.choice(len(table), count, replace=False)
        tables.append(table.iloc[chosen])
        arrays.append(array[chosen])
    index = pd.MultiIndex.from_product(
        [range(players), checked_steps(rounds)], names=["subject", "step"]
    )
    probabilities = np.concatenate(arrays).reshape(len(index), -1)
    sample = Sample(LABELS, pd.DataFrame(probabilities, index, PAPERS_NINE).swaplevel(), rounds)
    return pd.concat(tables), sample


def near(truth, lower, upper):
    """Say whether an interval, as the report rounds it, holds the truth."""
    return (np.round(lower, 2) <= truth + 1e-9) & (truth - 1e-9 <= np.round(upper, 2))


def scores(population, table, sample, seed):
    of_mind = FAMILIES["theory_of_mind"]
    halves = sum(
        share * np.isin(pairs_of(kind), of_mind).mean(axis=0) for kind, share in population.items()
    )
    truth = np.repeat(halves, 2)
    switchers = sum(share for kind, share in population.items() if kind[0] != kind[1])
    changers = switchers - population.get(RETUNES, 0)
    found = prevalence_table(table, len(PAPERS_NINE), seed).iloc[0]
    shares = pd.DataFrame(share_rows(sample, "family", FAMILIES, seed)).query(
        "name == 'theory_of_mind'"
    )
    trends = pd.DataFrame(trend_rows(sample, FAMILIES, seed)).set_index("family")["verdict"]
    means = sample.probabilities[of_mind].sum(axis=1).groupby("step").mean()
    errors = shares["share"].to_numpy() - truth
    return {
        "counted: bias": 1 - found.no_change_found / found.subjects - switchers,
        "switch: bias": found.switching - switchers,
        "switch: covered": near(switchers, found.switching_lower, found.switching_upper),
        "strategy: bias": found.changing_strategy - changers,
        "strategy: covered": near(
            changers, found.changing_strategy_lower, found.changing_strategy_upper
        ),
        "mean: bias first": means.iloc[0] - truth[0],
        "mind: bias first": errors[0],
        "mind: bias last": errors[-1],
        "mind: covered": near(truth, shares["lower"], shares["upper"]).mean(),
        "mind rose": trends["theory_of_mind"] == "rose",
        "mind fell": trends["theory_of_mind"] == "fell",
        "any change": (trends != "no_change_shown").any(),
    }


def rates(options):
    random = np.random.default_rng(options.seed)
    populations = {name: kinds for name, kinds in POPULATIONS.items() if options.only in name}
    kinds = dict.fromkeys(kind for population in populations.values() for kind in population)
    for rounds in options.rounds:
        pools = {
            kind: pool_of(kind, rounds, options.pool, options.seed, options.opponent, options.cells)
            for kind in kinds
        }
        for players in options.players:
            rows = {
                name: pd.DataFrame(
                    scores(population, *study(population, pools, players, rounds, random), seed)
                    for seed in range(options.studies)
                ).mean()
                for name, population in populations.items()
            }
            print(f"\n{players} players, {rounds} rounds, {options.studies} studies each")
            print(pd.DataFrame(rows).T.round(2).to_string())


def cost(options):
    tomfit.switching(mixed_players(9, 20, 0)).shares  # noqa: B018
    for players, rounds in product(options.players, options.rounds):
        trials = mixed_players(players, rounds, options.seed)
        fit, _ = cpu_seconds(lambda trials=trials: tomfit.fit(trials), 3)
        following, found = cpu_seconds(lambda trials=trials: tomfit.switching(trials))
        population, _ = cpu_seconds(lambda found=found: (found.prevalence, found.shares))
        print(
            f"{players} players, {rounds} rounds: the fit takes {fit:.2f} s of CPU time, the "
            f"players {following / fit:.1f} times that, and the population {population / fit:.1f}"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=100)
    parser.add_argument("--pool", type=int, default=1000)
    parser.add_argument("--players", type=int, nargs="+", default=[30, 100])
    parser.add_argument("--rounds", type=int, nargs="+", default=[60, 200])
    parser.add_argument("--opponent", default="nash")
    parser.add_argument("--only", default="", help="the populations whose names hold this")
    parser.add_argument("--cells", type=int)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cost", action="store_true", help="measure the cost instead")
    options = parser.parse_args()
    warnings.simplefilter("ignore", tomfit.TomfitWarning)
    sys.stdout.reconfigure(line_buffering=True)
    (cost if options.cost else rates)(options)


if __name__ == "__main__":
    main()
