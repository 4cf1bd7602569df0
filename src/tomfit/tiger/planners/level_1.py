"""Level 1 at a rolling horizon: a belief over the partner's count and the tiger's side."""

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.compiled import kernel
from tomfit.strategies.strategy import State
from tomfit.tiger.planners.events import events_under
from tomfit.tiger.planners.frame import Frame, best_actions, noisy_policy
from tomfit.tiger.planners.level_0 import LONGEST_COUNT
from tomfit.tiger.planners.lone import certain_count, count_beliefs, lone_stages
from tomfit.tiger.planners.plans import level_0_plans
from tomfit.tiger.planners.search import flattened, searcher_at
from tomfit.tiger.planners.search_kernel import Graph, Searcher, action_values
from tomfit.tiger.rules import LEFT, LISTEN, OPEN_LEFT, OPEN_RIGHT, UNKNOWN, unpacked

# A summary is the three action values, these two, and the three actions that she predicts.
_COLUMNS = ("belief", "partner_belief")
SUMMARY = 8
_MARGIN = _LONGEST_MARGIN = 32
_RARE = 1e-5
# What the partner's event does to her count: she hears a growl, or opens a door.
_UP, _DOWN, _OPENS_LEFT, _OPENS_RIGHT = range(4)


class CountingPartner:
    """Level 0 as level 1 models her.

    Her count stops growing at least `margin` beyond the last one at which her actions change.
    """

    def __init__(self, frame: Frame, margin: int) -> None:
        reach, events = _count_cap(frame, margin), events_under(frame.context.rules)
        self.plans = level_0_plans(frame, reach)
        self.policy = self.plans.layers[0].policy[self.plans.roots]
        self.beliefs = count_beliefs(frame.context.rules.growl, np.arange(-reach, reach + 1))
        # Level 1's first belief, as [count, side].
        self.first = np.zeros((len(self.beliefs), 2))
        self.first[reach] = 0.5
        action, growl = events.steps.action, events.steps.growl
        effects = np.select(
            [action == OPEN_LEFT, action == OPEN_RIGHT, growl == LEFT],
            [_OPENS_LEFT, _OPENS_RIGHT, _UP],
            _DOWN,
        )
        # [level 1's event, the effect on the count, side, next side]
        self.chances = np.einsum("efst,fk->ekst", events.chances, np.eye(4)[effects], order="C")


def _count_cap(frame: Frame, margin: int) -> int:
    reach = int(min(certain_count(frame.context.rules.growl), LONGEST_COUNT))
    stages = np.array(lone_stages(frame.context, frame.horizon, frame.discount, reach))
    is_best = best_actions(stages[:, reach:], frame.context.payoffs.alone)
    changes = np.flatnonzero((is_best[:, 1:] != is_best[:, :-1]).any(axis=(0, 2)))
    # Usually only slips take her further. But she may tie, or never open, and then goes on.
    goes_on = noisy_policy(is_best[-1, -1], frame.noise)[LISTEN] ** np.arange(_LONGEST_MARGIN)
    return int(changes.max(initial=0)) + 1 + max(margin, int((goes_on > _RARE).sum()))


class Summarised:
    """Reads a state that keeps, under "summary", all that can be asked of each lane."""

    def value(self, state: State) -> Floats:
        return state["summary"][:3].copy()

    def describe(self, state: State) -> dict[str, Floats]:
        return dict(zip(_COLUMNS, state["summary"][3:5].copy(), strict=True))

    def predict_other(self, state: State) -> Floats:
        return state["summary"][-3:].copy()


class Level1(Summarised):
    def __init__(self, frame: Frame) -> None:
        partner, searcher = CountingPartner(frame, _MARGIN), searcher_at(frame, 1)
        graph, roots = flattened(frame, searcher, partner.plans)
        fits = events_under(frame.context.rules).fits
        chances = np.einsum("ce,ekst->ckst", fits, partner.chances, order="C")
        self._tables = (chances, partner.policy, partner.beliefs, searcher, graph, roots)
        values = action_values(searcher, graph, roots, partner.first)
        self._first = partner.first
        self._summary = summarise(values, partner.first, partner.beliefs, partner.policy)

    def start(self, lanes: int) -> State:
        # Lanes are the last axis, but the slowest in memory, since the kernel takes them in turn.
        firsts = {"beliefs": self._first, "summary": self._summary}
        return {name: first[None].repeat(lanes, axis=0).T for name, first in firsts.items()}

    def learn(self, state: State, codes: Integers) -> State:
        beliefs, summary = (np.ascontiguousarray(state[name].T) for name in ("beliefs", "summary"))
        lanes = np.flatnonzero(unpacked(codes).action != UNKNOWN)
        _learn(beliefs, summary, lanes, codes.astype(np.int64), *self._tables)
        return {"beliefs": beliefs.T, "summary": summary.T}


@kernel
def _learn(
    beliefs: Floats,
    summaries: Floats,
    lanes: Integers,
    codes: Integers,
    chances: Floats,
    policy: Floats,
    partner_beliefs: Floats,
    searcher: Searcher,
    graph: Graph,
    roots: Integers,
) -> None:
    for lane in lanes:
        belief = beliefs[lane]
        update_belief(belief.copy(), policy, chances[codes[lane]], belief)
        values = action_values(searcher, graph, roots, belief)
        for at, entry in enumerate(summarise(values, belief, partner_beliefs, policy)):
            summaries[lane, at] = entry


@kernel
def update_belief(belief: Floats, policy: Floats, chances: Floats, posterior: Floats) -> None:
    """Write level 1's belief after one event. A record that fits no event changes nothing."""
    top, total = len(belief) - 1, 0.0
    for count in range(top + 1):
        posterior[count, 0], posterior[count, 1] = 0.0, 0.0
    for side in range(2):
        opened = 0.0
        for count in range(top + 1):
            left, right = belief[count, 0], belief[count, 1]
            up = left * chances[_UP, 0, side] + right * chances[_UP, 1, side]
            down = left * chances[_DOWN, 0, side] + right * chances[_DOWN, 1, side]
            posterior[min(count + 1, top), side] += policy[count, LISTEN] * up
            posterior[max(count - 1, 0), side] += policy[count, LISTEN] * down
            total += policy[count, LISTEN] * (up + down)
            one = left * chances[_OPENS_LEFT, 0, side] + right * chances[_OPENS_LEFT, 1, side]
            other = left * chances[_OPENS_RIGHT, 0, side] + right * chances[_OPENS_RIGHT, 1, side]
            opened += policy[count, OPEN_LEFT] * one + policy[count, OPEN_RIGHT] * other
        posterior[top // 2, side] += opened
        total += opened
    for count in range(top + 1):
        for side in range(2):
            posterior[count, side] = (
                posterior[count, side] / total if total else belief[count, side]
            )


@kernel
def summarise(values: Floats, belief: Floats, partner_beliefs: Floats, policy: Floats) -> Floats:
    summary = np.zeros(SUMMARY)
    for action in range(3):
        summary[action] = values[action]
    for at in range(len(belief)):
        weight = belief[at, 0] + belief[at, 1]
        summary[3] += belief[at, 0]
        summary[4] += weight * partner_beliefs[at]
        for action in range(3):
            summary[5 + action] += weight * policy[at, action]
    return summary
