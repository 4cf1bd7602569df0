import numpy as np
import pytest
from making import NINE, PENNIES, TWO_BY_THREE
from pandas.testing import assert_frame_equal
from scipy import stats

import tomfit

ALWAYS, NEVER = {"bias": 1.0}, {"bias": 0.0}


def test_she_switches_in_the_given_rounds_counted_through_her_blocks():
    stages = [ALWAYS, NEVER, ALWAYS]
    trials = tomfit.simulate(
        ["biased"] * 3, "nash", 4, 2, blocks=2, switch_at=[3, 7], parameters=stages
    )
    steady = tomfit.simulate("biased", "nash", 1, 1, parameters=ALWAYS)["action"][0]
    expected = [1, 1, 0, 0, 0, 0, 1, 1] * 2
    assert trials["bias"].tolist() == expected
    assert (trials["action"] == steady).tolist() == expected


@pytest.mark.parametrize("timing", [{"switch_at": [9, 17]}, {"switch_rate": 0.15}], ids=str)
@pytest.mark.parametrize("game", [PENNIES, TWO_BY_THREE], ids=["pennies", "2x3"])
@pytest.mark.parametrize("carries_over", [False, True])
def test_each_move_is_that_of_a_learner_who_saw_all_earlier_rounds(game, timing, carries_over):
    """Without noise she plays only moves to which `predict` gives a probability."""
    strategies = ["tom1", "nash", "tom0"]
    cold = {"temperature": 1e-7}
    shared = {"game": game, "learning_carries_over": carries_over}
    trials = tomfit.simulate(
        strategies, "tom2", 12, 4, blocks=2, parameters=cold, **timing, **shared
    )
    learning = trials[trials["strategy"] != "nash"]
    for (subject, strategy, speed), spell in learning.groupby(
        ["subject", "strategy", "learning_speed"]
    ):
        hers = trials[trials["subject"] == subject]
        predicted = tomfit.predict(hers, strategy, cold | {"learning_speed": speed}, **shared)
        assert (predicted.loc[spell.index, "probability"] > 1e-4).all()
    assert len(learning) > 10


def test_at_a_rate_she_draws_her_strategy_evenly_and_her_parameters_from_the_prior():
    trials = tomfit.simulate(["tom0", "tom1"], "nash", 10, 1000, blocks=2, switch_rate=0.1)
    later = trials.groupby("subject")["learning_speed"].diff().dropna() != 0
    assert stats.binomtest(later.sum(), len(later), 0.1).pvalue > 1e-4
    # The end of a block is no reason to switch.
    at_the_end = later[trials["round"] == 1]
    assert stats.binomtest(at_the_end.sum(), len(at_the_end), 0.1).pvalue > 1e-4
    spells = trials.drop_duplicates(["subject", "learning_speed"])
    assert stats.binomtest((spells["strategy"] == "tom0").sum(), len(spells)).pvalue > 1e-4
    assert stats.kstest(spells["temperature"], stats.loguniform(1 / 32, 2).cdf).pvalue > 1e-4
    assert stats.kstest(spells["learning_speed"], stats.uniform.cdf).pvalue > 1e-4


def test_a_strategy_that_is_listed_twice_gets_parameters_of_its_own_each_time():
    trials = tomfit.simulate(["tom1", "tom1"], "tom1", 2, 2000, switch_at=2)
    speeds = trials.pivot(index="subject", columns="round", values="learning_speed")
    assert abs(speeds[1].corr(speeds[2])) < 0.1


@pytest.mark.parametrize("timing", [{"switch_at": range(3, 23, 2)}, {"switch_rate": 0.2}], ids=str)
def test_more_switchers_leave_the_earlier_ones_as_they_were(timing):
    strategies = [*NINE, "rule", "ewa"]
    few, many = (tomfit.simulate(strategies, "tom1", 24, count, **timing) for count in (2, 7))
    assert_frame_equal(few, many[: len(few)])


def test_the_table_has_each_rounds_truth_and_goes_straight_into_a_fit():
    speeds = {"learning_speed": [0.2, 0.7]}
    trials = tomfit.simulate(["nash", "tom0"], "nash", 3, 2, switch_at=[3], parameters=speeds)
    assert trials["strategy"].tolist() == ["nash", "nash", "tom0"] * 2
    np.testing.assert_equal(
        trials["learning_speed"].to_numpy(), [np.nan, np.nan, 0.2, np.nan, np.nan, 0.7]
    )
    evidence = tomfit.fit(trials, strategies=["nash"])
    assert evidence["log_evidence"].tolist() == pytest.approx([3 * np.log(0.5)] * 2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "either switch_at"),
        ({"switch_at": [5], "switch_rate": 0.1}, "either switch_at"),
        ({"switch_at": [5, 9]}, "switch_at lists 2, but 2 strategies need 1.*not a sweep"),
        ({"switch_at": [5], "strategy": "tom1"}, "same strategy twice"),
        ({"switch_at": [1]}, "at least 2"),
        ({"switch_at": [5.5]}, "whole number"),
        ({"switch_at": [61]}, "only 60"),
        ({"switch_at": [9, 9], "strategy": ["nash"] * 3}, "later than"),
        ({"switch_rate": 1.5}, "between 0 and 1"),
        ({"switch_rate": float("nan")}, "between 0 and 1"),
        ({"switch_rate": 0.1, "strategy": []}, "empty"),
        ({"switch_rate": 0.1, "strategy": {"nash", "tom1"}}, "no order"),
        ({"switch_rate": 0.1, "opponent": ["nash", "tom1"]}, "Only the subjects"),
        ({"switch_rate": 0.1, "parameters": {"bias": 0.5}}, 'parameter "bias"'),
        ({"switch_rate": 0.1, "parameters": [{}]}, "a dict for each"),
        (
            {"switch_rate": 0.1, "strategy": ["bayes"], "opponent": "bayes", "game": "tiger"},
            "matrix games only",
        ),
    ],
)
def test_switching_that_makes_no_sense_is_refused(arguments, message):
    with pytest.raises(tomfit.TomfitError, match=message):
        tomfit.simulate(**{"strategy": ["nash", "tom1"], "opponent": "nash"} | arguments)
