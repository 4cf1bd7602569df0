"""How often the intervals of `tomfit.effects` hold the truth, in fresh simulated studies.

A case yields, for one study: a label, the true effect, and the row that tomfit found for it.
"""

import argparse
import re
import sys
import time
from functools import partial

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import expit, logit
from simulated_people import alike, play, play_each_other, speeds, temperatures

import tomfit
from tomfit.fingerprints import fingerprint

SIZE, ROUNDS = 40, 80


def two_levels(term):
    """Return two groups, or one group in two conditions, with her two rows as neighbours."""
    if term == "group":
        return pd.DataFrame({"subject": range(2 * SIZE), "group": np.repeat(["a", "b"], SIZE)})
    return pd.DataFrame({"subject": np.repeat(range(SIZE), 2), "condition": ["a", "b"] * SIZE})


def by_level(people, term, values):
    return np.where(people[term] == "a", *values)


def with_parameters(people, means, medians, random, correlation=0.0):
    scores = [alike(len(people), correlation, random) for _ in range(2)]
    return people.assign(
        learning_speed=speeds(means, scores[0]), temperature=temperatures(medians, scores[1])
    )


def speed_effect(trials, by):
    found = tomfit.effects(trials, by, "tom2", strategies=["tom2"])
    return found[found["outcome"] == "learning_speed"].set_index("term")


def speed(term, means, medians, random, is_varied=True):
    people = two_levels(term).assign(strategy="tom2")
    levels = by_level(people, term, means), by_level(people, term, medians)
    if is_varied:
        people = with_parameters(people, *levels, random, 0.7 if term == "condition" else 0)
    else:
        people = people.assign(learning_speed=levels[0], temperature=levels[1])
    found = tomfit.effects(play(people, ROUNDS, random), term, "tom2", strategies=["tom2"])
    yield "", means[1] - means[0], found.iloc[0]
    # A log-normal's mean lies above its median.
    yield "(temperature)", (medians[1] - medians[0]) * np.exp(0.3**2 / 2 * is_varied), found.iloc[1]


def speed_by_age(random):
    """One group is older, and only age matters."""
    people = two_levels("group").assign(strategy="tom2")
    people["age"] = random.uniform(3, 7, len(people)) + by_level(people, "group", (0, 2))
    people = with_parameters(people, 0.2 + 0.05 * people["age"], 0.3, random)
    found = speed_effect(play(people, ROUNDS, random), ["age", "group"])
    yield "age", 0.05, found.loc["age"]
    yield "group", 0, found.loc["group"]


def speed_among_guessers(random):
    """Half of one group flip coins, and a tenth of the other."""
    people = with_parameters(two_levels("group"), 0.45, 0.3, random)
    guesses = random.random(len(people)) < by_level(people, "group", (0.1, 0.5))
    trials = play(people.assign(strategy=np.where(guesses, "nash", "tom2")), ROUNDS, random)
    yield "", 0, speed_effect(trials, "group").loc["group"]


def speed_of_partners(random):
    people = with_parameters(two_levels("group"), 0.5, 0.3, random, 0.8).assign(strategy="tom2")
    trials = play_each_other(people, ROUNDS, random)
    for label, hidden in (("pairs known", "opponent_action"), ("pairs hidden", "pair")):
        yield label, 0, speed_effect(trials.drop(columns=hidden), "group").loc["group"]


def reasoners(people, shares, random, medians=0.3, correlation=0.0):
    reasons = stats.norm.cdf(alike(len(people), correlation, random)) < shares
    kinds = [random.choice(names, len(people)) for names in (["tom1", "tom2"], ["tom0", "nash"])]
    if medians is not None:
        people = with_parameters(people, 0.5, medians, random)
    return play(people.assign(strategy=np.where(reasons, *kinds)), ROUNDS, random)


