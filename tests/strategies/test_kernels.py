"""The tuned kernels against the equations."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from making import NINE, PENNIES, TWO_BY_THREE, block_of, game_of, games, random_trials, seeds
from oracle import tom_log_likelihoods
from scipy.special import expit, log_softmax

import tomfit
from tomfit.play.replay import log_likelihoods
from tomfit.strategies.biased_logistic import BIASED_LOGISTIC
from tomfit.strategies.softmax_curve import CurveScore, curve_error
from tomfit.strategies.softmax_kernel import SoftmaxScore
from tomfit.strategies.tom import Interpretation, theory_of_mind
from tomfit.strategies.vector_math import exp, exp2, log_of_large
from tomfit.study.models import Models

speeds = st.sampled_from([0.0, 0.013, 0.37, 0.5, 0.9, 1.0])


def histories_of(trials, game):
    built = Models(game=game).built_game
    return built.units(built.take_trials(trials).frame).histories


@settings(max_examples=120)
@given(games(), seeds, st.integers(0, 6), speeds, st.sampled_from(["highest", "first"]))
def test_fit_and_predict_follow_the_recursive_equations(game, seed, order, speed, reading):
    """In square games `fit` takes a shortcut, and `predict` the learner that also simulates."""
    trials = random_trials(game, seed, subjects=1, longest=40)
    (expected,) = tom_log_likelihoods(trials, game, order, speed, np.array([0.3]), reading)
    parameters, name = {"learning_speed": speed, "temperature": 0.3}, f"tom{order}"
    priors = {key: {"fixed": value} for key, value in parameters.items()}
    fitted = tomfit.fit(trials, game, [name], priors=priors, opponent_confidence=reading)
    predicted = tomfit.predict(trials, name, parameters, game, opponent_confidence=reading)
    assert fitted["log_evidence"].item() == pytest.approx(expected, abs=1e-9)
    assert np.log(predicted["probability"]).sum() == pytest.approx(expected, abs=1e-9)


@given(seeds, st.integers(2, 5), st.integers(1, 70), st.sampled_from([0.01, 1, 1000]))
def test_the_softmax_kernel_agrees_with_scipy(seed, options, lanes, spread):
    random = np.random.default_rng(seed)
    temperatures = np.concatenate([0.7 * 2.0 ** np.arange(-4, 5), random.uniform(0.05, 3, 4)])
    values = spread * random.normal(size=(40, 30, options, lanes))
    actions = random.integers(-1, options, (40, 30, lanes)).astype(np.int16)
    score = SoftmaxScore(temperatures, lanes, is_bounded=False)
    for stretch in zip(values, actions, strict=True):
        score.add(*stretch)
    logs = log_softmax(values[..., None] / temperatures, axis=2)
    played = np.take_along_axis(logs, actions[:, :, None, :, None], axis=2)[:, :, 0]
    expected = np.where(actions[..., None] >= 0, played, 0).sum(axis=(0, 1))
    np.testing.assert_allclose(score.total(), expected, rtol=1e-11)


@given(seeds, st.integers(1, 70), st.integers(1, 33))
def test_the_path_for_two_bounded_values_equals_the_general_one(seed, lanes, rounds):
    random = np.random.default_rng(seed)
    values, actions = random.random((rounds, 2, lanes)), random.integers(-1, 2, (rounds, lanes))
    values[0] = [[0], [1]]
    totals = []
    for is_bounded in (False, True):
        score = SoftmaxScore(2 ** (1 - np.arange(1, 24) / 4), lanes, is_bounded)
        for _ in range(40):
            score.add(values, actions.astype(np.int16))
        totals.append(score.total())
    np.testing.assert_allclose(*totals, rtol=1e-11, atol=1e-10)


@given(seeds, st.sampled_from([2, 3]), st.integers(1, 70), st.sampled_from([13, 24, 96]))
def test_the_temperatures_curve_is_within_its_stated_error(seed, options, lanes, points):
    """The worst case is one set of values in every round, so that the errors cannot cancel."""
    random = np.random.default_rng(seed)
    temperatures, rounds = np.geomspace(1 / 32, 2, points), 33
    values = random.random((options, lanes)) ** random.uniform(0.1, 4)
    values[:, 0] = np.arange(options) > 0
    actions = random.integers(-1, options, (rounds, lanes)).astype(np.int16)
    score = CurveScore(temperatures, lanes, options)
    for _ in range(40):
        score.add(np.tile(values, (rounds, 1, 1)), actions)
    counts = 40 * (actions == np.arange(options)[:, None, None]).sum(axis=1)
    logs = log_softmax(values[..., None] / temperatures, axis=0)
    errors = np.abs(score.total() - (counts[..., None] * logs).sum(axis=0))
    stated = curve_error(temperatures, options)
    assert (errors <= 1.05 * stated * counts.sum(axis=0)[:, None]).all()
    assert stated < 2.5e-5


@pytest.mark.parametrize("game", ["matching_pennies", "rock_paper_scissors"])
@pytest.mark.parametrize("coldest", [1 / 32, 1 / 64, 1e-3])
def test_a_likelihood_uses_no_more_than_its_slack_however_long_or_cold(game, coldest):
    lengths, slack = [20, 200, 3000], 0.005
    parts = [
        tomfit.simulate("tom1", "nash", rounds, 1, game=game).assign(subject=rounds)
        for rounds in lengths
    ]
    histories = histories_of(pd.concat(parts), game)
    units, learning = (
        np.repeat([0, 1, 2], 30),
        {"learning_speed": np.tile(np.linspace(0, 1, 30), 3)},
    )
    arguments = theory_of_mind(1), units, learning, {"temperature": np.geomspace(coldest, 2, 24)}
    exact, fast = (log_likelihoods(histories, *arguments, allowed) for allowed in (0, slack))
    assert np.abs(fast - exact).max() <= slack
    if coldest == 1 / 32:
        assert (fast != exact)[units == 0].any()
        assert (fast == exact)[units == 2].all()


@given(
    seeds,
    st.sampled_from([2, 3]),
    st.integers(0, 7),
    st.sampled_from(["highest", "first"]),
    st.sampled_from(["every_order", "lowest_order"]),
)
def test_the_replays_for_two_and_three_actions_equal_the_general_learner(
    seed, options, order, confidence, update
):
    random = np.random.default_rng(seed)
    game = game_of(*random.integers(-2, 3, (2, options, options)))
    histories = histories_of(random_trials(game, seed, subjects=2, longest=50), game)
    fast = theory_of_mind(order, Interpretation(confidence, update))
    general = replace(fast, learner=replace(fast.learner, shortcut=lambda seat, parameters: None))
    # More lanes than a tile holds, and speeds at which beliefs tie.
    learning = {"learning_speed": np.append(random.random(297), [0, 0.5, 1])}
    arguments = random.integers(2, size=300), learning, {"temperature": np.array([0.2])}
    np.testing.assert_allclose(
        *(log_likelihoods(histories, strategy, *arguments) for strategy in (fast, general)),
        rtol=1e-11,
    )


@given(seeds, st.integers(1, 70), st.integers(1, 70), st.sampled_from([0.1, 5, 1e4]))
def test_the_biased_logistic_kernel_agrees_with_scipy(seed, lanes, rounds, spread):
    random = np.random.default_rng(seed)
    values = spread * random.normal(size=(rounds, 2, lanes))
    actions = random.integers(-1, 2, (rounds, lanes)).astype(np.int16)
    log_temperature, bias = np.repeat([-6.0, 0, 2], 4), np.tile([-15.0, -1, 0.3, 8], 3)
    score = BIASED_LOGISTIC.score({"log_temperature": log_temperature, "bias": bias}, lanes)
    score.add(values, actions)
    second = (values[:, 1] - values[:, 0])[..., None] / np.exp(log_temperature) + bias
    logs = np.log(1e-9 + (1 - 2e-9) * expit(second * (2 * actions[..., None] - 1)))
    expected = np.where(actions[..., None] >= 0, logs, 0).sum(axis=0)
    np.testing.assert_allclose(score.total(), expected, rtol=1e-11, atol=1e-11)


@settings(max_examples=300)
@given(st.floats(0, 1000))
def test_the_vector_functions_agree_with_the_c_library(power):
    assert exp2(-power) == pytest.approx(2**-power, rel=5e-14, abs=0)
    assert exp(power / 2) == pytest.approx(math.exp(power / 2), rel=2e-13)
    assert log_of_large(2**power) == pytest.approx(math.log(2**power), rel=1e-14, abs=1e-15)


@pytest.mark.parametrize("generator", ["nash", "tom0", "self_regarding"])
def test_blocks_of_5000_rounds_neither_overflow_nor_underflow(generator):
    extremes = {"nash": {}, "tom0": {"temperature": 1e-3}, "self_regarding": {"repeat_rate": 0}}
    trials = tomfit.simulate(generator, "nash", 5000, 1, parameters=extremes[generator])
    evidence = tomfit.fit(trials)
    assert np.isfinite(evidence[["log_evidence", "max_log_likelihood", "bic"]]).all(axis=None)
    assert (evidence["error"] <= 0.05).all()
    assert np.isfinite(tomfit.fit_parameters(trials)[["mean", "lower", "upper"]]).all(axis=None)
    assert evidence.loc[evidence["log_evidence"].idxmax(), "strategy"] == generator


@pytest.mark.parametrize("game", [PENNIES, TWO_BY_THREE])
@pytest.mark.parametrize("temperature", [1 / 32, 2])
def test_a_likelihood_over_5000_rounds_is_exact(game, temperature):
    trials = tomfit.simulate("nash", "nash", 5000, 1, game=game, role="column")
    priors = {"learning_speed": {"fixed": 0.9}, "temperature": {"fixed": temperature}}
    (expected,) = tom_log_likelihoods(trials, game, 1, 0.9, np.array([temperature]))
    found = tomfit.fit(trials, game, ["tom1"], priors=priors)["log_evidence"].item()
    assert found == pytest.approx(expected, abs=1e-7)


def test_every_strategy_scores_the_rounds_in_which_her_own_move_is_known():
    trials = block_of([0, None, 1, 1, None], [1, 0, None, 1, None])
    assert tomfit.fit(trials)["rounds"].tolist() == [3] * len(NINE)


def test_predict_gives_what_she_held_before_each_move_in_the_order_given():
    trials = block_of([0, 0, 1], [1, 1, 0])[::-1]
    found = tomfit.predict(trials, "tom1", {"learning_speed": 0.5, "temperature": 1})
    assert found["round"].tolist() == [3, 2, 1]
    assert found["belief_1"].tolist() == [0.875, 0.75, 0.5]
    assert found["own_belief_0"].tolist() == [0.875, 0.75, 0.5]
    # The first prediction was a tie and earns half; the second, a mismatch of her 0, came true.
    assert found["confidence_1"].tolist() == [0.625, 0.25, 0.0]
