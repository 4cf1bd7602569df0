"""Level 2 at a rolling horizon: a belief over the partner's level-1 belief and the tiger's side."""

from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.games.tiger import LISTEN, unpacked
from tomfit.strategies.planning.events import events_under, mirrored
from tomfit.strategies.planning.frame import ACTION_SETS, Frame, noisy_policy, tie_tolerance
from tomfit.strategies.planning.level_1 import CountingPartner, Summarised, summarise
from tomfit.strategies.planning.level_2_kernel import (
    Partner,
    best_sets,
    distinct_plans,
    possible_beliefs,
)
from tomfit.strategies.planning.memory import Memory
from tomfit.strategies.planning.plans import outlook_table
from tomfit.strategies.planning.pooling import pooled
from tomfit.strategies.planning.search import searcher_at
from tomfit.strategies.planning.search_kernel import action_values, graph_of
from tomfit.strategies.strategy import State

# How many of the partner's possible beliefs are told apart.
POOLS = 96
# Each count past the last that changes level 0's actions needs a slip, so few are ever likely.
_MARGIN = 3
# Summaries by history, so that replaying a subject again costs little. At most about 90 MB.
SUMMARIES = Memory(200_000)


class _Belief(NamedTuple):
    # What the partner may believe, as [belief, count, side]; then [belief, side]; [belief, action].
    held: Floats
    weights: Floats
    policy: Floats


class _Lane:
    """A history. It is never changed, so that the replay loop can restore an earlier one."""

    __slots__ = ("belief", "digest", "is_mirrored", "pending")

    def __init__(
        self, digest: bytes, belief: _Belief, pending: tuple[int, ...], is_mirrored: bool | None
    ) -> None:
        self.digest = digest
        # While summaries are remembered, the belief lags behind by these packed steps.
        self.belief, self.pending = belief, pending
        # Pooling could favour a side, so a history and its mirror image are worked out as one.
        # The first step that tells them apart decides which.
        self.is_mirrored = is_mirrored


class Level2(Summarised):
    def __init__(self, frame: Frame, pools: int = POOLS) -> None:
        events = events_under(frame.context.rules)
        self._partner, first = _partner_of(frame)
        self._searcher, self._rewards, self._pools = searcher_at(frame, 2), frame.rewards, pools
        self._chances = np.einsum("ce,efst->cfst", events.fits, events.chances, order="C")
        # Steps that differ only in what she cannot perceive get one code. An empty step gets 0.
        _, codes, kinds = np.unique(events.fits, axis=0, return_index=True, return_inverse=True)
        plain = codes[kinds.ravel()]
        self._plain = plain.tolist()
        self._mirrored = plain[mirrored(unpacked(np.arange(len(plain)))).packed()].tolist()
        belief, summary = self._planned(first[None], np.full((1, 2), 0.5))
        self._summary = _oriented(summary, None)
        self._first = _Lane(_digest(repr((frame, pools)).encode()), belief, (), None)

    def start(self, lanes: int) -> State:
        summary = self._summary[:, None].repeat(lanes, axis=1)
        return {"history": np.full(lanes, self._first), "summary": summary}

    def learn(self, state: State, codes: Integers) -> State:
        for at, code in enumerate(codes.tolist()):
            if self._plain[code]:
                lane, summary = self._extended(state["history"][at], code)
                state["history"][at] = lane
                state["summary"][:, at] = _oriented(summary, lane.is_mirrored)
        return state

    def _extended(self, lane: _Lane, code: int) -> tuple[_Lane, Floats]:
        is_mirrored, plain, image = lane.is_mirrored, self._plain[code], self._mirrored[code]
        if is_mirrored is None and plain != image:
            is_mirrored = image < plain
        code = image if is_mirrored else plain
        digest = _digest(lane.digest + code.to_bytes(2))
        belief, pending = lane.belief, (*lane.pending, code)
        if (known := SUMMARIES.recall(digest)) is not None:
            return _Lane(digest, belief, pending, is_mirrored), np.frombuffer(known)
        for step in pending:
            places, weights = possible_beliefs(self._partner, *belief, self._chances[step])
            places, weights = pooled(places, weights, self._pools)
            belief, summary = self._planned(places[:, :-1].reshape(len(places), -1, 2), weights)
        SUMMARIES.keep(digest, summary.tobytes())
        return _Lane(digest, belief, (), is_mirrored), summary

    def _planned(self, held: Floats, weights: Floats) -> tuple[_Belief, Floats]:
        held, partner, searcher = held.copy(), self._partner, self._searcher
        policy, successors, roots, ending_nodes = distinct_plans(partner, best_sets(partner, held))
        graph = graph_of(searcher, self._rewards, policy, successors, ending_nodes)
        values = action_values(searcher, graph, roots, weights)
        belief = _Belief(held, weights, policy[roots])
        return belief, summarise(values, weights, held[:, :, 0].sum(axis=1), belief.policy)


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


def _digest(text: bytes) -> bytes:
    return blake2b(text, digest_size=16).digest()
