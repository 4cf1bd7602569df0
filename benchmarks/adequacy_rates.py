"""How often the check of adequacy is fooled by mindless players, or doubts the true strategies.

Each mindless or theory-of-mind row is one fresh group, given to `tomfit.adequacy`. Groups of the
nine strategies are drawn from one pool of fitted players and given to its `judge`, since fitting
each would take too long. They share players, so their rates are less sure than their number says.
"""

import argparse
import itertools
import sys
import time

import measuring
import mindless_players
import numpy as np
import pandas as pd
from mindless_players import GAMES, HELD_OUT, KNOWN, PLAYERS
from simulated_people import seed_from

import tomfit
from tomfit.analyses.adequacy.verdicts import judge
from tomfit.analyses.group import GroupSettings, evidence_matrix
from tomfit.strategies.catalogue import CHALLENGERS, PAPERS_NINE

# A group with more theory of mind than this counts as credited with it.
CREDITED = 0.2
VERDICTS = ["inadequate", "unclear", "adequate"]


def shown(strategy, opponent, row):
    shares = "".join(
        f"{row[name]:10.3f}" for name in ["theory_of_mind_unchecked", "theory_of_mind", "outside"]
    )
    words = f"{row['best_challenger']}: {row['description']}" if "description" in row else ""
    print(f"{strategy:20}{opponent:18}{shares}  {row['verdict']:11}{words}".rstrip())
    return row


def heading(title):
    print(f"\n{title:38}{'unchecked':>10}{'checked':>10}{'outside':>10}  verdict")


def verdicts(table):
    counts = table["verdict"].value_counts().reindex(VERDICTS, fill_value=0)
    return ", ".join(f"{count} {name} ({count / len(table):.0%})" for name, count in counts.items())


def mindless(title, kinds, game, rounds, random):
    heading(title)
    rows = []
    for kind, opponent in itertools.product(kinds, mindless_players.OPPONENTS):
        trials = mindless_players.play(kind, opponent, game, rounds, random)
        rows.append(shown(kind.__name__, opponent.__name__, tomfit.adequacy(trials, game).iloc[0]))
    table = pd.DataFrame(rows)
    for words, name in [("unchecked", "theory_of_mind_unchecked"), ("checked", "theory_of_mind")]:
        credited = f"{(table[name] > CREDITED).sum()} of {len(table)} over {CREDITED}"
        print(f"=> {title}, {words}: mean {table[name].mean():.2f}, {credited}")
    print(f"=> {title}: {verdicts(table)}")


def mindful(game, rounds, random):
    heading("Theory of mind")
    rows = []
    for order in (1, 2, 3):
        for opponent in (f"tom{order - 1}", "nash"):
            strategy = f"tom{order}"
            trials = tomfit.simulate(strategy, opponent, rounds, PLAYERS, seed_from(random), game)
            rows.append(shown(strategy, opponent, tomfit.adequacy(trials, game).iloc[0]))
    table = pd.DataFrame(rows)
    shares = table["theory_of_mind"]
    print(f"=> Theory of mind, checked: mean {shares.mean():.2f}, lowest {shares.min():.2f}")
    print(f"=> Theory of mind: {verdicts(table)}")


def fitted_pool(strategy, game, rounds, random):
    """Return the log evidences of a group of one strategy, spread evenly over five opponents."""
    count = PLAYERS // len(measuring.OPPONENTS)
    parts = []
    for index, opponent in enumerate(measuring.OPPONENTS):
        trials = tomfit.simulate(strategy, opponent, rounds, count, seed_from(random), game)
        parts.append(trials.assign(subject=trials["subject"] + index * count))
    trials = pd.concat(parts, ignore_index=True)
    trials = trials[["subject", "round", "role", "action", "opponent_action"]]
    return evidence_matrix(tomfit.fit(trials, game, [*PAPERS_NINE, *CHALLENGERS]))


def of_the_nine(groups, game, rounds, random):
    heading("Pure groups of the nine")
    settings = GroupSettings.model_validate({"game": game})
    pools, pure, mixed = [], [], []
    for strategy in PAPERS_NINE:
        pools.append(fitted_pool(strategy, game, rounds, random))
        pure.append(shown(strategy, "five opponents", judge(pools[-1], settings).row))
    print(f"=> Pure groups: {verdicts(pd.DataFrame(pure))}")
    for shares in random.dirichlet(np.ones(len(pools)), groups):
        counts = random.multinomial(PLAYERS, shares)
        drawn = [pool.sample(n, random_state=random) for pool, n in zip(pools, counts, strict=True)]
        mixed.append(judge(pd.concat(drawn, ignore_index=True), settings).row)
    print(f"=> Mixed groups: {verdicts(pd.DataFrame(mixed))}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, nargs="+", default=[120, 60, 20])
    parser.add_argument("--mixed-groups", type=int, default=60)
    options = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    for rounds, (number, game) in itertools.product(options.rounds, enumerate(GAMES)):
        print(f"\n# {game}, {rounds} rounds, {PLAYERS} players: the share with theory of mind")
        # A stream for each part, so that a shorter run repeats the figures of a full one.
        known, held_out, minds, nine = np.random.default_rng([rounds, number]).spawn(4)
        mindless("Known", KNOWN, game, rounds, known)
        mindless("Held out", HELD_OUT, game, rounds, held_out)
        mindful(game, rounds, minds)
        of_the_nine(options.mixed_groups, game, rounds, nine)
    print(f"\n{time.process_time() / 60:.1f} CPU minutes")


if __name__ == "__main__":
    main()
