"""A player's likelihood on the grid and round by round, as analyses get it."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from making import PENNIES, TWO_BY_THREE, block_of, random_trials, seeds
from scipy.special import logsumexp

import tomfit
from tomfit.config.games import AnyModels
from tomfit.study.likelihood import Likelihood
from tomfit.study.models import Models
from tomfit.study.noise_bands import banded_evidence


def likelihood_of(trials, strategy, game=PENNIES, sizes=None):
    models = AnyModels.model_validate({"game": game, "strategies": strategy})
    units = models.built_game.units(models.built_game.take_trials(trials).frame)
    return Likelihood(units, models.built_strategies[0], sizes)


def test_a_coin_with_a_bias_has_the_binomial_likelihood_and_a_missed_move_none():
    likelihood = likelihood_of(
        block_of([0, 0, None, 1], [1, 0, 1, 1], "row"), "biased", sizes={"bias": 4}
    )
    bias = np.array([1, 3, 5, 7]) / 8
    assert likelihood.points["bias"].tolist() == pytest.approx(bias)
    assert np.exp(likelihood.log_prior) == pytest.approx([0.25] * 4)
    assert np.exp(likelihood.on_grid(0)) == pytest.approx(bias**2 * (1 - bias))
    rounds = np.exp(list(likelihood.by_round(0)))
    assert rounds == pytest.approx(np.array([bias, bias, np.ones(4), 1 - bias]))


@pytest.mark.parametrize(
    ("game", "strategy"),
    [
        (PENNIES, "nash"),
        (PENNIES, "self_regarding"),
        (PENNIES, "tom2"),
        (PENNIES, "bayes_tom1"),
        (TWO_BY_THREE, "biased"),
        (TWO_BY_THREE, "tom1"),
        (TWO_BY_THREE, "q_learning"),
    ],
)
@given(seed=seeds)
def test_the_rounds_sum_to_the_whole(game, strategy, seed):
    trials = random_trials(game, seed, subjects=2, longest=6)
    likelihood = likelihood_of(trials, strategy, game)
    likelihood = replace(likelihood, sizes=dict.fromkeys(likelihood.strategy.parameters, 4))
    rounds = list(likelihood.by_round(1))
    assert len(rounds) == (trials["subject"] == "s1").sum()
    assert sum(rounds) == pytest.approx(likelihood.on_grid(1), abs=1e-6)


@pytest.mark.parametrize(
    ("game", "strategy"),
    [(PENNIES, "tom1"), (PENNIES, "bayes_tom0"), (TWO_BY_THREE, "tom0"), ("tiger", "bayes")],
)
def test_a_point_is_what_predict_gives_and_the_grid_sums_to_the_unrefined_evidence(game, strategy):
    if game == "tiger":
        trials = tomfit.tiger.simulate("bayes", rounds=20, pairs=1, context="alone")
    else:
        trials = random_trials(game, 3, subjects=1)
    likelihood = likelihood_of(trials, strategy, game)
    on_grid = likelihood.on_grid(0)
    best = on_grid.argmax()
    predicted = tomfit.predict(trials, strategy, likelihood.points.iloc[best].to_dict(), game)
    assert on_grid[best] == pytest.approx(np.log(predicted["probability"]).sum())
    evidence = tomfit.fit(trials, game, [strategy], tolerance=None)["log_evidence"].item()
    assert logsumexp(on_grid + likelihood.log_prior) == pytest.approx(evidence, abs=1e-4)


def test_a_band_of_noise_has_the_evidence_of_a_prior_that_is_only_that_band():
    trials = tomfit.simulate("tom0", "nash", 30, 3, parameters={"temperature": 0.4})
    models = Models()
    units = models.built_game.units(models.built_game.take_trials(trials).frame)
    whole = tomfit.fit(trials, strategies="tom0")["log_evidence"].to_numpy()
    found = banded_evidence(units, models.strategy("tom0"), whole)
    # The two upper quarters of a log-uniform prior on (1/32, 2).
    for band, limits in ((2, [0.25, 0.5**0.5]), (3, [0.5**0.5, 2])):
        alone = tomfit.fit(
            trials, strategies="tom0", priors={"temperature": {"log_uniform": limits}}
        )
        assert found[:, band] == pytest.approx(alone["log_evidence"].to_numpy(), abs=0.06)
