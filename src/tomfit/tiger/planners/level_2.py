"""Level 2 at a rolling horizon: a belief over the partner's level-1 belief and the tiger's side."""

from dataclasses import dataclass

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.strategies.strategy import State
from tomfit.tiger.planners.events import events_under, mirrored
from tomfit.tiger.planners.frame import ACTION_SETS, Frame, noisy_policy, tie_tolerance
from tomfit.tiger.planners.level_1 import CountingPartner, Summarised, summarise
from tomfit.tiger.planners.level_2_kernel import (
    Partner,
    best_sets,
    distinct_plans,
    possible_beliefs,
)
from tomfit.tiger.planners.plans import outlook_table
from tomfit.tiger.planners.pooling import pooled
from tomfit.tiger.planners.search import searcher_at
from tomfit.tiger.planners.search_kernel import action_values, graph_of
from tomfit.tiger.rules import LISTEN, unpacked

# How many of the partner's possible beliefs are told apart, by default.
POOLS = 96
# Each count past the last that changes level 0's actions needs a slip, so few are ever likely.
_MARGIN = 3


@dataclass(frozen=True, slots=True)
class _Belief:
    """One lane's. It never changes, so lanes share it, and the replay loop can restore it."""

    # What the partner may believe, as [belief, count, side]; then [belief, side]; [belief, action].
    held: Floats
    weights: Floats
    policy: Floats
    # Pooling could favour a side, so a history and its mirror image are worked out as one.
    # The first step that tells them apart decides which.
    is_mirrored: bool | None
    summary: Floats


class Level2(Summarised):
    def __init__(self, frame: Frame, pools: int) -> None:
        events = events_under(frame.context.rules)
        self._partner, first = _partner_of(frame)
        self._searcher, self._rewards, self._pools = searcher_at(frame, 2), frame.rewards, pools
        self._chances = np.einsum("ce,efst->cfst", events.fits, events.chances, order="C")
        # Steps that differ only in what she cannot perceive get one code. An empty step gets 0.
        _, codes, kinds = np.unique(events.fits, axis=0, return_index=True, return_inverse=True)
        plain = codes[kinds.ravel()]
        self._plain = plain.tolist()
        self._mirrored = plain[mirrored(unpacked(np.arange(len(plain)))).packed()].tolist()
        self._first = self._planned(first[None], np.full((1, 2), 0.5), None)

    def start(self, lanes: int) -> State:
        summary = self._first.summary[:, None].repeat(lanes, axis=1)
        return {"beliefs": np.full(lanes, self._first), "summary": summary}

    def learn(self, state: State, codes: Integers) -> State:
        for lane, code in enumerate(codes.tolist()):
            if self._plain[code]:
                belief = self._updated(state["beliefs"][lane], code)
                state["beliefs"][lane], state["summary"][:, lane] = belief, belief.summary
        return state

    def _updated(self, belief: _Belief, code: int) -> _Belief:
        is_mirrored, plain, image = belief.is_mirrored, self._plain[code], self._mirrored[code]
        if is_mirrored is None and plain != image:
            is_mirrored = image < plain
        chances = self._chances[image if is_mirrored else plain]
        places, weights = possible_beliefs(
            self._partner, belief.held, belief.weights, belief.policy, chances
        )
        if not len(places):  # The record fits no event.
            return belief
        places, weights = pooled(places, weights, self._pools)
        return self._planned(places[:, :-1].reshape(len(places), -1, 2), weights, is_mirrored)

    def _planned(self, held: Floats, weights: Floats, is_mirrored: bool | None) -> _Belief:
        held, partner, searcher = held.copy(), self._partner, self._searcher
        policy, successors, roots, ending_nodes = distinct_plans(partner, best_sets(partner, held))
        graph = graph_of(searcher, self._rewards, policy, successors, ending_nodes)
        values = action_values(searcher, graph, roots, weights)
        summary = summarise(values, weights, held[:, :, 0].sum(axis=1), policy[roots])
        return _Belief(held, weights, policy[roots], is_mirrored, _oriented(summary, is_mirrored))


def _partner_of(frame: Frame) -> tuple[Partner, Floats]:
    """Return the model of the partner, and her first belief."""
    events, counting = events_under(frame.context.rules), CountingPartner(frame, _MARGIN)
    distinct, branch_of = events.branches(1)
    outlook = outlook_table(frame, counting.plans)
    partner = Partner(
        frame.discount,
        tie_tolerance(frame.context.payoffs.joint),
        events.steps.action,
        branch_of,
        (events.steps.action[distinct] == LISTEN).astype(np.int64),
        counting.policy,
        counting.chances[distinct],
        counting.plans.roots,
        outlook.reshape(len(outlook), 2, -1),
        noisy_policy(ACTION_SETS, frame.noise),
    )
    return partner, counting.first


def _oriented(summary: Floats, is_mirrored: bool | None) -> Floats:
    if is_mirrored is False:
        return summary
    image = summary[[2, 1, 0, 3, 4, 7, 6, 5]]
    image[3:5] = 1 - image[3:5]
    return image if is_mirrored else (summary + image) / 2