def use(term, shares, medians, random):
    """Without median temperatures, the parameters are drawn from the priors."""
    people = two_levels(term)
    levels = by_level(people, term, shares), random, medians and by_level(people, term, medians)
    trials = reasoners(people, *levels, 0.7 if term == "condition" else 0)
    yield "", logit(shares[1]) - logit(shares[0]), tomfit.effects(trials, term).iloc[0]


def use_by_age(random):
    people = pd.DataFrame({"subject": range(2 * SIZE), "age": random.uniform(3, 9, 2 * SIZE)})
    trials = reasoners(people, expit(0.6 * (people["age"] - 6)), random)
    yield "as it was", 0.6, tomfit.effects(trials, "age").iloc[0]
    trials["age"] = random.permutation(people["age"])[trials["subject"]]
    yield "shuffled", 0, tomfit.effects(trials, "age").iloc[0]


def use_while_others_change(random):
    """Of those without theory of mind, the young flip coins and the old learn."""
    people = pd.DataFrame({"subject": range(2 * SIZE), "age": random.uniform(3, 9, 2 * SIZE)})
    others = np.where(random.random(len(people)) < expit(2 * (people["age"] - 6)), "tom0", "nash")
    people["strategy"] = np.where(random.random(len(people)) < 0.3, "tom1", others)
    trials = play(with_parameters(people, 0.5, 0.3, random), ROUNDS, random)
    yield "", 0, tomfit.effects(trials, "age").iloc[0]


CLEAR, NOISIER = (0.3, 0.3), (0.3, 1.0)
CASES = {
    "speed: groups alike": partial(speed, "group", (0.45, 0.45), CLEAR),
    "speed: groups differ": partial(speed, "group", (0.3, 0.55), CLEAR),
    "speed: groups differ in noise": partial(speed, "group", (0.8, 0.8), NOISIER),
    "speed: conditions alike": partial(speed, "condition", (0.45, 0.45), CLEAR),
    "speed: conditions differ": partial(speed, "condition", (0.3, 0.55), CLEAR),
    "speed: age and group": speed_by_age,
    "speed: more guessers in one": speed_among_guessers,
    "speed: partners": speed_of_partners,
    "speed: clones differ": partial(speed, "group", (0.3, 0.55), CLEAR, is_varied=False),
    "speed: clones differ in noise": partial(speed, "group", (0.8, 0.8), NOISIER, is_varied=False),
    "use: age": use_by_age,
    "use: others change with age": use_while_others_change,
    "use: groups alike": partial(use, "group", (0.5, 0.5), CLEAR),
    "use: groups differ": partial(use, "group", (0.3, 0.7), CLEAR),
    "use: groups differ, from the priors": partial(use, "group", (0.3, 0.7), None),
    "use: conditions alike": partial(use, "condition", (0.5, 0.5), CLEAR),
    "use: conditions differ": partial(use, "condition", (0.3, 0.7), CLEAR),
    "use: groups differ in noise": partial(use, "group", (0.5, 0.5), NOISIER),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=300)
    parser.add_argument("--only", default="", help="a pattern that the cases' names must match")
    options = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    print(f"{options.studies} studies each, of 80 players x {ROUNDS} rounds")
    print(f"{'':44}{'true':>7}{'mean':>7}{'covered':>9}{'not 0':>7}{'converged':>11}")
    for name in (name for name in CASES if re.search(options.only, name)):
        random = np.random.default_rng(int(fingerprint(name), 16))
        rows = pd.DataFrame(
            {"label": label, "true": true, **row}
            for _ in range(options.studies)
            for label, true, row in CASES[name](random)
        )
        for label, found in rows.groupby("label", sort=False):
            covered = found["true"].between(found["lower"], found["upper"]).mean()
            clear = ((found["lower"] > 0) | (found["upper"] < 0)).mean()
            print(
                f"{name + ' ' + label:44}{found['true'].iloc[0]:7.3f}{found['effect'].mean():7.3f}"
                f"{covered:9.1%}{clear:7.0%}{found['converged'].mean():11.0%}"
            )
    print(f"{time.process_time() / 60:.1f} CPU minutes")


if __name__ == "__main__":
    main()
