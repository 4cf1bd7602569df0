"""Checked steps of the Tiger Task, with what the analysis of Kumar et al. derives from them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from tomfit.data.trials import BLOCK, continues
from tomfit.play.replay import values_by_round
from tomfit.tiger.play.record import record_of, recorded_histories
from tomfit.tiger.rules import GOLD, LISTEN, OUTCOMES, UNKNOWN
from tomfit.tiger.settings import TigerSettings


def steps_table(
    trials: pd.DataFrame, settings: TigerSettings, models: Sequence[str] = ()
) -> pd.DataFrame:
    """Return the input of the model-free and the hierarchical analysis.

    `trials` are checked ones. Each of the belief `models` gets a column.
    """
    record, positions = record_of(trials), np.arange(len(trials))
    action, tiger = record.done, record.tiger
    starts_block = ~continues(trials, BLOCK)
    # The first step since her last opening, or since the block began.
    starts_afresh = starts_block | np.roll(action != LISTEN, 1)
    first = np.maximum.accumulate(np.where(starts_afresh, positions, 0))
    found = np.where(OUTCOMES[tiger, action] == GOLD, 1, -1) * (tiger != UNKNOWN)
    histories = recorded_histories(trials, settings.task)
    beliefs = {
        f"belief_{name}": values_by_round(histories, settings.strategy(name))[:, 0]
        for name in models
    }
    names = ["subject", "pair", "group", "condition", "block"]
    return pd.DataFrame(
        {
            **{name: trials[name].astype(str).to_numpy() for name in names},
            "context": np.array(settings.task.roles)[trials["role"]],
            "round": trials["round"].to_numpy(),
            "action": action,
            "is_choice": record.action != UNKNOWN,
            "partner_action": trials["partner_action"].to_numpy(),
            "partner_timed_out": trials["partner_timed_out"].to_numpy(),
            "prediction": trials["prediction"].to_numpy(),
            "hints": positions - first,
            "outcome": np.where(starts_block[first], 0, found[first - 1]),
            **beliefs,
        }
    )
