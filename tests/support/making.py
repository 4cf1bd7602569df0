"""Games and trial tables for tests."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from hypothesis import strategies as st

ROOT = Path(__file__).parents[2]
HEURISTICS = ["nash", "biased", "other_regarding", "self_regarding"]
ORDERS = ["tom0", "tom1", "tom2", "tom3", "tom4"]
NINE = HEURISTICS + ORDERS


def reference(name):
    return json.loads((ROOT / "tests" / "reference" / f"{name}.json").read_text())


def game_of(row_payoffs, column_payoffs):
    return {
        "actions": {
            "row": list(range(len(row_payoffs))),
            "column": list(range(len(column_payoffs))),
        },
        "payoffs": {
            "row": np.array(row_payoffs).tolist(),
            "column": np.array(column_payoffs).tolist(),
        },
    }


PENNIES = game_of([[1, 0], [0, 1]], [[0, 1], [1, 0]])
TWO_BY_THREE = game_of([[4, 0, 1], [1, 3, 0]], [[0, 2], [3, 0], [1, 1.5]])


def block_of(actions, opponent_actions, role="matcher", subject="a", block=1):
    return pd.DataFrame(
        {
            "subject": subject,
            "block": block,
            "round": np.arange(len(actions)) + 1,
            "role": role,
            "action": actions,
            "opponent_action": opponent_actions,
        }
    )


def random_trials(game, seed, subjects=3, longest=30, missed=0.1):
    """Return subjects with two blocks each, of any role and length, with some moves missed."""
    random = np.random.default_rng(seed)
    roles = list(game["actions"])
    blocks = []
    for subject in range(subjects):
        for block in (1, 2):
            role, rounds = random.integers(2), random.integers(2, longest)
            moves = []
            for side in (role, 1 - role):
                played = random.choice(game["actions"][roles[side]], rounds).astype(float)
                played[1:][random.random(rounds - 1) < missed] = np.nan
                moves.append(played)
            blocks.append(block_of(*moves, roles[role], f"s{subject}", block))
    return pd.concat(blocks, ignore_index=True)


@st.composite
def games(draw, most_actions=3):
    """Small whole payoffs, so that best replies often tie."""
    rows, columns = (draw(st.integers(2, most_actions)) for _ in range(2))
    random = np.random.default_rng(draw(seeds))
    return game_of(random.integers(-2, 3, (rows, columns)), random.integers(-2, 3, (columns, rows)))


seeds = st.integers(0, 10_000)


def by_strategy(table, column="log_evidence"):
    return table.set_index("strategy")[column].to_dict()
