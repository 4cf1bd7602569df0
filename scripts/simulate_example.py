"""Write the data of the bundled examples. Every player in them is simulated.

docs/example.svg is figures/strategy_frequencies_subject.svg of the first one's results.
"""

from pathlib import Path

import numpy as np
import pandas as pd

import tomfit

SUBJECTS = 20
PARAMETERS = {"learning_speed": 0.5, "temperature": 0.2}
# Each condition's opponent, and the strategies of the first 14 and the last 6 subjects.
CONDITIONS = {"vs_tom0": ("tom0", "tom1", "nash"), "vs_tom1": ("tom1", "tom2", "nash")}
CONFIG = Path(__file__).parents[1] / "config"
# By context: the pairs of Kumar et al., and their mean half-width.
CONTEXTS = {"cooperative": (15, 0.40), "competitive": (14, 0.33)}


def tiger_task() -> None:
    random, parts = np.random.default_rng(0), []
    for context, (pairs, mean) in CONTEXTS.items():
        hers, his = (
            {"slope": 20, "centre": 0.5, "half_width": random.normal(mean, 0.04, pairs)}
            for _ in range(2)
        )
        parts.append(
            tomfit.tiger.simulate(
                "social",
                pairs=pairs,
                context=context,
                blocks=3,
                parameters=hers,
                partner_parameters=his,
            )
        )
    table = pd.concat(parts).loc[:, :"prediction"]
    table.to_parquet(CONFIG / "simulated_tiger.parquet", index=False, compression="zstd")


def matching_pennies() -> None:
    parts = []
    for condition, (opponent, most, rest) in CONDITIONS.items():
        for block, role in enumerate(["matcher", "mismatcher"], start=1):
            for strategy, first, count in [(most, 0, 14), (rest, 14, SUBJECTS - 14)]:
                trials = tomfit.simulate(
                    strategy,
                    opponent,
                    rounds=30,
                    players=count,
                    seed=block,
                    role=role,
                    parameters=None if strategy == "nash" else PARAMETERS,
                    opponent_parameters=PARAMETERS,
                )
                names = (trials["subject"] + first).map("sim{:02}".format)
                parts.append(trials.assign(subject=names, condition=condition, block=block))
    columns = ["subject", "condition", "block", "round", "role", "action", "opponent_action"]
    table = pd.concat(parts)[columns].sort_values(columns[:4])
    table.to_csv(CONFIG / "simulated_trials.csv", index=False)


if __name__ == "__main__":
    matching_pennies()
    tiger_task()
