"""The CPU time of `tomfit.effects`, its own fit of the nine included, in fits of the nine."""

from functools import partial

import numpy as np
import pandas as pd
from measuring import cpu_seconds
from simulated_people import play, speeds, temperatures

import tomfit

ROUNDS = 60


def study(subjects, conditions, medians, is_varied, random):
    people = pd.DataFrame(
        {
            "subject": np.repeat(range(subjects), conditions),
            "condition": np.tile(range(conditions), subjects),
            "age": random.uniform(3, 9, subjects).repeat(conditions),
        }
    )
    scores = random.normal(size=(2, len(people))) * is_varied
    people = people.assign(
        strategy=random.choice(["tom2"] * 3 + ["nash"], len(people)) if is_varied else "tom2",
        group=people["subject"] % 2,
        learning_speed=speeds(0.2 + 0.3 * (people["subject"] % 2), scores[0]),
        temperature=temperatures(np.array(medians)[people["subject"] % 2], scores[1]),
    )
    return play(people, ROUNDS, random)


def main():
    random = np.random.default_rng(0)
    print(f"{'':36}{'the nine, s':>12}{'use':>6}{'parameters':>12}")
    for label, subjects, conditions, medians, is_varied in [
        ("200 subjects", 200, 1, (0.3, 0.3), True),
        ("800 subjects", 800, 1, (0.3, 0.3), True),
        ("3,200 subjects", 3200, 1, (0.3, 0.3), True),
        ("200 in two conditions", 200, 2, (0.3, 0.3), True),
        ("200 clones, half of them noisy", 200, 1, (0.3, 1.0), False),
    ]:
        trials = study(subjects, conditions, medians, is_varied, random)
        nine, _ = cpu_seconds(partial(tomfit.fit, trials), repeats=2)
        use, parameters = (
            cpu_seconds(partial(tomfit.effects, trials, ["age", "group"], strategy), repeats=2)[0]
            for strategy in (None, "tom2")
        )
        print(f"{label:36}{nine:12.2f}{use / nine:6.1f}{parameters / nine:12.1f}")


if __name__ == "__main__":
    main()
