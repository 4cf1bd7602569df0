"""One step of level 2: update the beliefs that the partner may hold, and plan for each of them."""

from typing import NamedTuple

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.compiled import kernel
from tomfit.tiger.planners.level_1 import update_belief

# In pooling, the partner's belief about the tiger counts this much more than one about a count.
_TIGER_WEIGHT = 2.0
# Lighter beliefs are left out: their weights could underflow, and would never matter.
_LIGHTEST = 1e-200


class Partner(NamedTuple):
    """Level 1 as level 2 models her."""

    discount: float
    tolerance: float
    # By event, and then by her branch.
    action_of: Integers
    branch_of: Integers
    branch_listens: Integers
    # Her belief update: the policy of level 0 by count, and [branch, effect, side, next side].
    count_policy: Floats
    chances: Floats
    # Level 0's plan by count, and `outlook_table` with its last two axes joined.
    count_roots: Integers
    outlook: Floats
    # Her probabilities of actions, for each of `ACTION_SETS`.
    set_policy: Floats


@kernel
def possible_beliefs(
    partner: Partner, held: Floats, weights: Floats, policy: Floats, chances: Floats
) -> tuple[Floats, Floats]:
    """Return the partner's beliefs after a step, as places for pooling, with their weights.

    `held` is [belief, count, side], and `chances` is [the partner's event, side, next side].
    """
    branches, states = len(partner.chances), 2 * held.shape[1]
    joint, total = np.zeros((len(held), branches, 2)), 0.0
    for event in range(len(chances)):
        action, branch = partner.action_of[event], partner.branch_of[event]
        for side in range(2):
            left, right = chances[event, 0, side], chances[event, 1, side]
            for at in range(len(held) if left + right else 0):
                weight = policy[at, action] * (weights[at, 0] * left + weights[at, 1] * right)
                joint[at, branch, side] += weight
                total += weight
    places = np.empty((len(held) * branches, states + 1))
    new_weights, posterior = np.empty((len(places), 2)), np.empty((held.shape[1], 2))
    size = 0
    for at in range(len(held)):
        for branch in range(branches):
            left, right = joint[at, branch, 0], joint[at, branch, 1]
            if left + right <= _LIGHTEST * total:
                continue
            update_belief(held[at], partner.count_policy, partner.chances[branch], posterior)
            tiger_left = 0.0
            for count in range(len(posterior)):
                places[size, 2 * count] = posterior[count, 0]
                places[size, 2 * count + 1] = posterior[count, 1]
                tiger_left += posterior[count, 0]
            places[size, states] = _TIGER_WEIGHT * tiger_left
            new_weights[size, 0], new_weights[size, 1] = left / total, right / total
            size += 1
    return places[:size], new_weights[:size]


@kernel
def best_sets(partner: Partner, held: Floats) -> Integers:
    """Return [belief, path]: which of `ACTION_SETS` the partner finds best there.

    The paths that extend path i are numbered from i * branches + 1.
    """
    outlook, branches = partner.outlook, len(partner.chances)
    paths = outlook.shape[2] // 4
    inner = (paths - 1) // branches
    sets = np.empty((len(held), paths), dtype=np.int64)
    merged, sums, best = np.empty((len(outlook), 2)), np.empty(4 * paths), np.empty(paths)
    lefts, listens, rights = sums[:paths], sums[paths : 2 * paths], sums[2 * paths : 3 * paths]
    chances = sums[3 * paths :]
    for at in range(len(held)):
        merged[:], sums[:] = 0.0, 0.0
        for count, root in enumerate(partner.count_roots):
            merged[root, 0] += held[at, count, 0]
            merged[root, 1] += held[at, count, 1]
        for root in range(len(outlook)):
            left, right = merged[root, 0], merged[root, 1]
            for column in range(len(sums) if left + right else 0):
                sums[column] += left * outlook[root, 0, column] + right * outlook[root, 1, column]
        for path in range(paths):
            best[path] = max(lefts[path], listens[path], rights[path])
        for path in range(inner - 1, -1, -1):
            opening, listening = 0.0, 0.0
            for branch in range(branches):
                gain = partner.discount * best[path * branches + 1 + branch]
                if partner.branch_listens[branch]:
                    listening += gain
                else:
                    opening += gain
            lefts[path] += opening
            listens[path] += listening
            rights[path] += opening
            best[path] = max(lefts[path], listens[path], rights[path])
        for path in range(paths):
            bar = best[path] - partner.tolerance * chances[path]
            digits = (lefts[path] >= bar) + 2 * (listens[path] >= bar) + 4 * (rights[path] >= bar)
            sets[at, path] = digits - 1
    return sets


@kernel
def distinct_plans(partner: Partner, sets: Integers) -> tuple[Floats, Integers, Integers, int]:
    """Number the distinct plans, from the last step's up.

    Return their policies and successors, each belief's root, and how many have at most two steps.
    """
    branches, paths, leaves = len(partner.chances), sets.shape[1], len(partner.set_policy)
    stop = (paths - 1) // branches
    most = leaves + len(sets) * stop
    # A plan is its set of actions and then the plan after each branch. A last step's is its set.
    plans, nodes = np.zeros((most, 1 + branches), dtype=np.int64), sets.copy()
    for leaf in range(leaves):
        plans[leaf, 0] = leaf
    count, ending_nodes = leaves, 0
    while stop:
        first = (stop - 1) // branches
        table = np.full(2 * len(sets) * (stop - first) + 1, -1)
        for at in range(len(sets)):
            for path in range(first, stop):
                plans[count, 0] = key = sets[at, path]
                for branch in range(branches):
                    plans[count, 1 + branch] = nodes[at, path * branches + 1 + branch]
                    key = (key * 1_000_003 + plans[count, 1 + branch]) & 0xFFFFFFFFFF
                slot = key % len(table)
                while table[slot] >= 0 and not _are_equal(plans, table[slot], count):
                    slot = (slot + 1) % len(table)
                if table[slot] < 0:
                    table[slot] = count
                    count += 1
                nodes[at, path] = table[slot]
        stop, ending_nodes = first, ending_nodes or count
    policy = np.empty((count, 3))
    successors = np.empty((count, len(partner.branch_of)), dtype=np.int64)
    for node in range(count):
        for action in range(3):
            policy[node, action] = partner.set_policy[plans[node, 0], action]
        for event, branch in enumerate(partner.branch_of):
            successors[node, event] = plans[node, 1 + branch]
    return policy, successors, nodes[:, 0].copy(), ending_nodes or count


@kernel
def _are_equal(rows: Integers, one: int, other: int) -> bool:
    differences = 0
    for column in range(rows.shape[1]):
        differences |= rows[one, column] ^ rows[other, column]
    return differences == 0
