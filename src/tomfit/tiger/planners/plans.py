"""A modelled partner's plans: what she will do, after each event, as her horizon counts down.

Two beliefs with the same plan are the same to whoever plays with her, so the plans are all that
the level above needs, and there are far fewer of them than beliefs.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from tomfit.arrays import Floats, Integers
from tomfit.tiger.planners.events import Events, events_under
from tomfit.tiger.planners.frame import ACTION_SETS, Frame, best_actions, noisy_policy
from tomfit.tiger.planners.lone import lone_stages
from tomfit.tiger.rules import LEFT, LISTEN

# Beliefs planned for at once: it bounds the memory.
_BATCH = 4096


@dataclass(frozen=True)
class Layer:
    """Nodes, each with its probabilities of actions and the node that follows each event."""

    policy: Floats
    successors: Integers


@dataclass(frozen=True)
class Plans:
    # From the full horizon down to one step to go. Each layer's successors are in the next.
    layers: list[Layer]
    # For each belief that was planned for, its node in the first layer.
    roots: Integers


def _count_successors(events: Events, reach: int) -> Integers:
    """Return where each event takes a level-0 player. Node `reach` is the count of 0."""
    heard = np.arange(2 * reach + 1)[:, None] + np.where(events.steps.growl == LEFT, 1, -1)
    return np.where(events.steps.action == LISTEN, heard.clip(0, 2 * reach), reach)


def level_0_plans(frame: Frame, reach: int) -> Plans:
    """Plan for the counts from -reach to reach."""
    after = _count_successors(events_under(frame.context.rules), reach)
    nodes, layers = np.zeros(len(after), dtype=np.int64), []
    for values in lone_stages(frame.context, frame.horizon, frame.discount, reach):
        register = _Register()
        nodes = register.nodes(best_actions(values, frame.context.payoffs.alone), nodes[after])
        layers.append(register.layer(frame.noise))
    return Plans(layers[::-1], nodes)


def level_1_plans(frame: Frame) -> Plans:
    """Plan from even beliefs, for every event, expected or not."""
    partner = level_0_plans(frame.doubting, frame.horizon)
    events, layers = events_under(frame.context.rules), partner.layers
    branch_of = events.branches(1)[1]
    updates = _updates(events, layers)
    rewards = [expected_rewards(frame, layer).reshape(-1, 3) for layer in layers]
    registers = [_Register() for _ in layers]

    def plan(held: Floats, depth: int) -> tuple[Integers, Floats]:
        if len(held) > _BATCH and depth < len(updates):
            parts = [plan(held[at : at + _BATCH], depth) for at in range(0, len(held), _BATCH)]
            return np.concatenate([p[0] for p in parts]), np.concatenate([p[1] for p in parts])
        values = np.einsum("bs,sa->ba", held, rewards[depth])
        successors = None
        if depth < len(updates):
            chances, posteriors = updates[depth](held)
            nodes, later = plan(posteriors.reshape(chances.size, -1), depth + 1)
            gains = frame.discount * chances * later.max(axis=1).reshape(chances.shape)
            for action, branch in zip(events.steps.action, branch_of, strict=True):
                values[:, action] += gains[:, branch]
            successors = nodes.reshape(chances.shape)[:, branch_of]
        is_best = best_actions(values, frame.context.payoffs.joint)
        if successors is None:
            # The last layer is by far the widest, and its plans are just the 7 sets of actions.
            registers[depth].nodes(ACTION_SETS, np.zeros((7, len(branch_of)), dtype=np.int64))
            return is_best @ np.array([1, 2, 4]) - 1, values
        return registers[depth].nodes(is_best, successors), values

    even = np.zeros((len(layers[0].policy), 2))
    even[partner.roots[frame.horizon]] = 0.5
    roots = plan(even.reshape(1, -1), 0)[0]
    return Plans([register.layer(frame.noise) for register in registers], roots)


def outlook_table(frame: Frame, partner: Plans) -> Floats:
    """Return all that level 1 needs in order to plan, as linear functions of her belief.

    It is [the partner's node, side, quantity, path]. Paths are the sequences of her branches,
    shortest first. The quantities are her three rewards at the end of the path, each times the
    path's probability, and then that probability.
    """
    layers = partner.layers
    updates = _updates(events_under(frame.context.rules), layers)
    parts: list[Floats] = []
    for depth in reversed(range(len(layers))):
        states = 2 * len(layers[depth].policy)
        now = np.ones((states, 1, 4))
        now[:, 0, :3] = expected_rewards(frame, layers[depth]).reshape(states, 3)
        by_branch = [
            updates[depth].moves.reshape((-1, len(part))).tocsr() @ part.reshape(len(part), -1)
            for part in parts
        ]
        parts = [now, *(part.reshape(states, -1, 4) for part in by_branch)]
    table = np.concatenate(parts, axis=1).transpose(0, 2, 1)
    return np.ascontiguousarray(table.reshape(len(layers[0].policy), 2, 4, -1))


def expected_rewards(frame: Frame, layer: Layer) -> Floats:
    """Return her payoff as [the partner's node, the tiger's side, her action]."""
    return np.einsum("np,psa->nsa", layer.policy, frame.rewards)


class _Update:
    """The level-1 belief update, for every branch at once. States are (node, side), flattened."""

    def __init__(self, events: Events, layer: Layer, later_nodes: int) -> None:
        self._states = 2 * later_nodes
        chances = events.chances[events.branches(1)[0]]
        weights = np.einsum("ne,best->nbest", layer.policy[:, events.steps.action], chances)
        node, branch, event, side, later_side = where = np.nonzero(weights)
        targets = branch * self._states + 2 * layer.successors[node, event] + later_side
        shape = (2 * len(layer.policy), len(chances) * self._states)
        # Sparse products, unlike those of BLAS, give the same bits whatever the number of threads.
        self.moves = sparse.csr_array((weights[where], (2 * node + side, targets)), shape=shape)

    def __call__(self, beliefs: Floats) -> tuple[Floats, Floats]:
        """Return the probability of each branch, and the beliefs as [belief, branch, state]."""
        joint = np.ascontiguousarray(beliefs @ self.moves).reshape(len(beliefs), -1, self._states)
        chances = joint.sum(axis=2)
        return chances, joint / chances[:, :, None]


def _updates(events: Events, layers: list[Layer]) -> list[_Update]:
    return [_Update(events, layer, len(later.policy)) for layer, later in pairwise(layers)]


class _Register:
    """Numbers the distinct plans of one layer."""

    def __init__(self) -> None:
        self._numbers: dict[bytes, int] = {}

    def nodes(self, is_best: np.ndarray, successors: Integers) -> Integers:
        rows = np.ascontiguousarray(np.hstack([is_best, successors]), dtype=np.int32)
        keys = rows.view(f"V{rows[0].nbytes}").ravel().tolist()
        return np.array([self._numbers.setdefault(key, len(self._numbers)) for key in keys])

    def layer(self, noise: float) -> Layer:
        rows = np.frombuffer(b"".join(self._numbers), np.int32).reshape(len(self._numbers), -1)
        return Layer(noisy_policy(rows[:, :3], noise), rows[:, 3:].copy())
