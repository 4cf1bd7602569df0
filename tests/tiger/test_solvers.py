"""The exact solutions of the POMDP and the I-POMDPs."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import reference
from planning_oracle import Oracle
from planning_play import draw, world_step

from tomfit.errors import TomfitError
from tomfit.tiger.api.solving import solve
from tomfit.tiger.planners.events import events_under
from tomfit.tiger.planners.frame import Frame
from tomfit.tiger.planners.lone import lone_values
from tomfit.tiger.planners.plans import level_0_plans, level_1_plans
from tomfit.tiger.planners.search import flattened, searcher_at
from tomfit.tiger.planners.search_kernel import action_values
from tomfit.tiger.rules import LISTEN, OPEN_RIGHT, OUTCOMES, PAYOFFS, RULES, Context, Payoffs

REFERENCE = reference("tiger")
LEVEL_0_TASKS = {
    "classic": ("textbook", "neutral"),
    "experiment_original": ("experiment", "neutral"),
    "experiment_modified": ("experiment", "neutral_2022"),
}


def level_0_cases(task):
    for discount in (1, 0.95, 0.75):
        for key, expected in REFERENCE["level0"][task][f"discount_{discount}"].items():
            yield None if key == "inf" else int(key[1:]), discount, expected


def values_of(solution):
    return list(solution.action_values.values())


@pytest.mark.parametrize("task", LEVEL_0_TASKS)
def test_level_0_has_the_reference_values(task):
    for horizon, discount, expected in level_0_cases(task):
        value = solve(0, horizon, *LEVEL_0_TASKS[task], discount).value
        assert value == pytest.approx(expected["value"], abs=1e-6)


@pytest.mark.parametrize("task", LEVEL_0_TASKS)
def test_level_0_opens_above_the_reference_thresholds(task):
    rules, payoffs = LEVEL_0_TASKS[task]

    def gain_from_opening(belief, horizon, discount):
        context = Context(RULES[rules], PAYOFFS[payoffs])
        values = lone_values(context, horizon, discount, prior=belief)[0]
        return values[OPEN_RIGHT] - values[LISTEN]

    for horizon, discount, expected in level_0_cases(task):
        threshold = expected["open_right_above"]
        if threshold is None:
            assert max(gain_from_opening(b, horizon, discount) for b in (0.9, 0.99, 1)) < 1e-9
        else:
            assert gain_from_opening(threshold - 1e-6, horizon, discount) < 1e-9
            assert gain_from_opening(threshold + 1e-6, horizon, discount) > 1e-9


@pytest.mark.parametrize("growl", [0.5, 0.55, 0.85, 1])
def test_the_infinite_horizon_is_the_limit_of_long_ones(growl):
    endless, long = (solve(0, steps, discount=0.9, growl=growl) for steps in (None, 300))
    assert values_of(endless) == pytest.approx(values_of(long), abs=1e-9)


def test_a_sure_growl_is_worth_listening_once_and_opening():
    value = solve(0, None, discount=0.999, growl=1).value
    assert value == pytest.approx((-1 + 0.999 * 10) / (1 - 0.999**2))


@pytest.mark.parametrize("task", REFERENCE["level1"])
def test_level_1_has_the_reference_values(task):
    for key, expected in REFERENCE["level1"][task].items():
        assert solve(1, int(key[1:]), *task.split()).value == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("rules", "payoffs", "horizon", "discount"),
    [
        ("textbook", "cooperative", 3, 1),
        ("textbook", "competitive", 4, 1),
        ("textbook", "cooperative_2022", 4, 0.9),
        ("experiment", "competitive_2022", 1, 1),
        ("experiment", "competitive_2022", 2, 1),
        ("experiment", "competitive_2022", 3, 0.95),
        ("experiment", "cooperative_2022", 4, 1),
        ("experiment", "competitive", 4, 1),
    ],
)
def test_level_2_agrees_with_brute_force(rules, payoffs, horizon, discount):
    oracle = Oracle(Context(RULES[rules], PAYOFFS[payoffs]), discount)
    expected = oracle.values(2, oracle.first(2), horizon)
    assert values_of(solve(2, horizon, rules, payoffs, discount)) == pytest.approx(expected)


PAYOFF = st.integers(-20, 20)
ROW = st.tuples(PAYOFF, PAYOFF, PAYOFF)


@given(
    st.integers(0, 2),
    st.sampled_from(sorted(RULES)),
    st.tuples(ROW, ROW, ROW),
    ROW,
    st.sampled_from([0.5, 0.6, 0.9]),
    st.sampled_from([0.3, 0.9, 1]),
)
def test_any_payoffs_and_hints_agree_with_brute_force(level, rules, joint, alone, growl, creak):
    horizon = 2 if level == 2 else 3
    context = Context(replace(RULES[rules], growl=growl, creak=creak), Payoffs(joint, alone))
    oracle, payoffs = Oracle(context, 0.9), {"joint": joint, "alone": alone}
    solution = solve(level, horizon, rules, payoffs, 0.9, growl=growl, creak=creak)
    expected = oracle.values(level, oracle.first(level), horizon)
    assert values_of(solution) == pytest.approx(expected, abs=1e-9)


def event_numbers(events, step):
    return events.fits[step.packed()].argmax(axis=1)


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("level", [1, 2])
def test_the_value_is_the_mean_return_against_the_assumed_partner(level, rules):
    frame = Frame(Context(RULES[rules], PAYOFFS["competitive_2022"]), 5, 0.95)
    events, random, games = events_under(RULES[rules]), np.random.default_rng(level), 40_000
    plans = level_0_plans(frame, frame.horizon) if level == 1 else level_1_plans(frame)
    searcher = searcher_at(frame, level)
    graph, roots = flattened(frame, searcher, plans)
    beliefs = np.zeros((1, len(graph.policy), 2))
    beliefs[0, roots[len(roots) // 2]] = 0.5
    # Games in which she has perceived the same share one belief.
    own, partner = np.zeros(games, dtype=int), np.full(games, roots[len(roots) // 2])
    tiger, returns = random.integers(2, size=games), np.zeros(games)
    for step in range(frame.horizon):
        left = searcher._replace(horizon=frame.horizon - step, discount=0.95 * (step < 4))
        values = [
            action_values(left, graph, np.flatnonzero(b.any(1)), b[b.any(1)]) for b in beliefs
        ]
        actions = np.argmax(values, axis=1)[own], draw(graph.policy[partner].T, random)
        outcomes = tuple(OUTCOMES[tiger, action] for action in actions)
        returns += 0.95**step * np.array(frame.context.payoffs.joint)[outcomes]
        tiger, steps = world_step(RULES[rules], tiger, actions, random)
        mine, hers = (event_numbers(events, one) for one in steps)
        partner = graph.successors[partner, hers]
        seen, own = np.unique(100 * own + mine, return_inverse=True)
        before, beliefs = beliefs[seen // 100], np.zeros((len(seen), *beliefs.shape[1:]))
        for event, action in enumerate(events.steps.action):
            moved = graph.policy[:, action, None] * (before @ events.chances[seen % 100, event])
            np.add.at(beliefs, (slice(None), graph.successors[:, event]), moved)
    value = solve(level, 5, rules, "competitive_2022", 0.95).value
    assert abs(returns.mean() - value) < 4 * returns.std() / games**0.5


@pytest.mark.parametrize("horizon", [6, None])
def test_the_value_of_level_0_is_the_mean_return_of_playing_alone(horizon):
    context, random = Context(RULES["textbook"], PAYOFFS["neutral"]), np.random.default_rng(0)
    games, reach = 20_000, 8
    tiger, counts, returns = random.integers(2, size=games), np.zeros(games, int), np.zeros(games)
    for step in range(horizon or 50):
        values = lone_values(context, horizon and horizon - step, 0.8, reach)
        action = values.argmax(axis=1)[counts + reach]
        returns += 0.8**step * np.array(context.payoffs.alone)[OUTCOMES[tiger, action]]
        tiger, steps = world_step(context.rules, tiger, [action, np.full(games, LISTEN)], random)
        counts = np.where(action == LISTEN, counts + 1 - 2 * steps[0].growl, 0)
    value = solve(0, horizon, discount=0.8).value
    assert abs(returns.mean() - value) < 4 * returns.std() / games**0.5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"level": 3}, "level must be 0, 1 or 2"),
        ({"level": True}, "level must be 0, 1 or 2"),
        ({"horizon": 0}, "horizon must be a whole number"),
        ({"horizon": 2.5}, "horizon must be a whole number"),
        ({"horizon": None, "discount": 0.9}, "Level 1 cannot be solved at an infinite horizon"),
        ({"level": 0, "horizon": None}, "Give a discount below 1"),
        ({"discount": float("nan")}, "discount must be a number from 0 to 1"),
        ({"rules": "texbook"}, 'Did you mean "textbook"'),
        ({"payoffs": "competetive"}, 'Did you mean "competitive"'),
        ({"payoffs": {"alone": [1, 2, 3]}}, "payoffs.joint: this setting is required"),
        ({"payoffs": {"joint": [[1, 2], [3]]}}, "is too short"),
        ({"payoffs": {"joint": np.eye(3), "alone": [1, 2, np.inf]}}, "a finite number"),
        ({"growl": 0.3}, "growl must be a number from 0.5 to 1"),
        ({"creak": "0.8"}, "creak must be a number from 0 to 1"),
        ({"horizon": 15}, r"would take about \d+ hours.*at most 11\."),
        ({"level": 2, "horizon": 1000}, r"about 10\^\d+ years.*at most 10\."),
        ({"level": 0, "horizon": 10**9}, r"about \d+ hours.*or an infinite one"),
        (
            {"level": 0, "horizon": None, "discount": 1 - 1e-9, "growl": 0.500001},
            "beliefs to solve for.*Lower the discount",
        ),
    ],
)
def test_a_bad_or_huge_request_is_refused_with_a_remedy(arguments, message):
    with pytest.raises(TomfitError, match=message):
        solve(**{"level": 1, "horizon": 3, **arguments})
