"""Histories of the Tiger Task for the planners' benchmarks."""

import numpy as np

import tomfit
from tomfit.tiger.rules import ACTIONS, PAYOFFS, RULES, SOUNDS, UNKNOWN, Context, Step, unpacked

CONTEXTS = ("cooperative", "competitive")


def belief_players(rules, context, pairs, rounds, blocks):
    """Return the context, and the packed steps of Bayesian players as steps x blocks."""
    table = tomfit.tiger.simulate(
        "bayes", None, rounds, pairs, context=context, blocks=blocks, tiger={"rules": rules}
    ).sort_values(["subject", "block", "round"])
    words = (ACTIONS, SOUNDS, SOUNDS, SOUNDS, ACTIONS)
    parts = [
        np.array([known.index(word) if word in known else UNKNOWN for word in table[field]])
        for field, known in zip(Step._fields, words, strict=True)
    ]
    return Context(RULES[rules], PAYOFFS[context]), Step(*parts).packed().reshape(-1, rounds).T


def replay(strategy, context, codes):
    """Return the values held before each step, as steps x actions x blocks."""
    learner, values = strategy.learner, []
    state = learner.start(context, {}, codes.shape[1])
    for row in codes:
        values.append(learner.value(state, context, {}))
        state = learner.learn(state, context, {}, unpacked(row).action, row)
    return np.array(values)
