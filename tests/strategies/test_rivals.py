"""`ewa`, `influence` and the other reading of Eq. 6, against values worked out apart from them."""

import literal
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from making import PENNIES, TWO_BY_THREE, block_of, game_of, games, random_trials, seeds
from oracle import tom_log_likelihoods
from scipy.special import expit, softmax

import tomfit

rates = st.sampled_from([0.0, 0.25, 0.6, 1.0])


def probabilities(trials, name, game, **parameters):
    return tomfit.predict(trials, name, parameters | {"temperature": 0.4}, game)["probability"]


def one_block(game, seed):
    trials = random_trials(game, seed, subjects=1, missed=0).query("block == 1")
    own, _ = literal.scaled(game, trials["role"].iloc[0])
    return trials, own, *trials[["action", "opponent_action"]].to_numpy(int).T


@pytest.mark.parametrize(("name", "game"), [("ewa", TWO_BY_THREE), ("influence", PENNIES)])
def test_each_keeps_the_contract(name, game):
    assert len(tomfit.check_strategy(name, game)) == 4


@given(games(), seeds, rates)
def test_ewa_without_imagination_or_experience_is_cumulative_reinforcement(game, seed, decay):
    trials, own, actions, others = one_block(game, seed)
    rewards, expected = np.eye(len(own))[actions] * own[actions, others][:, None], []
    for step, action in enumerate(actions):
        sums = decay**step * own.mean() + decay ** np.arange(step)[::-1] @ rewards[:step]
        expected.append(softmax(sums / 0.4)[action])
    found = probabilities(trials, "ewa", game, decay=decay, imagination=0, experience_decay=0)
    assert found.tolist() == pytest.approx(expected)


@given(games(), seeds, rates)
def test_ewa_with_full_imagination_is_weighted_fictitious_play(game, seed, decay):
    trials, own, actions, others = one_block(game, seed)
    expected = []
    for step, action in enumerate(actions):
        weights = decay ** np.arange(step + 1)[::-1]
        # The first attractions are all equal, and so only take weight from the rounds.
        beliefs = weights[1:] @ np.eye(own.shape[1])[others[:step]] / weights.sum()
        expected.append(softmax(own @ beliefs / 0.4)[action])
    found = probabilities(trials, "ewa", game, decay=decay, imagination=1, experience_decay=decay)
    assert found.tolist() == pytest.approx(expected)


@given(games(most_actions=2), seeds, rates, rates, st.sampled_from([0.3, 1.0]))
def test_influence_follows_its_equations(game, seed, eta, kappa, assumed):
    assume(all(a - b - c + d for (a, b), (c, d) in game["payoffs"].values()))
    trials = random_trials(game, seed, subjects=1)
    values = {"learning_speed": eta, "influence": kappa}
    values |= {"assumed_temperature": assumed} if assumed != 1 else {}
    expected = literal.influence_log_likelihood(trials, game, eta, kappa, assumed, 0.4)
    priors = {name: {"fixed": value} for name, value in (values | {"temperature": 0.4}).items()}
    fitted = tomfit.fit(trials, game, ["influence"], priors=priors)
    assert np.log(probabilities(trials, "influence", game, **values)).sum() == pytest.approx(
        expected
    )
    assert fitted["log_evidence"].item() == pytest.approx(expected)


def test_a_matcher_with_influence_expects_the_other_to_dodge_her_last_move():
    """She plays 1 and sees 1: p = 1/2 + 1/4 x 1/2 + 1/4 x -2 x 1/4 x (1 - 1/2) = 9/16."""
    trials = block_of([1, 1], [1, 0])
    found = probabilities(
        trials, "influence", "matching_pennies", learning_speed=0.25, influence=0.25
    )
    assert found.tolist() == pytest.approx([0.5, expit((9 / 16 - 7 / 16) / 0.4)])


def test_without_influence_she_is_tom0():
    trials = random_trials(PENNIES, 0)
    found = probabilities(trials, "influence", PENNIES, learning_speed=0.3, influence=0)
    np.testing.assert_allclose(found, probabilities(trials, "tom0", PENNIES, learning_speed=0.3))


@pytest.mark.parametrize(
    ("game", "words"),
    [(TWO_BY_THREE, "2 x 2"), (game_of(np.eye(2), [[2, 0], [3, 1]]), 'what "column" gains')],
)
def test_influence_refuses_games_in_which_it_means_nothing(game, words):
    with pytest.raises(tomfit.TomfitError, match=words):
        tomfit.check_strategy("influence", game)


@pytest.mark.parametrize("name", ["ewa", "influence"])
def test_swapping_one_roles_labels_changes_no_evidence(name):
    own, other = np.array([[3, 0], [1, 2]]), np.array([[0, 4], [2, 1]])
    trials = block_of([0, 1, 1, 0, 1, 1, 1, 0], [1, 1, 0, 0, 1, 0, 1, 1], "row")
    evidences = [
        tomfit.fit(table, game, [name])["log_evidence"].item()
        for table, game in [
            (trials, game_of(own, other)),
            (trials.eval("action = 1 - action"), game_of(own[::-1], other[:, ::-1])),
            (
                trials.eval("opponent_action = 1 - opponent_action"),
                game_of(own[:, ::-1], other[::-1]),
            ),
        ]
    ]
    assert evidences == pytest.approx(evidences[:1] * 3, abs=1e-8)


@given(games(), seeds, st.integers(1, 5), rates)
def test_lowest_order_leaves_a_confidence_alone_where_a_lower_order_was_right_too(
    game, seed, order, speed
):
    trials, name = random_trials(game, seed, subjects=1), f"tom{order}"
    (expected,) = tom_log_likelihoods(
        trials, game, order, speed, np.array([0.3]), "highest", "lowest_order"
    )
    values = {"learning_speed": speed, "temperature": 0.3}
    priors = {key: {"fixed": value} for key, value in values.items()}
    fitted = tomfit.fit(trials, game, [name], priors=priors, confidence_update="lowest_order")
    predicted = tomfit.predict(trials, name, values, game, confidence_update="lowest_order")
    assert fitted["log_evidence"].item() == pytest.approx(expected, abs=1e-9)
    assert np.log(predicted["probability"]).sum() == pytest.approx(expected, abs=1e-9)
