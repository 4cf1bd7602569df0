"""Strategies whose parameters take turns to set a round's move, and their exact integrals.

Given the temperature, the likelihood is then a product with a factor for each parameter.
"""

from typing import NamedTuple

import numpy as np
from making import block_of
from scipy.special import expit, logsumexp, softmax, xlog1py, xlogy


def taking_turns(count, prior, link=lambda x: x, choice="probabilities"):
    """`link` turns a parameter into the first action's probability, or its lead in a softmax."""

    names = [f"p{index}" for index in range(count)]

    class Turns:
        CHOICE = choice
        PARAMETERS = dict.fromkeys(names, prior)

        def start(seat, parameters, lanes):
            return {"firsts": np.array([link(parameters[name]) for name in names])}

        def value(state, seat, parameters):
            first = state["firsts"][0]
            return np.array([first, 1 - first if choice == "probabilities" else 0 * first])

        def learn(state, seat, parameters, action, other):
            return {"firsts": np.roll(state["firsts"], -1, axis=0)}

    return Turns


def trials_with(firsts, turns, subject="a"):
    """Each parameter has so many turns, in `firsts` of which she plays the first action."""
    actions = (np.arange(turns)[:, None] >= np.array(firsts)).astype(int).ravel()
    return block_of(actions, np.zeros_like(actions), subject=subject)


class Exact(NamedTuple):
    log_evidence: float
    max_log_likelihood: float
    # Parameters x (mean, lower, upper), the temperature last.
    posteriors: np.ndarray


def exactly(firsts, turns, values, log_prior=0.0, link=lambda x: x, temperatures=None):
    """Sum over a fine grid of each parameter's `values`, and over equally likely temperatures."""
    chances = (
        link(values)[None] if temperatures is None else expit(link(values) / temperatures[:, None])
    )
    hits = np.array(firsts)[:, None, None]
    # Parameters x temperatures x values.
    table = xlogy(hits, chances) + xlog1py(turns - hits, -chances)
    log_prior = log_prior + np.zeros(len(values))
    joint = table + log_prior - logsumexp(log_prior)
    by_temperature = logsumexp(joint, axis=2).sum(axis=0)
    masses = softmax(by_temperature)
    margins = [(values, masses @ rows) for rows in softmax(joint, axis=2)]
    if temperatures is not None:
        margins.append((temperatures, masses))
    return Exact(
        logsumexp(by_temperature, b=1 / len(masses)),
        table.max(axis=2).sum(axis=0).max(),
        np.array([[m @ x, *x[np.searchsorted(m.cumsum(), [0.05, 0.95])]] for x, m in margins]),
    )
