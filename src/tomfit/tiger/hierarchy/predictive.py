"""One fit's choice curves and posterior predictive check, as rows."""

import numpy as np

from tomfit.arrays import Floats
from tomfit.tiger.hierarchy.design import Design
from tomfit.tiger.hierarchy.estimates import Rows, estimate
from tomfit.tiger.hierarchy.prediction import choice_curves, replicated_actions
from tomfit.tiger.pair_means import TAILS
from tomfit.tiger.rules import ACTIONS

_CURVE_BELIEFS = np.linspace(0, 1, 51)
# An odd number, so that even beliefs lie inside a bin and left mirrors right.
_BELIEF_BINS = 11
# Longer runs of listening share the last bin.
_MOST_HINTS = 10


def curve_rows(design: Design, draws: Floats) -> Rows:
    for index, context in enumerate(design.contexts):
        curves = choice_curves(draws[:, design.model.contexts == index], _CURVE_BELIEFS)
        for action, name in enumerate(ACTIONS):
            for belief, chances in zip(_CURVE_BELIEFS, curves[..., action].T, strict=True):
                labels = {"context": context, "action": name, "belief": belief}
                yield labels | estimate(chances, "probability")


def check_rows(design: Design, draws: Floats, random: np.random.Generator) -> Rows:
    """Set each action's share beside its replicates, in bins of belief and of hints taken."""
    model, hints = design.model, design.choices["hints"].to_numpy()
    replicates = replicated_actions(model, draws, random)
    binnings = {
        "belief": (model.beliefs, (model.beliefs * _BELIEF_BINS).astype(int), _BELIEF_BINS - 1),
        "hints": (hints, hints, _MOST_HINTS),
    }
    for index, context in enumerate(design.contexts):
        in_context = model.contexts[model.units] == index
        for by, (values, numbers, last) in binnings.items():
            bins = numbers.clip(max=last)
            for number in np.unique(bins[in_context]):
                members = in_context & (bins == number)
                replicated = replicates[:, members]
                for action, name in enumerate(ACTIONS):
                    observed = (model.actions[members] == action).mean()
                    shares = (replicated == action).mean(axis=1)
                    # Shares are discrete, so the ends are shares that occurred.
                    lower, upper = np.quantile(shares, TAILS, method="inverted_cdf")
                    yield {
                        "context": context,
                        "by": by,
                        "action": name,
                        "value": values[members].mean(),
                        "observed": observed,
                        "predicted": shares.mean(),
                        "lower": lower,
                        "upper": upper,
                        "choices": members.sum(),
                        "is_inside": lower <= observed <= upper,
                    }
