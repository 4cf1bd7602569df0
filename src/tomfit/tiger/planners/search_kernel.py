"""The search through her own possible futures, against a partner whose plans are known.

Within it a belief is a list of the partner's nodes, with a weight for each side of the tiger.
"""

from typing import NamedTuple

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.compiled import inlined, kernel


class Searcher(NamedTuple):
    horizon: int
    discount: float
    # [her branch, the partner's event, side, next side]
    chances: Floats
    # By event.
    action_of: Integers
    branch_of: Integers


class Graph(NamedTuple):
    """The partner's plans, with the nodes of all layers numbered through from the last step's."""

    policy: Floats
    successors: Integers
    # [node, side, her action]
    rewards: Floats
    # The last two steps are linear in the belief. For their nodes, this is
    # [node, side, the reward of each action now, and then after each branch].
    endings: Floats


@kernel
def graph_of(
    searcher: Searcher, payoffs: Floats, policy: Floats, successors: Integers, ending_nodes: int
) -> Graph:
    rewards = np.zeros((len(policy), 2, 3))
    for node in range(len(policy)):
        for theirs in range(3):
            for side in range(2):
                for action in range(3):
                    gain = policy[node, theirs] * payoffs[theirs, side, action]
                    rewards[node, side, action] += gain
    chances, action_of = searcher.chances, searcher.action_of
    endings = np.zeros((ending_nodes, 2, 3 + 3 * len(chances)))
    for node in range(ending_nodes):
        for side in range(2):
            for action in range(3):
                endings[node, side, action] = rewards[node, side, action]
    for branch in range(len(chances) if searcher.horizon > 1 else 0):
        for event in range(len(action_of)):
            for side in range(2):
                left, right = chances[branch, event, side, 0], chances[branch, event, side, 1]
                for node in range(ending_nodes if left + right else 0):
                    share, then = policy[node, action_of[event]], successors[node, event]
                    for action in range(3):
                        gain = left * rewards[then, 0, action] + right * rewards[then, 1, action]
                        endings[node, side, 3 + 3 * branch + action] += share * gain
    return Graph(policy, successors, rewards, endings)


@kernel
def action_values(searcher: Searcher, graph: Graph, roots: Integers, belief: Floats) -> Floats:
    """Return her three values, given her belief as [the partner's belief, side] and their plans.

    The search is depth first. It never normalises, because a value is proportional to the weights.
    """
    count, branches, last = len(graph.policy), len(searcher.chances), max(searcher.horizon - 2, 0)
    slots = np.full(count, -1)
    nodes, weights = np.empty((last + 1, count), dtype=np.int64), np.empty((last + 1, count, 2))
    sizes, next_branch = np.zeros(last + 1, dtype=np.int64), np.zeros(last + 1, dtype=np.int64)
    later, sums, values = np.empty((last + 1, branches)), np.empty(3 + 3 * branches), np.empty(3)
    sizes[0] = _merge(belief, roots, slots, nodes[0], weights[0])
    depth = 0
    while depth >= 0:
        size, branch = sizes[depth], next_branch[depth]
        if depth < last and branch < branches and size:
            next_branch[depth] += 1
            sizes[depth + 1] = _advance(
                nodes[depth, :size],
                weights[depth],
                graph.policy,
                graph.successors,
                searcher.chances[branch],
                searcher.action_of,
                slots,
                nodes[depth + 1],
                weights[depth + 1],
            )
            depth += 1
            next_branch[depth] = 0
            continue
        is_ending = depth == last or size == 0
        table = graph.endings if is_ending else graph.rewards
        _weighted_sum(nodes[depth, :size], weights[depth], table, sums)
        for branch in range(branches if is_ending else 0):
            at = 3 + 3 * branch
            later[depth, branch] = max(sums[at], sums[at + 1], sums[at + 2])
        for action in range(3):
            values[action] = sums[action]
        for event in range(len(searcher.action_of)):
            gain = later[depth, searcher.branch_of[event]]
            values[searcher.action_of[event]] += searcher.discount * gain
        depth -= 1
        if depth >= 0:
            later[depth, next_branch[depth] - 1] = max(values[0], values[1], values[2])
    return values


@kernel
def _merge(
    weights: Floats,
    roots: Integers,
    slots: Integers,
    new_nodes: Integers,
    new_weights: Floats,
) -> int:
    """Pool the partner's beliefs that lead to the same plan."""
    size = 0
    for at in range(len(roots)):
        root = roots[at]
        if slots[root] < 0:
            slots[root], new_nodes[size] = size, root
            new_weights[size, 0], new_weights[size, 1] = 0.0, 0.0
            size += 1
        new_weights[slots[root], 0] += weights[at, 0]
        new_weights[slots[root], 1] += weights[at, 1]
    for at in range(size):
        slots[new_nodes[at]] = -1
    return size


@kernel
def _advance(
    nodes: Integers,
    weights: Floats,
    policy: Floats,
    successors: Integers,
    chances: Floats,
    action_of: Integers,
    slots: Integers,
    new_nodes: Integers,
    new_weights: Floats,
) -> int:
    """Write the belief after one step, not normalised, and return its size.

    `slots` is scratch space for each node, and is -1 throughout before and after.
    """
    size = 0
    for event in range(len(chances)):
        stays_left, goes_right = chances[event, 0, 0], chances[event, 0, 1]
        goes_left, stays_right = chances[event, 1, 0], chances[event, 1, 1]
        if stays_left + goes_right + goes_left + stays_right == 0:
            continue
        action = action_of[event]
        for at in range(len(nodes)):
            share = policy[nodes[at], action]
            left = share * (weights[at, 0] * stays_left + weights[at, 1] * goes_left)
            right = share * (weights[at, 0] * goes_right + weights[at, 1] * stays_right)
            if left + right == 0:
                continue
            node = successors[nodes[at], event]
            slot = slots[node]
            if slot < 0:
                slots[node], new_nodes[size] = size, node
                new_weights[size, 0], new_weights[size, 1] = left, right
                size += 1
            else:
                new_weights[slot, 0] += left
                new_weights[slot, 1] += right
    for at in range(size):
        slots[new_nodes[at]] = -1
    return size


@inlined
def _weighted_sum(nodes: Integers, weights: Floats, table: Floats, sums: Floats) -> None:
    for column in range(table.shape[2]):
        sums[column] = 0.0
    for at in range(len(nodes)):
        node, left, right = nodes[at], weights[at, 0], weights[at, 1]
        for column in range(table.shape[2]):
            sums[column] += left * table[node, 0, column] + right * table[node, 1, column]
