"""One fit's parameters and thresholds, as rows."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd

from tomfit.arrays import Floats
from tomfit.tiger.hierarchy.convergence import mixing
from tomfit.tiger.hierarchy.design import Design
from tomfit.tiger.hierarchy.model import (
    CENTRE,
    FIRST_COEFFICIENT,
    LOG_HALF_WIDTH,
    LOG_SLOPE,
    NO_PARTNER,
)
from tomfit.tiger.hierarchy.sampling import Posterior
from tomfit.tiger.pair_means import TAILS

Rows = Iterator[dict[str, object]]


def estimate(draws: Floats, called: str = "mean") -> dict[str, float]:
    lower, upper = np.quantile(draws, TAILS)
    return {called: float(draws.mean()), "lower": lower, "upper": upper}


def group_parameters(design: Design, posterior: Posterior) -> pd.DataFrame:
    """Describe the population on the scales on which it is normal, such as the slope's log."""
    parts = [
        ("mean", context, posterior.means[:, :, index])
        for index, context in enumerate(design.contexts)
    ]
    parts.append(("spread", "all", posterior.spreads))
    if (design.model.partners != NO_PARTNER).any():
        parts.append(("partner_correlation", "all", posterior.correlations))
    labels = [
        {"parameter": name, "statistic": statistic, "context": context} | estimate(draws[..., k])
        for statistic, context, draws in parts
        for k, name in enumerate(design.parameters)
    ]
    judged = mixing(np.concatenate([draws for *_, draws in parts], axis=-1))
    return pd.DataFrame(labels).assign(**judged._asdict())


def subject_rows(design: Design, posterior: Posterior) -> Rows:
    for unit, labels in enumerate(design.units.to_dict("records")):
        own = posterior.units[:, :, unit]
        quantities = {"slope": np.exp(own[..., LOG_SLOPE]), "centre": own[..., CENTRE]}
        quantities |= _thresholds(own)
        for k, name in enumerate(design.parameters[FIRST_COEFFICIENT:], FIRST_COEFFICIENT):
            quantities[name] = own[..., k]
        for name, draws in quantities.items():
            yield {**labels, "parameter": name, **estimate(draws)}


def _thresholds(parameters: Floats) -> dict[str, Floats]:
    half_width = np.exp(parameters[..., LOG_HALF_WIDTH])
    return {
        "half_width": half_width,
        "half_width_logit": half_width * np.exp(parameters[..., LOG_SLOPE]),
        "open_left_below": parameters[..., CENTRE] - half_width,
        "open_right_above": parameters[..., CENTRE] + half_width,
    }


def threshold_rows(design: Design, posterior: Posterior) -> Rows:
    """Describe each context's median subject: the one at its means."""
    pairs = design.units.groupby("context")["pair"].nunique()
    for index, context in enumerate(design.contexts):
        for quantity, draws in _thresholds(posterior.means[:, :, index]).items():
            labels = {"context": context, "quantity": quantity, "pairs": pairs[context]}
            yield labels | estimate(draws)


def threshold_contrast_rows(design: Design, posterior: Posterior) -> Rows:
    thresholds = _thresholds(posterior.means)
    for (first, context), (second, versus) in combinations(enumerate(design.contexts), 2):
        for scale, quantity in (("belief", "half_width"), ("logit", "half_width_logit")):
            draws = thresholds[quantity][..., first] - thresholds[quantity][..., second]
            yield {
                "context": context,
                "versus": versus,
                "scale": scale,
                **estimate(draws, "difference"),
                "probability_wider": (draws > 0).mean(),
            }
