"""Write the tutorial's raw export. Every participant in it is simulated.

Two groups of 30 play hide and seek against a computer that hides at random. Of the rested,
24 reason about their opponent, and of the tired, 6.
Most of the others avoid their own recent moves.
"""

from pathlib import Path

import numpy as np
import pandas as pd

import tomfit

PLAYERS = {
    "rested": {"tom1": 24, "recency": 3, "nash": 3},
    "tired": {"tom1": 6, "recency": 21, "nash": 3},
}
PRACTICE_ROUNDS, ROUNDS = 4, 120
TIME_OUT_RATE = 0.01
SIDES = np.array(["left", "right"])


def parameters_of(strategy: str, count: int, random: np.random.Generator) -> dict | None:
    learning_speed = random.beta(4, 6, count)
    if strategy == "tom1":
        temperature = random.lognormal(np.log(0.25), 0.3, count)
        return {"learning_speed": learning_speed, "temperature": temperature}
    if strategy == "recency":
        own_weight = random.uniform(-3.5, -2, count)
        return {"learning_speed": learning_speed, "own_weight": own_weight, "reply_weight": 0}
    return None


def moves_of_everyone(random: np.random.Generator) -> list[tuple[str, np.ndarray]]:
    """Return each participant's group, and her moves beside the computer's."""
    everyone = []
    for seed, (group, counts) in enumerate(PLAYERS.items()):
        for strategy, count in counts.items():
            parameters = parameters_of(strategy, count, random)
            trials = tomfit.simulate(
                strategy, "nash", ROUNDS, count, seed, parameters=parameters, role="matcher"
            )
            for _, rounds in trials.groupby("subject"):
                everyone.append((group, rounds[["action", "opponent_action"]].to_numpy(int)))
    return everyone


def export_of(
    name: str, group: str, moves: np.ndarray, random: np.random.Generator
) -> pd.DataFrame:
    practice = random.integers(2, size=(PRACTICE_ROUNDS, 2))
    own, other = SIDES[np.concatenate([practice, moves])].T
    is_too_slow = random.random(len(own)) < TIME_OUT_RATE
    milliseconds = random.lognormal(np.log(700), 0.3, len(own)).round()
    return pd.DataFrame(
        {
            "participant": name,
            "sleep": group,
            "phase": ["practice"] * PRACTICE_ROUNDS + ["main"] * ROUNDS,
            "trial": [*range(1, PRACTICE_ROUNDS + 1), *range(1, ROUNDS + 1)],
            "choice": np.where(is_too_slow, "timeout", own),
            "computer_choice": other,
            "points": ((own == other) & ~is_too_slow).astype(int),
            "rt": pd.Series(milliseconds, dtype="Int64").mask(is_too_slow),
        }
    )


def export() -> pd.DataFrame:
    random = np.random.default_rng(0)
    everyone = moves_of_everyone(random)
    return pd.concat(
        export_of(f"sim{number:02}", *everyone[index], random)
        for number, index in enumerate(random.permutation(len(everyone)), start=1)
    )


if __name__ == "__main__":
    export().to_csv(Path(__file__).parents[1] / "config" / "simulated_export.csv", index=False)
