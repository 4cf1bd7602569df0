"""Pairs of planners at play, in a Tiger Task written from its rules for these tests alone."""

import numpy as np

from tomfit.tiger.rules import LISTEN, UNKNOWN, Step


def draw(probabilities, random):
    """Draw one row number for each column."""
    return (random.random(probabilities.shape[1]) > probabilities.cumsum(axis=0)[:-1]).sum(axis=0)


def world_step(rules, tiger, actions, random):
    """Return the tiger's next side and both players' steps."""
    lanes = len(tiger)
    is_quiet = (actions[0] == LISTEN) & (actions[1] == LISTEN)
    after = np.where(is_quiet, tiger, random.integers(2, size=lanes))
    is_wrong = random.random((2, lanes)) >= rules.growl
    growls = [tiger ^ is_wrong[0]] * 2 if rules.is_experiment else after ^ is_wrong
    steps = []
    for own, other, growl in zip(actions, actions[::-1], growls, strict=True):
        listens, creak = own == LISTEN, draw(rules.creaks[other].T, random)
        sees = ~listens & rules.is_experiment
        heard = [np.where(listens, hint, UNKNOWN) for hint in (growl, creak)]
        steps.append(Step(own, *heard, *(np.where(sees, fact, UNKNOWN) for fact in (tiger, other))))
    return after, steps


def played(strategy, partner, context, steps, temperatures, seed=0):
    """Return the first player's packed steps as steps x lanes, a lane for each temperature."""
    random, lanes, pair = np.random.default_rng(seed), len(temperatures), (strategy, partner)
    states = [one.learner.start(context, {}, lanes) for one in pair]
    tiger, codes = random.integers(2, size=lanes), []
    for _ in range(steps):
        actions = []
        for one, state in zip(pair, states, strict=True):
            values = one.learner.value(state, context, {})
            chances = one.choice.probabilities(values, {"temperature": np.array(temperatures)})
            actions.append(draw(chances, random))
        tiger, both = world_step(context.rules, tiger, actions, random)
        states = [
            one.learner.learn(state, context, {}, step.action, step.packed())
            for one, state, step in zip(pair, states, both, strict=True)
        ]
        codes.append(both[0].packed())
    return np.array(codes)


def replayed(learner, context, codes):
    """Return steps x actions x lanes: the values held before each packed step."""
    state, values = learner.start(context, {}, codes.shape[1]), []
    for row in codes:
        values.append(learner.value(state, context, {}))
        state = learner.learn(state, context, {}, np.maximum((row & 3) - 1, 0), row)
    return np.array(values)
