"""Write the data of config/development.yaml. Every child in it is simulated.

The log-odds that a child plays tom1 rise by 0.8 a year, and are 0 at the age of six. The others
play tom0 or flip coins. Half are called bilingual, which changes nothing.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

import tomfit

CHILDREN, ROUNDS = 120, 60
SLOPE, MIDDLE_AGE = 0.8, 6


def children() -> pd.DataFrame:
    random = np.random.default_rng(0)
    people = pd.DataFrame(
        {
            "subject": [f"sim{number:03}" for number in range(1, CHILDREN + 1)],
            "age": random.uniform(3, 9, CHILDREN).round(1),
            "language": random.choice(["bilingual", "monolingual"], CHILDREN),
        }
    )
    reasons = random.random(CHILDREN) < expit(SLOPE * (people["age"] - MIDDLE_AGE))
    strategies = np.where(reasons, "tom1", random.choice(["tom0", "nash"], CHILDREN))
    parts = []
    for strategy, members in people.groupby(strategies):
        count = len(members)
        values = {
            "learning_speed": random.beta(4, 6, count),
            "temperature": random.lognormal(np.log(0.2), 0.3, count),
        }
        parameters = None if strategy == "nash" else values
        trials = tomfit.simulate(strategy, "nash", ROUNDS, count, parameters=parameters)
        who = members.iloc[trials["subject"] - 1].reset_index(drop=True)
        parts.append(who.join(trials[["round", "action", "opponent_action"]]))
    return pd.concat(parts).sort_values(["subject", "round"])


if __name__ == "__main__":
    children().to_csv(Path(__file__).parents[1] / "config" / "simulated_children.csv", index=False)
