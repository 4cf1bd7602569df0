"""What was read of the Tiger Task, in a few numbers."""

import numpy as np
import pandas as pd

from tomfit.data.trials import BLOCK, continues
from tomfit.tiger.rules import GOLD, LISTEN, OUTCOMES, UNKNOWN, Task


def tiger_overview(steps: pd.DataFrame, game: Task) -> pd.DataFrame:
    """Return a row for each group, condition and context."""
    action, tiger = steps["action"].to_numpy(), steps["tiger"].to_numpy()
    opened = (action != UNKNOWN) & (action != LISTEN)
    counted = steps[["group", "condition", "subject", "pair"]].assign(
        context=np.array(game.roles)[steps["role"]],
        blocks=~continues(steps, BLOCK),
        rounds=1,
        timed_out=action == UNKNOWN,
        openings=opened,
        gold=np.where(opened & (tiger != UNKNOWN), OUTCOMES[tiger, action] == GOLD, np.nan),
    )
    sums = dict.fromkeys(["blocks", "rounds", "timed_out", "openings"], "sum")
    table = counted.groupby(["group", "condition", "context"], observed=True).agg(
        {"subject": "nunique", "pair": "nunique", **sums, "gold": "mean"}
    )
    return table.reset_index().rename(columns={"subject": "subjects", "pair": "pairs"})
