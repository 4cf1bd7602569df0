"""Turn the table of steps into the arrays of one ordered logit."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tomfit.arrays import Floats, Integers
from tomfit.errors import TomfitError, listed
from tomfit.tiger.contexts import ordered
from tomfit.tiger.hierarchy.model import NO_PARTNER, Model
from tomfit.tiger.hierarchy.settings import PREDICTORS, FitSpec

UNIT = ["context", "pair", "subject"]


@dataclass(frozen=True)
class Design:
    """A model, with the names of what its arrays number."""

    model: Model
    contexts: list[str]
    units: pd.DataFrame
    # As they are sampled.
    parameters: list[str]
    choices: pd.DataFrame


def scored(steps: pd.DataFrame) -> pd.DataFrame:
    return steps[steps["is_choice"].to_numpy(dtype=bool)]


def design_of(steps: pd.DataFrame, spec: FitSpec) -> Design:
    choices = scored(steps)
    if choices.empty:
        raise TomfitError("Every step is a time-out, so there is no choice to fit.")
    beliefs = choices[f"belief_{spec['belief']}"].to_numpy(dtype=float)
    if not np.isfinite(beliefs).all():
        lacking = choices.loc[~np.isfinite(beliefs), "subject"].unique()
        raise TomfitError(f"The {spec['belief']} belief is unknown at steps of {listed(lacking)}.")
    numbers, keys = pd.MultiIndex.from_frame(choices[UNIT].astype(str)).factorize(sort=True)
    units = pd.DataFrame(list(keys), columns=UNIT)
    contexts, names = ordered(units["context"]), PREDICTORS[spec["model"]]
    model = Model(
        contexts=np.array([contexts.index(context) for context in units["context"]]),
        partners=_partners(units),
        units=numbers,
        # Beliefs that differ only by rounding error are then counted together.
        beliefs=beliefs.round(12),
        predictors=_predictors(choices, names),
        actions=choices["action"].to_numpy(dtype=np.int64),
        changes_width=spec["form"] == "width",
    )
    return Design(
        model, contexts, units, ["log_slope", "centre", "log_half_width", *names], choices
    )


def _partners(units: pd.DataFrame) -> Integers:
    partners = np.full(len(units), NO_PARTNER)
    for (context, pair), members in units.groupby(["context", "pair"]):
        if len(members) > 2:
            raise TomfitError(
                f'Pair "{pair}" has {len(members)} players in context "{context}": '
                f"{listed(members['subject'])}. Give each two partners a name of their own."
            )
        if len(members) == 2:
            partners[members.index] = members.index[::-1]
    return partners


def _predictors(choices: pd.DataFrame, names: tuple[str, ...]) -> Floats:
    # Standardised over the whole study, so that one prior suits any design, and the centre and
    # width are those of an average step, the same in every context.
    hints, outcome = (_standardised(choices[name].to_numpy(float)) for name in ("hints", "outcome"))
    columns = {"hints": hints, "outcome": outcome, "interaction": hints * outcome}
    return np.array([columns[name] for name in names]).reshape(len(names), len(choices)).T


def _standardised(values: Floats) -> Floats:
    return (values - values.mean()) / (values.std() or 1.0)
