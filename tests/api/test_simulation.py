import pytest
from making import NINE, PENNIES, TWO_BY_THREE
from pandas.testing import assert_frame_equal
from scipy import stats

import tomfit

VALUES = {"learning_speed": 0.4, "temperature": 0.3, "reply_rate": 0.8, "repeat_rate": 0.2}
VALUES |= {"bias": 0.3, "bias_row": 0.3, "bias_column_0": 0.2, "bias_column_1": 0.7}


@pytest.mark.parametrize("strategy", NINE)
@pytest.mark.parametrize("game", [PENNIES, TWO_BY_THREE], ids=["pennies", "2x3"])
@pytest.mark.parametrize("player", ["subject", "opponent"])
def test_simulated_moves_have_the_probabilities_that_the_likelihood_gives(strategy, game, player):
    """If q is the law of the moves, then 1 / q(move played) averages the number of actions."""
    values = {
        name: VALUES[name]
        for name in tomfit.simulate(strategy, "nash", 1, 1, game=game).columns[6:]
    }
    if player == "subject":
        trials = tomfit.simulate(strategy, "tom1", 30, 400, 1, game, parameters=values, blocks=2)
    else:
        trials = tomfit.simulate("tom1", strategy, 30, 400, 1, game, opponent_parameters=values)
    inverse = 1 / tomfit.predict(trials, strategy, values, game, player=player)["probability"]
    actions = len(game["actions"]["row" if player == "subject" else "column"])
    assert inverse.mean() == pytest.approx(actions, abs=4 * inverse.sem() + 1e-9)


def test_a_strict_other_regarding_mismatcher_avoids_the_last_move():
    trials = tomfit.simulate(
        "other_regarding", "nash", players=1, role="mismatcher", parameters={"reply_rate": 1}
    )
    assert trials["action"][1:].tolist() == (1 - trials["opponent_action"][:-1]).tolist()


def test_parameters_are_drawn_from_the_priors():
    drawn = tomfit.simulate("tom1", "self_regarding", rounds=1, players=4000)
    assert stats.kstest(drawn["learning_speed"], stats.uniform.cdf).pvalue > 0.001
    assert stats.kstest(drawn["temperature"], stats.loguniform(1 / 32, 2).cdf).pvalue > 0.001
    assert abs(drawn["learning_speed"].corr(drawn["temperature"])) < 0.06
    for end in (0, 1):
        assert (drawn["opponent_repeat_rate"] == end).mean() == pytest.approx(0.25, abs=0.03)


def test_three_biases_are_drawn_from_a_flat_dirichlet():
    drawn = tomfit.simulate("biased", "nash", 1, 4000, game="rock_paper_scissors")
    for share in (drawn.bias_rock, drawn.bias_paper, 1 - drawn.bias_rock - drawn.bias_paper):
        assert stats.kstest(share, stats.beta(1, 2).cdf).pvalue > 0.001


def test_more_players_leave_the_earlier_ones_as_they_were_and_a_new_seed_does_not():
    few = tomfit.simulate("tom2", "tom1", players=3, seed=5)
    assert_frame_equal(few, tomfit.simulate("tom2", "tom1", players=8, seed=5)[: len(few)])
    assert not few["action"].equals(tomfit.simulate("tom2", "tom1", players=3, seed=6)["action"])


def test_90_percent_intervals_hold_the_true_parameters_nine_times_in_ten():
    trials = tomfit.simulate("tom2", "nash", rounds=100, players=1000)
    truth = trials.groupby("subject")[["learning_speed", "temperature"]].first().stack().to_numpy()
    found = tomfit.fit_parameters(trials, strategies=["tom2"])
    covered = (found["lower"] <= truth) & (truth <= found["upper"])
    assert covered.groupby(found["parameter"]).mean().tolist() == pytest.approx(
        [0.9, 0.9], abs=0.03
    )
