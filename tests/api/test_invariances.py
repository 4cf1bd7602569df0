"""Changes to a study's description that must leave every result as it was."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import PENNIES, game_of, games, random_trials, seeds
from pandas.testing import assert_frame_equal

import tomfit


def assert_same_results(first, second):
    """Compare two (trials, game) pairs. A relabelled `bias` describes another action."""
    assert_frame_equal(tomfit.fit(*first), tomfit.fit(*second), rtol=0, atol=1e-8)
    one, other = (
        tomfit.fit_parameters(*each).query("strategy != 'biased'") for each in (first, second)
    )
    assert_frame_equal(one, other, rtol=0, atol=1e-7)


@given(seeds)
def test_swapping_action_labels_in_matching_pennies_leaves_results_unchanged(seed):
    trials = random_trials(PENNIES, seed)
    swapped = trials.assign(action=1 - trials.action, opponent_action=1 - trials.opponent_action)
    assert_same_results((trials, PENNIES), (swapped, PENNIES))


@given(games(), seeds)
def test_listing_the_actions_in_another_order_leaves_results_unchanged(game, seed):
    random = np.random.default_rng(seed)
    rows, columns = (random.permutation(actions).tolist() for actions in game["actions"].values())
    reordered = game_of(
        np.array(game["payoffs"]["row"])[rows][:, columns],
        np.array(game["payoffs"]["column"])[columns][:, rows],
    ) | {"actions": {"row": rows, "column": columns}}
    trials = random_trials(game, seed, subjects=2)
    assert_same_results((trials, game), (trials, reordered))


@given(games(), seeds, st.floats(1e-6, 1e6), st.floats(-10, 10))
def test_rescaling_each_players_payoffs_leaves_results_unchanged(game, seed, scale, shift):
    row, column = (np.array(table) for table in game["payoffs"].values())
    rescaled = game_of(scale * (row + shift), 3 * column - 7)
    trials = random_trials(game, seed, subjects=2)
    assert_same_results((trials, game), (trials, rescaled))


@pytest.mark.parametrize("function", [tomfit.fit, tomfit.fit_parameters])
@given(game=games(), seed=seeds)
def test_shuffling_rows_changes_no_bit(function, game, seed):
    trials = random_trials(game, seed, subjects=2)
    shuffled = trials.sample(frac=1, random_state=seed)
    assert_frame_equal(function(trials, game), function(shuffled, game), check_exact=True)


@pytest.mark.slow
@pytest.mark.parametrize("function", [tomfit.fit, tomfit.fit_parameters])
@given(game=games(), seed=seeds)
def test_a_subject_fitted_alone_gets_what_she_gets_in_company(function, game, seed):
    trials = random_trials(game, seed, longest=50)
    alone = pd.concat([function(rows, game) for _, rows in trials.groupby("subject")])
    assert_frame_equal(function(trials, game), alone.reset_index(drop=True), check_exact=True)


def test_the_number_of_cores_changes_no_bit():
    trials = tomfit.simulate("tom2", "tom1", rounds=200, players=300)
    assert_frame_equal(tomfit.fit(trials), tomfit.fit(trials, cores=3), check_exact=True)


@given(games(), seeds)
def test_the_opponent_is_fitted_as_a_subject_in_her_seat_would_be(game, seed):
    trials = random_trials(game, seed, subjects=2)
    turned = trials.assign(
        role=trials.role.map({"row": "column", "column": "row"}),
        action=trials.opponent_action,
        opponent_action=trials.action,
    )
    expected = tomfit.fit(turned, game).assign(player="opponent")
    assert_frame_equal(tomfit.fit(trials, game, players=["opponent"]), expected)


@given(seeds)
def test_a_round_that_both_missed_counts_as_a_gap(seed):
    trials = random_trials(PENNIES, seed, missed=0.3)
    shorter = trials.dropna(subset=["action", "opponent_action"], how="all")
    assert_same_results((trials, PENNIES), (shorter, PENNIES))


@pytest.mark.parametrize(
    ("game", "strategy", "rounds"),
    [
        ("matching_pennies", "tom1", 998),
        ("rock_paper_scissors", "tom1", 620),
        ("matching_pennies", "bayes_tom0", 45),
    ],
)
def test_a_longer_neighbour_changes_no_bit(game, strategy, rounds):
    hers = tomfit.simulate("tom1", "nash", rounds, 1, game=game)
    longer = tomfit.simulate("tom1", "nash", rounds + 100, 1, game=game).assign(subject=2)
    for tolerance in (0.05, None):
        alone, together = (
            tomfit.fit(trials, game, [strategy], tolerance)
            for trials in (hers, pd.concat([hers, longer]))
        )
        assert_frame_equal(alone, together[:1], check_exact=True, check_categorical=False)
