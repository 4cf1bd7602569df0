"""The measures of behaviour, the draws from posteriors, and the replicates made of them."""

import numpy as np
import pandas as pd
import pytest
from making import PENNIES, TWO_BY_THREE, block_of, random_trials
from scipy import optimize
from scipy.special import log_softmax

import tomfit
from tomfit.analyses.adequacy import sample
from tomfit.analyses.adequacy.behaviour import behaviour_table
from tomfit.analyses.adequacy.measures import measures
from tomfit.analyses.group import GroupSettings
from tomfit.study.fitted_players import from_posteriors

POINTS = [[0, -1, 3], [3, 0, -1], [-1, 3, 0]]
FOR_POINTS = {"actions": {"a": [0, 1, 2], "b": [0, 1, 2]}, "payoffs": {"a": POINTS, "b": POINTS}}


def checked(trials, **settings):
    settings = GroupSettings.model_validate(settings)
    return settings, settings.built_game.take_trials(trials).frame


def histories_of(trials, **settings):
    settings, frame = checked(trials, **settings)
    return settings.built_game.units(frame).histories


def test_payoffs_and_staying_are_counted_over_the_rounds_that_show_them():
    # A win, a tie, a round that the other missed, a loss and a win.
    trials = block_of([1, 1, 2, 2, 0], [0, 1, None, 0, 2], "a")
    found = measures(histories_of(trials, game=FOR_POINTS))
    assert {key[1]: value for key, value in found.items() if key[0] == "payoff"} == {
        1: 3,
        2: 0,
        4: -1,
        5: 3,
    }
    assert [found[f"stay_after_{outcome}", 1, 1] for outcome in ("win", "tie", "loss")] == [1, 0, 0]


def test_the_weights_are_those_of_a_logit_fitted_by_scipy():
    trials = tomfit.simulate("recency", "nash", 150, 1, game=TWO_BY_THREE, role="column")
    own, other = trials[["action", "opponent_action"]].to_numpy().T
    payoffs = np.array(TWO_BY_THREE["payoffs"]["column"]) / 3

    def cost(weights):
        total = (weights**2).sum() / 18
        for step in range(1, len(own)):
            log_odds = np.zeros(3)
            for lag in range(1, min(step, 3) + 1):
                log_odds[own[step - lag]] += weights[lag - 1]
                log_odds += weights[2 + lag] * payoffs[:, other[step - lag]]
            total -= log_softmax(log_odds)[own[step]]
        return total

    found = measures(histories_of(trials, game=TWO_BY_THREE))
    weights = [found[side, lag, lag] for side in ("own_move", "other_move") for lag in (1, 2, 3)]
    assert weights == pytest.approx(optimize.minimize(cost, np.zeros(6)).x, abs=1e-3)


@pytest.mark.parametrize(
    "name", ["biased", "other_regarding", "tom1", "pattern", "recency", "rule"]
)
def test_draws_have_the_posteriors_means_and_intervals(name):
    trials = tomfit.simulate(name, "nash", 40, 3, game=TWO_BY_THREE, role="column")
    settings, frame = checked(trials, game=TWO_BY_THREE, strategies=[name])
    (strategy,), histories = settings.built_strategies, settings.built_game.units(frame).histories
    players = from_posteriors(histories, strategy, 4000, np.random.default_rng(0))
    for row in tomfit.fit_parameters(trials, TWO_BY_THREE, [name]).itertuples():
        draws = players.parameters[row.parameter].reshape(3, -1)[int(row.subject) - 1]
        if row.parameter in strategy.quantities:
            assert draws.mean() == pytest.approx(row.mean, abs=0.1 * draws.std() + 1e-9)
        assert ((row.lower <= draws) & (draws <= row.upper)).mean() > 0.87


def behaviour_of(trials, game, strategies):
    settings, frame = checked(trials, game=game, strategies=strategies)
    everything = settings.names + [challenger.name for challenger in settings.challengers]
    evidence = tomfit.fit(trials, game, everything, players=["subject", "opponent"])
    table = behaviour_table(frame, "subject", evidence, settings)
    return table.assign(is_inside=table["observed"].between(table["lower"], table["upper"]))


def test_the_band_holds_players_who_are_drawn_from_the_priors():
    parts = [
        tomfit.simulate("tom0", "rule", 40, 10, seed).eval(f"subject = subject + {10 * seed}")
        for seed in range(6)
    ]
    trials = pd.concat(parts, keys=range(6), names=["group", None]).reset_index("group")
    assert behaviour_of(trials, "matching_pennies", ["nash", "tom0"])["is_inside"].mean() > 0.85


def test_replicates_face_the_rule_that_the_opponent_followed():
    """The payoffs are right only if the opponent's rule is, which no fitted strategy could give."""
    sharp = {"learning_speed": 0.5, "temperature": 0.15}
    rule = {"cue": 7, "pooled": 1, "prior_count": 0.25, "table": 0.3}
    trials = tomfit.simulate("tom0", "rule", 100, 12, parameters=sharp, opponent_parameters=rule)
    table = behaviour_of(trials, "matching_pennies", ["nash", "tom0"])
    payoffs = table.query("measure == 'payoff'")
    assert payoffs["predicted"].mean() == pytest.approx(payoffs["observed"].mean(), abs=0.03)


def test_the_band_misses_what_the_fitted_strategies_lack():
    parameters = {"win_stay": 0.9, "lose_shift": 0.5}
    trials = tomfit.simulate("win_stay_lose_shift", "nash", 100, 12, parameters=parameters)
    table = behaviour_of(trials, "matching_pennies", ["nash"]).set_index("measure")
    assert table.loc["stay_after_win", ["observed", "predicted"]].tolist() == pytest.approx(
        [0.9, 0.5], abs=0.03
    )
    assert not table.loc["stay_after_win", "is_inside"]


def test_replicates_learn_nothing_from_a_missed_round_as_the_fit_assumes():
    others = np.random.default_rng(0).integers(2, size=200).astype(float)
    others[1::2] = np.nan
    trials = block_of(pd.Series(others).ffill().shift(fill_value=0), others)
    table = behaviour_of(trials, "matching_pennies", ["other_regarding"]).set_index("measure")
    assert table.loc["stay_after_win", ["observed", "predicted"]].tolist() == pytest.approx(
        [1, 1], abs=0.01
    )


def test_without_the_opponents_moves_there_is_nothing_to_measure():
    trials = random_trials(PENNIES, 0).assign(opponent_action=np.nan)
    settings, frame = checked(trials, game=PENNIES, strategies=["nash"])
    assert measures(settings.built_game.units(frame).histories) == {}


def test_a_large_study_is_sampled_evenly_however_it_is_sharded(monkeypatch):
    monkeypatch.setattr(sample, "_MOST_WORK", 200)
    trials = tomfit.simulate("nash", "nash", 10, 40).eval("group = subject > 4")
    (settings, frame), evidence = checked(trials), tomfit.fit(trials, strategies=["nash"])
    shards = [rows for _, rows in frame.groupby(frame["subject"].cat.codes % 3)]
    one, other = (
        sample.sampled_trials(parts, evidence, settings.built_game) for parts in ([frame], shards)
    )
    pd.testing.assert_frame_equal(one, other)
    assert one.groupby("group", observed=True)["subject"].nunique().tolist() == [4, 5]
