"""Checked steps of the Tiger Task, with what the analysis of Kumar et al. derives from them."""

import numpy as np
import pandas as pd

from tomfit.data.trials import BLOCK, continues
from tomfit.data.units import record_of, units_of
from tomfit.errors import TomfitError, listed
from tomfit.games.tiger import GOLD, LISTEN, LONE, OUTCOMES, UNKNOWN
from tomfit.pipeline.models import Models
from tomfit.play.replay import values_by_round
from tomfit.strategies.tiger.beliefs import BELIEF_MODELS
from tomfit.strategies.tiger.settings import TigerSettings


def check_partners_are_known(trials: pd.DataFrame, models: Models, always: bool = False) -> None:
    """Refuse to fit `social` at the partner's observed rate where none was observed."""
    needs_rate = any(one.covariates for one in models.built_strategies)
    if not (needs_rate or (always and models.tiger.beliefs.partner_opens is None)):
        return
    paired = trials[trials["role"] != models.built_game.role_index(LONE)]
    listens = paired["action"].isin([LISTEN, UNKNOWN])
    steps = pd.DataFrame({"listens": listens, "known": paired["partner_action"] != UNKNOWN})
    # What she saw at her own openings is no fair sample: partners tend to open together.
    found = (
        steps.assign(both=steps.all(axis=1))
        .groupby([paired[key] for key in ("subject", "condition", "pair")], observed=True)
        .any()
    )
    is_enough = found["both"] | (found["known"] & ~found["listens"])
    if len(unknown := found.index[~is_enough].unique("subject")):
        raise TomfitError(
            "The social belief needs to know how often the partner opens, but that is not recorded "
            f"for the steps in which these subjects listened: {listed(unknown)}.\n"
            "Give partner_action, or pair and the partner's rows, or fix the rate in "
            "tiger.beliefs.partner_opens."
        )


def steps_table(trials: pd.DataFrame, settings: TigerSettings) -> pd.DataFrame:
    """Return the input of the model-free and the hierarchical analysis.

    `trials` is the frame that `data.reading.take_trials(table, Reading(), settings.game)` gives.
    """
    (units,) = units_of(trials, settings.game, ["subject"])
    record, positions = record_of(trials), np.arange(len(trials))
    action, tiger = record.done, record.tiger
    starts_block = ~continues(trials, BLOCK)
    # The first step since her last opening, or since the block began.
    starts_afresh = starts_block | np.roll(action != LISTEN, 1)
    first = np.maximum.accumulate(np.where(starts_afresh, positions, 0))
    found = np.where(OUTCOMES[tiger, action] == GOLD, 1, -1) * (tiger != UNKNOWN)
    beliefs = {
        f"belief_{name}": values_by_round(units.histories, settings.strategy(name))[:, 0]
        for name in BELIEF_MODELS
    }
    names = ["subject", "pair", "group", "condition", "block"]
    return pd.DataFrame(
        {
            **{name: trials[name].astype(str).to_numpy() for name in names},
            "context": np.array(settings.game.roles)[trials["role"]],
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
