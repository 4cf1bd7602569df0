"""Write the data of the bundled examples. Every player in them is simulated."""

from pathlib import Path

import pandas as pd

import tomfit
from tiger_study import DIFFERENT, simulated_study

SUBJECTS = 20
PARAMETERS = {"learning_speed": 0.5, "temperature": 0.2}
# Each condition's opponent, and the strategies of the first 14 and the last 6 subjects.
CONDITIONS = {"vs_tom0": ("tom0", "tom1", "nash"), "vs_tom1": ("tom1", "tom2", "nash")}
CONFIG = Path(__file__).parents[1] / "config"


def tiger_task() -> None:
    table = simulated_study("social", DIFFERENT, seed=0).loc[:, :"prediction"]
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
