"""Bayesian theory of mind against VBA."""

import numpy as np
import pytest
from making import block_of, by_strategy, game_of, reference
from scipy import stats
from scipy.special import expit, logit, logsumexp

import tomfit

REFERENCE = reference("bayesian_tom")
CASES = REFERENCE["cases"]
CASES = CASES if isinstance(CASES, dict) else {case["name"]: case for case in CASES}
NAMES = ["log_volatility", "logit_dilution", "log_temperature", "bias"]
STAG_HUNT = game_of([[3, 3], [0, 5]], [[3, 3], [0, 5]])


def trials_and_game(case):
    trials = block_of(case["own"], case["opponent"], ["row", "column"][case.get("role", 0)])
    return trials, game_of(case["payoff"][0], np.transpose(case["payoff"][1]))


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_probabilities_level_beliefs_and_likelihood_match_vba(case):
    (trials, game), name, vba = trials_and_game(case), f"bayes_tom{case['k']}", case["vba"]
    parameters = {key: case[key] for key in NAMES if case[key] is not None}
    found = tomfit.predict(trials, name, parameters, game)
    second = np.array(vba["p_own_1"][: len(trials)], float)
    expected = np.where(trials["action"] == 1, second, 1 - second + 0 * trials["action"])
    np.testing.assert_allclose(found["probability"], expected, rtol=0, atol=1e-6)
    if case["k"] > 1:
        levels = np.array(vba["level_belief"])[: len(trials)]
        np.testing.assert_allclose(found.filter(like="level_belief"), levels, rtol=0, atol=1e-6)
    # VBA scores only complete rounds.
    complete = trials.dropna()
    priors = {key: {"fixed": value} for key, value in parameters.items()}
    fitted = tomfit.fit(complete, game, [name], priors=priors)
    assert fitted["log_evidence"].item() == pytest.approx(vba["loglik"], abs=1e-6)


def test_the_evidence_matches_an_independent_integral():
    case = REFERENCE["fit_case"]
    expected = {f"bayes_tom{level}": value for level, value in case["grid_log_evidence"].items()}
    found = tomfit.fit(*trials_and_game(case), list(expected))
    assert by_strategy(found) == pytest.approx(expected, abs=0.01)
    assert (found["error"] <= 0.05).all()


def level_0_posterior(trials):
    """Return even grids, and the log of prior times likelihood, for a player in the stag hunt."""
    axes = np.linspace(-7, 5, 97), np.linspace(-6, 3, 145), np.linspace(-4, 4, 129)
    mean, variance = np.zeros(97), np.ones(97)
    total = sum(
        stats.norm.logpdf(one) + np.log(np.ptp(one) / (max(one.shape) - 1)) for one in np.ix_(*axes)
    )
    for action, other in trials[["action", "opponent_action"]].to_numpy():
        advantage = 5 * expit(mean / np.sqrt(1 + 0.36 * variance)) - 3
        odds = np.multiply.outer(advantage, np.exp(-axes[1]))[..., None] + axes[2]
        total = total + np.log(1e-9 + expit(odds * (2 * action - 1)))
        p = expit(mean)
        variance = 1 / (1 / (variance + np.exp(axes[0])) + p * (1 - p))
        mean = logit(1e-9 + (1 - 2e-9) * expit(mean + variance * (other - p)))
    return axes, total


@pytest.mark.slow
@pytest.mark.parametrize(("rounds", "log_temperature"), [(40, -1), (300, 0), (150, -4)])
def test_the_stated_error_covers_the_true_one_even_far_in_the_priors_tail(rounds, log_temperature):
    parameters = {"log_volatility": -2, "log_temperature": log_temperature, "bias": 0.5}
    trials = tomfit.simulate(
        "bayes_tom0",
        "biased",
        rounds,
        1,
        0,
        STAG_HUNT,
        parameters=parameters,
        opponent_parameters={"bias": 0.4},
    )
    axes, total = level_0_posterior(trials)
    (fit,) = tomfit.fit(trials, STAG_HUNT, ["bayes_tom0"]).itertuples()
    assert abs(fit.log_evidence - logsumexp(total)) <= fit.error <= 0.05
    means = [(np.exp(total - logsumexp(total)) * one).sum() for one in np.ix_(*axes)]
    found = tomfit.fit_parameters(trials, STAG_HUNT, ["bayes_tom0"])
    assert found["mean"].tolist() == pytest.approx(means, abs=0.03)


def test_doubling_the_payoffs_is_halving_the_temperature_and_every_result_states_the_scale():
    trials = tomfit.simulate("bayes_tom0", "bayes_tom2", players=1).replace("matcher", "row")
    assert set(trials["payoff_scale"]) == {"0 to 1"}
    unit, doubled = (game_of([[1, low], [low, 1]], [[low, 1], [1, low]]) for low in (0, -1))
    parameters = {"log_volatility": -1, "log_temperature": 0, "bias": 0.2}
    one = tomfit.predict(trials, "bayes_tom0", parameters | {"log_temperature": -np.log(2)}, unit)
    other = tomfit.predict(trials, "bayes_tom0", parameters, doubled)
    np.testing.assert_allclose(one["probability"], other["probability"])
    assert set(other["payoff_scale"]) == {"-1 to 1"}
    for function in (tomfit.fit, tomfit.fit_parameters):
        scales = by_strategy(
            function(trials, doubled, ["tom0", "bayes_tom0"]).fillna(""), "payoff_scale"
        )
        assert scales == {"tom0": "", "bayes_tom0": "-1 to 1"}


@pytest.mark.parametrize("level", range(4))
def test_each_level_keeps_the_contract_and_is_refused_in_a_larger_game(level):
    assert tomfit.check_strategy(f"bayes_tom{level}", "inspection")
    with pytest.raises(tomfit.TomfitError, match="needs a 2 x 2 game"):
        tomfit.check_strategy(f"bayes_tom{level}", "rock_paper_scissors")
