"""The planners as learners with a rolling horizon."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache

import cloudpickle
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from making import reference
from planning_oracle import Oracle
from planning_play import played, replayed
from scipy.special import log_softmax, logsumexp

from tomfit.errors import TomfitError
from tomfit.inference.evidence.tasks import block_fits
from tomfit.play.histories import MOVE, Histories
from tomfit.tiger.api.solving import solve
from tomfit.tiger.planners import check_feasible, level_1, level_2, planner
from tomfit.tiger.planners.frame import Frame
from tomfit.tiger.planners.level_1 import CountingPartner, Level1, update_belief
from tomfit.tiger.planners.level_2 import Level2
from tomfit.tiger.planners.pooling import pooled
from tomfit.tiger.rules import (
    LEFT,
    LISTEN,
    OPEN_LEFT,
    OPEN_RIGHT,
    PAYOFFS,
    RIGHT,
    RULES,
    SILENCE,
    UNKNOWN,
    Context,
    Step,
    unpacked,
)

REFERENCE = reference("tiger")


def context_of(rules, payoffs="competitive_2022"):
    return Context(RULES[rules], PAYOFFS[payoffs])


def listens(growl, creak):
    return LISTEN, growl, creak, UNKNOWN, UNKNOWN


def codes_of(history):
    return Step(*np.array(history).T).packed()[:, None]


def summaries(learner, context, history):
    """Return the values and the columns of `predict`, before each step and after the last."""
    state, rows = learner.start(context, {}, 1), []
    for code in [*codes_of(history), np.zeros(1, dtype=np.int16)]:
        columns = [*learner.describe(state, context).values()]
        if learner.predict_other and not context.is_alone:
            columns += [*learner.predict_other(state, context, {})]
        rows.append(np.vstack([learner.value(state, context, {}), *columns])[:, 0])
        state = learner.learn(state, context, {}, unpacked(code).action, code)
    return np.array(rows)


def literal_summaries(level, context, horizon, noise, history):
    oracle = Oracle(context, 0.95, noise)
    beliefs = [oracle.first(level)]
    for action, *percept in history:
        beliefs.append(oracle.updated(level, beliefs[-1], action, tuple(percept), horizon))
    return np.array([oracle.summary(level, belief, horizon) for belief in beliefs])


HISTORY = [
    listens(RIGHT, SILENCE),
    listens(RIGHT, SILENCE),
    (OPEN_LEFT, UNKNOWN, UNKNOWN, RIGHT, LISTEN),
    listens(UNKNOWN, LEFT),
    listens(LEFT, UNKNOWN),
    (OPEN_RIGHT, LEFT, RIGHT, LEFT, UNKNOWN),
    *[listens(LEFT, SILENCE)] * 6,
    (OPEN_RIGHT, UNKNOWN, SILENCE, UNKNOWN, OPEN_LEFT),
    listens(RIGHT, RIGHT),
]


def test_level_1_updates_her_belief_as_in_the_reference_example():
    context = context_of("textbook", "neutral")
    partners = [CountingPartner(Frame(context, steps, 1.0), margin=9) for steps in (3, 2, 1)]
    middles = [slice(len(one.beliefs) // 2 - 4, len(one.beliefs) // 2 + 5) for one in partners]
    belief, counts = partners[0].first[middles[0]].copy(), partners[0].beliefs[middles[0]]
    events = {("GL", "S"): 3, ("GL", "CR"): 2}
    examples = REFERENCE["level1_belief_example"]
    for partner, middle, example in zip(partners, middles, examples, strict=True):
        chances = partner.chances[events[tuple(example["obs"])]]
        update_belief(belief.copy(), partner.policy[middle], chances, belief)
        expected = np.zeros_like(belief)
        for entry in example["posterior"]:
            expected[abs(counts - entry["b_j"]) < 1e-6, int(entry["s"] == "TR")] = entry["p"]
        assert belief == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize(
    ("level", "horizon", "noise"), [(0, 3, 0.05), (1, 1, 0.2), (1, 2, 0), (1, 3, 0.05)]
)
def test_levels_0_and_1_follow_the_literal_equations(level, horizon, noise, rules):
    context, learner = context_of(rules), planner(level, horizon, 0.95, noise).learner
    expected = literal_summaries(level, context, horizon, noise, HISTORY)
    assert summaries(learner, context, HISTORY) == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize(
    ("horizon", "noise", "history"),
    [
        (1, 0.05, HISTORY[:3]),
        (1, 0.3, HISTORY[4:6]),
        (2, 0.05, HISTORY[1:3]),
        (3, 0.05, HISTORY[:1]),
    ],
)
def test_level_2_follows_the_literal_equations_on_short_histories(horizon, noise, history, rules):
    context, learner = context_of(rules), planner(2, horizon, 0.95, noise).learner
    expected = literal_summaries(2, context, horizon, noise, history)
    assert summaries(learner, context, history) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("level", [1, 2])
def test_the_first_values_against_a_faultless_partner_are_the_solvers(level, rules):
    context, learner = context_of(rules), planner(level, 4, 0.9, partner_noise=0).learner
    expected = solve(level, 4, rules, "competitive_2022", 0.9).action_values
    values = learner.value(learner.start(context, {}, 1), context, {})
    assert values[:, 0] == pytest.approx(list(expected.values()))


def trace(solved, codes):
    state, values = solved.start(codes.shape[1]), []
    for row in codes:
        values.append(solved.value(state))
        state = solved.learn(state, row)
    return np.array(values)


TEMPERATURES = np.array([1.0, 3.0])


@cache
def long_histories(rules):
    context = context_of(rules, "competitive")
    return context, played(planner(1), planner(1), context, 50, TEMPERATURES)


@pytest.mark.parametrize("rules", RULES)
def test_pooling_moves_values_and_likelihoods_by_no_more_than_the_manual_says(rules):
    context, codes = long_histories(rules)
    frame, actions = Frame(context, 3, 0.95, 0.05), unpacked(codes).action[:, None]
    usual, finer = (trace(Level2(frame, pools), codes) for pools in (level_2.POOLS, 1024))
    logs = log_softmax(usual / TEMPERATURES, axis=1) - log_softmax(finer / TEMPERATURES, axis=1)
    assert 0 < np.abs(usual - finer).mean() < 0.2
    assert np.abs(np.take_along_axis(logs, actions, axis=1).sum(axis=0)).max() < 1


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize(("discount", "noise"), [(0.95, 0.05), (1.0, 0.05), (0.95, 0.6)])
def test_capping_the_partners_count_changes_nothing_that_matters(
    discount, noise, rules, monkeypatch
):
    context, codes = long_histories(rules)
    frame = Frame(context, 3, discount, noise)
    usual = trace(Level1(frame), codes)
    monkeypatch.setattr(level_1, "_MARGIN", level_2._MARGIN)
    assert trace(Level1(frame), codes) == pytest.approx(usual, abs=1e-3)
    monkeypatch.setattr(level_1, "_MARGIN", len(codes))
    assert trace(Level1(frame), codes) == pytest.approx(usual, abs=1e-9)


@given(st.integers(0, 2**32), st.integers(1, 12))
def test_pooling_keeps_the_total_weight_and_the_mean_belief(seed, most):
    random = np.random.default_rng(seed)
    places, weights = random.random((8, 5))[random.integers(8, size=30)], random.random((30, 2))
    means, totals = pooled(places, weights, most)
    assert len(means) == min(most, len(np.unique(places, axis=0)))
    assert totals.sum(axis=0) == pytest.approx(weights.sum(axis=0))
    assert totals.sum(axis=1) @ means == pytest.approx(weights.sum(axis=1) @ places)


STEPS = st.tuples(
    st.sampled_from([OPEN_LEFT, LISTEN, LISTEN, OPEN_RIGHT]),
    st.integers(UNKNOWN, RIGHT),
    st.integers(UNKNOWN, SILENCE),
    st.integers(UNKNOWN, RIGHT),
    st.integers(UNKNOWN, OPEN_RIGHT),
)
HISTORIES = st.lists(STEPS, min_size=4, max_size=12)
LEVELS, RULE_NAMES = st.integers(0, 2), st.sampled_from(sorted(RULES))


@given(LEVELS, RULE_NAMES, HISTORIES)
def test_exchanging_left_and_right_exchanges_the_values(level, rules, history):
    door, side = {0: 2, 2: 0}, {0: 1, 1: 0}
    swaps = (door, side, side, side, door)
    image = [[swap.get(x, x) for swap, x in zip(swaps, step, strict=True)] for step in history]
    learner, context = planner(level).learner, context_of(rules)
    one, other = (summaries(learner, context, steps) for steps in (history, image))
    assert one[:, :3] == pytest.approx(other[:, 2::-1], abs=1e-9)
    assert one[:, 3:5] == pytest.approx(1 - other[:, 3:5], abs=1e-9)
    assert one[:, 5:] == pytest.approx(other[:, :4:-1], abs=1e-9)


@given(LEVELS, RULE_NAMES, HISTORIES, HISTORIES)
def test_a_lane_does_not_depend_on_other_lanes(level, rules, one, other):
    learner, context = planner(level).learner, context_of(rules)
    codes = np.zeros((12, 3), dtype=np.int16)
    for lane, history in enumerate([one[:3] + other[3:], one, other]):
        codes[: len(history), lane] = codes_of(history)[:, 0]
    alone = replayed(learner, context, codes[:, 1:2])
    assert np.array_equal(replayed(learner, context, codes)[..., 1:2], alone)
    assert np.array_equal(replayed(learner, context, codes[:, ::-1])[..., 1:2], alone)


@pytest.mark.parametrize("level", [0, 1, 2])
def test_an_empty_step_changes_nothing(level):
    learner, context, codes = planner(level).learner, context_of("experiment"), codes_of(HISTORY)
    padded = replayed(learner, context, np.insert(codes, 2, 0, axis=0))
    assert np.array_equal(np.delete(padded, 2, axis=0), replayed(learner, context, codes))


@settings(max_examples=40)
@given(LEVELS, RULE_NAMES, st.sampled_from([0.5, 1.0]), st.sampled_from([0.0, 1.0]), HISTORIES)
def test_impossible_observations_leave_proper_beliefs(level, rules, growl, creak, history):
    context = Context(replace(RULES[rules], growl=growl, creak=creak), PAYOFFS["cooperative"])
    rows = summaries(planner(level, partner_noise=0).learner, context, history * 3)
    assert np.isfinite(rows).all()
    assert (np.abs(rows[:, 3:] - 0.5) <= 0.5 + 1e-12).all()
    assert rows[:, 5:].sum(axis=1) == pytest.approx(min(level, 1))


@pytest.mark.parametrize("level", [1, 2])
def test_no_action_of_the_partner_is_foreseen_as_impossible(level):
    learner, context = planner(level, partner_noise=0.06).learner, context_of("experiment")
    state = learner.start(context, {}, 1)
    assert learner.predict_other(state, context, {})[:, 0] == pytest.approx([0.02, 0.96, 0.02])
    for code in codes_of(HISTORY):
        state = learner.learn(state, context, {}, unpacked(code).action, code)
        predicted = learner.predict_other(state, context, {})[:, 0]
        assert predicted.min() > 0.02 - 1e-12


@pytest.mark.parametrize("level", [1, 2])
def test_alone_every_level_is_the_pomdp(level):
    context = replace(context_of("experiment"), is_alone=True)
    expected = literal_summaries(0, context, 3, 0, HISTORY)
    assert summaries(planner(level).learner, context, HISTORY) == pytest.approx(expected)


def test_the_pomdp_can_be_fitted_at_an_infinite_horizon():
    rows = summaries(planner(0, None).learner, context_of("textbook", "neutral"), HISTORY)
    expected = REFERENCE["level0"]["classic"]["discount_0.95"]["inf"]["value"]
    assert rows[0, LISTEN] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("level", [0, 1, 2])
def test_pickled_planners_in_threads_give_the_same_bits(level):
    context, codes = long_histories("experiment")
    strategy = planner(level)
    expected, pickled = replayed(strategy.learner, context, codes), cloudpickle.dumps(strategy)
    with ThreadPoolExecutor(2) as pool:
        learners = [cloudpickle.loads(pickled).learner for _ in range(2)]
        results = list(pool.map(lambda learner: replayed(learner, context, codes), learners))
    assert all(np.array_equal(result, expected) for result in results)
    assert len(pickled) < 20_000


@pytest.mark.parametrize("level", [0, 1, 2])
def test_the_evidence_is_the_mean_likelihood_over_the_prior_of_the_temperature(level):
    context, codes = long_histories("experiment")
    strategy, actions = planner(level), unpacked(codes).action
    # The second block is the shorter, so the replay loop pads it.
    blocks = [(actions[:, 0], codes[:, 0]), (actions[:20, 1], codes[:20, 1])]
    histories = Histories(
        (context,),
        np.array([0, 2]),
        np.array([0, 50, 70]),
        np.zeros(2, dtype=np.int64),
        *(np.concatenate(parts).astype(MOVE) for parts in zip(*blocks, strict=True)),
    )
    (block,) = block_fits(histories, strategy, 1e-3, False)
    values = replayed(strategy.learner, context, codes)[..., None]
    logs = log_softmax(values / (0.05 * 1000 ** ((np.arange(2000) + 0.5) / 2000)), axis=1)
    chosen = np.take_along_axis(logs, actions[:, None, :, None], axis=1)[:, 0]
    expected = logsumexp(chosen[:, 0].sum(axis=0) + chosen[:20, 1].sum(axis=0)) - np.log(2000)
    assert block.finish().log_evidence == pytest.approx([expected], abs=2e-3)


def test_strategies_of_one_name_differ_by_their_settings():
    settings = [{}, {"horizon": 2}, {"discount": 0.9}, {"partner_noise": 0.1}, {"pools": 9}]
    assert len({planner(2, **one).variant for one in settings}) == len(settings)
    assert [(planner(level).name, planner(level).has_theory_of_mind) for level in range(3)] == [
        ("pomdp", False),
        ("ipomdp1", True),
        ("ipomdp2", True),
    ]


@pytest.mark.parametrize(("level", "longest"), [(1, 6), (2, 4)])
def test_a_horizon_too_long_to_fit_is_refused_with_an_estimate(level, longest):
    context = context_of("experiment")
    check_feasible(level, longest, context)
    check_feasible(level, 50, replace(context, is_alone=True))
    with pytest.raises(TomfitError, match=rf"would take about .* at most {longest}\."):
        check_feasible(level, longest + 1, context)
    with pytest.raises(TomfitError, match="would take about"):
        planner(level, 50).learner.start(context, {}, 1)
