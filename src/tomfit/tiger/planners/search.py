"""Exact action values against a partner whose plans are known."""

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.tiger.planners.events import events_under
from tomfit.tiger.planners.frame import Frame
from tomfit.tiger.planners.plans import Plans, level_0_plans, level_1_plans
from tomfit.tiger.planners.search_kernel import Graph, Searcher, action_values, graph_of


def searcher_at(frame: Frame, level: int) -> Searcher:
    events = events_under(frame.context.rules)
    distinct, branch_of = events.branches(level)
    chances = events.chances[distinct]
    return Searcher(frame.horizon, frame.discount, chances, events.steps.action, branch_of)


def flattened(frame: Frame, searcher: Searcher, plans: Plans) -> tuple[Graph, Integers]:
    """Return the plans as the search takes them, and their roots in its numbering."""
    layers = plans.layers[::-1]
    starts = np.cumsum([0, *(len(layer.policy) for layer in layers)])
    policy = np.concatenate([layer.policy for layer in layers])
    successors = np.concatenate(
        [layer.successors + starts[max(at - 1, 0)] for at, layer in enumerate(layers)]
    )
    ending_nodes = int(starts[min(2, len(layers))])
    graph = graph_of(searcher, frame.rewards, policy, successors, ending_nodes)
    return graph, plans.roots + starts[-2]


def first_values(frame: Frame, level: int) -> Floats:
    """Return the action values at level 1 or 2, when everyone starts from even beliefs."""
    plans = level_0_plans(frame, frame.horizon) if level == 1 else level_1_plans(frame)
    searcher = searcher_at(frame, level)
    graph, roots = flattened(frame, searcher, plans)
    return action_values(searcher, graph, roots[[len(roots) // 2]], np.full((1, 2), 0.5))
