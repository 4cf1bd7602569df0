"""Say in words what a challenger does, as it was fitted to those who follow it."""

import numpy as np
import pandas as pd

from tomfit.analyses.adequacy.habits import habits
from tomfit.analyses.group import NEAR_TIE
from tomfit.data.units import Units
from tomfit.strategies.challengers.cues import CUES
from tomfit.strategies.strategy import Strategy

# A weight is mentioned when this share of the followers have it beyond so many log-odds.
_MOST, _LEAST_WEIGHT = 2 / 3, 0.25
# Mean rates are quoted when as many are this near to them.
_NEAR = 0.2


def description(
    challenger: Strategy,
    evidence: pd.DataFrame,
    parameters: pd.DataFrame,
    followers: pd.Series,
    units: Units,
) -> str:
    """The fits are the challenger's, and `followers` weighs them. The units may be a sample."""
    means = parameters.pivot(index="subject", columns="parameter", values="mean")
    means, weights = means.loc[followers.index], followers + 1e-300
    fits = evidence.set_index("subject").loc[followers.index]
    beats_chance = fits["log_evidence"] - fits["chance_log_likelihood"] > NEAR_TIE
    if np.average(beats_chance, weights=weights) < 0.5:
        return "she plays close to chance"
    if challenger.lookup:
        return _rule(means, weights, units)
    if "cue" in means:
        cue = _shared_cue(means, weights)
        after = CUES[cue].words if cue else "her own last move, the other's or both"
        return f"she learns what the other tends to play after {after}, and replies to that"
    if "own_weight" in means:
        return _recency(means, weights)
    if "win_stay" in means:
        return _win_stay(means[["win_stay", "lose_shift"]], weights)
    return "she learns what each of her own actions pays, and favours those that have paid"


def _shared_cue(means: pd.DataFrame, weights: pd.Series) -> int | None:
    """Return the cue of most followers, if there is one."""
    shares = weights.groupby(means["cue"]).sum() / weights.sum()
    return int(shares.idxmax()) if shares.max() > 0.5 else None


def _rule(means: pd.DataFrame, weights: pd.Series, units: Units) -> str:
    if not (cue := _shared_cue(means, weights)):
        return "she follows a fixed rule of her own on the last one or two rounds"
    is_pooled = bool(np.average(means["pooled"], weights=weights) > 0.5)
    of_units = weights[units.names["subject"]].to_numpy()
    shared = habits(units.histories, of_units, CUES[cue], is_pooled)
    return f"she follows a fixed rule on {CUES[cue].words}{f': {shared}' if shared else ''}"


def _win_stay(rates: pd.DataFrame, weights: pd.Series) -> str:
    stay, shift = np.average(rates, axis=0, weights=weights)
    is_near = ((rates - [stay, shift]).abs() < _NEAR).all(axis=1)
    if np.average(is_near, weights=weights) > _MOST:
        return f"she stays after {stay:.0%} of her wins, and shifts after {shift:.0%} of her losses"
    return "she stays after a win, and after a loss, at two rates of her own"


def _recency(means: pd.DataFrame, weights: pd.Series) -> str:
    leanings = {
        "repeats her own recent moves": means["own_weight"],
        "avoids her own recent moves": -means["own_weight"],
        "plays what would have paid against the other's recent moves": means["reply_weight"],
        "avoids what would have paid against the other's recent moves": -means["reply_weight"],
    }
    shared = [
        words
        for words, leaning in leanings.items()
        if np.average(leaning > _LEAST_WEIGHT, weights=weights) > _MOST
    ]
    if not shared:
        return "she leans to or from her own recent moves, and the replies to the other's"
    return f"she {', and '.join(shared)}"
