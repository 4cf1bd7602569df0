"""Importance sampling of strategies with many parameters, against exact integrals."""

import math

import numpy as np
import pandas as pd
import pytest
from making import PENNIES, TWO_BY_THREE, block_of, random_trials
from scipy import stats
from scipy.special import logsumexp
from taking_turns import exactly, taking_turns, trials_with

import tomfit
from tomfit.analyses.effects.settings import with_parameters
from tomfit.analyses.evidence import evidence_methods
from tomfit.inference.evidence import importance, searches
from tomfit.inference.evidence.draws import posterior_draws
from tomfit.inference.evidence.mixture import Mixture
from tomfit.store.keys import fit_causes
from tomfit.study.arguments import checked_models, checked_trials
from tomfit.study.dask_tasks import compute_evidence
from tomfit.study.models import Models
from tomfit.study.noise_bands import banded_evidence

SHARES = (np.arange(1200) + 0.5) / 1200
SIGNED = 2 * SHARES - 1
TEMPERATURES = 2 ** (6 * (np.arange(400) + 0.5) / 400 - 5)
UNIFORM = {"uniform": [0, 1]}
TURNS = 12
FIRSTS = [2, 9, 5, 11, 7, 4]


def fitted(definition, trials, **settings):
    models = checked_models(Models, [definition], **settings)
    units = models.built_game.units(checked_trials(trials, ["subject"], models).frame, "subject")
    return units, models.built_strategies[0]


def assert_exact(definition, trials, exact, tolerance=0.05):
    units, strategy = fitted(definition, trials)
    assert strategy.is_sampled
    (fit,) = compute_evidence(units.histories, [strategy], tolerance, with_posteriors=True)
    assert fit.error <= tolerance
    assert fit.log_evidence == pytest.approx(exact.log_evidence, abs=tolerance)
    assert fit.max_log_likelihood == pytest.approx(exact.max_log_likelihood, abs=0.15)
    assert fit.free_parameters == len(exact.posteriors)
    for found, (mean, lower, upper) in zip(fit.posteriors.values(), exact.posteriors, strict=True):
        assert found[0] == pytest.approx([mean, lower, upper], abs=0.1 * (upper - lower))


CASES = {
    "one peak": (FIRSTS, UNIFORM, {"values": SHARES}),
    "in a corner of the prior": ([0, 12, 12, 0, 0, 12], UNIFORM, {"values": SHARES}),
    "ten parameters": ([*FIRSTS, 1, 6, 8, 3], UNIFORM, {"values": SHARES}),
    "eight modes": (FIRSTS[:3], {"uniform": [-1, 1]}, {"values": SIGNED, "link": np.square}),
    "steps": (FIRSTS, UNIFORM, {"values": SHARES, "link": lambda x: np.floor(4 * x) / 4 + 0.1}),
    "zero in 98% of the prior": (
        FIRSTS,
        {"uniform": [-0.5, 1.5]},
        {"values": 2 * SHARES - 0.5, "link": lambda x: x.clip(0, 1)},
    ),
    "a temperature": (
        FIRSTS[:5],
        {"uniform": [-1, 1]},
        {"values": SIGNED, "temperatures": TEMPERATURES},
    ),
    "the tails of normal priors": (
        FIRSTS[:5],
        {"normal": [0.2, 0.1]},
        {
            "values": SIGNED,
            "log_prior": stats.norm(0.2, 0.1).logpdf(SIGNED),
            "temperatures": TEMPERATURES,
        },
    ),
}


@pytest.mark.parametrize(("firsts", "prior", "grid"), CASES.values(), ids=CASES)
def test_all_that_a_fit_gives_matches_the_exact_integral(firsts, prior, grid):
    choice = "softmax" if "temperatures" in grid else "probabilities"
    definition = taking_turns(len(firsts), prior, grid.get("link", lambda x: x), choice)
    assert_exact(definition, trials_with(firsts, TURNS), exactly(firsts, TURNS, **grid))


def test_a_temperature_that_is_sharper_than_its_grid_gets_a_finer_one():
    firsts, turns, low, high = [52, 50, 53], 60, 1e-8, 1e8
    definition = taking_turns(3, {"uniform": [0.9, 1]}, choice="softmax")
    definition.PARAMETERS |= {"temperature": {"log_uniform": [low, high]}}
    # Outside these temperatures, which are a share of the prior, there is no mass.
    window = 0.2 * 10 ** SHARES[1::3]
    exact = exactly(firsts, turns, 0.9 + SHARES[1::3] / 10, temperatures=window)
    exact = exact._replace(log_evidence=exact.log_evidence - math.log(math.log10(high / low)))
    assert_exact(definition, trials_with(firsts, turns), exact)


def test_a_fixed_parameter_keeps_its_value_and_is_not_counted():
    arguments = {"strategies": [taking_turns(4, UNIFORM)], "priors": {"p3": {"fixed": 0.3}}}
    trials = trials_with(FIRSTS[:4], TURNS)
    (fit,) = tomfit.fit(trials, **arguments).itertuples()
    expected = exactly(FIRSTS[:3], TURNS, SHARES).log_evidence + math.log(0.3**11 * 0.7)
    assert (fit.log_evidence, fit.free_parameters) == pytest.approx((expected, 3), abs=0.05)
    last = tomfit.fit_parameters(trials, **arguments).iloc[-1]
    assert last[["parameter", "mean", "lower", "upper"]].tolist() == ["p3", 0.3, 0.3, 0.3]


def test_draws_and_bands_of_noise_follow_the_exact_posterior():
    definition = taking_turns(3, {"uniform": [-1, 1]}, choice="softmax")
    units, strategy = fitted(definition, trials_with(FIRSTS[:3], TURNS))
    exact = exactly(FIRSTS[:3], TURNS, SIGNED, temperatures=TEMPERATURES)
    draws = posterior_draws(units.histories, strategy, 3000, np.random.default_rng(0))
    for (drawn,), (_, lower, upper) in zip(draws.values(), exact.posteriors, strict=True):
        assert [np.mean(drawn < lower), np.mean(drawn > upper)] == pytest.approx(
            [0.05] * 2, abs=0.025
        )
    # A colder player needs a smaller lead for the same play, so draws must keep the two together.
    cold = exactly(FIRSTS[:3], TURNS, SIGNED, temperatures=TEMPERATURES[TEMPERATURES < 0.2])
    lead = draws["p0"][draws["temperature"] < 0.2].mean()
    assert lead == pytest.approx(cold.posteriors[0, 0], abs=0.05)
    assert abs(cold.posteriors[0, 0] - exact.posteriors[0, 0]) > 0.2

    (bands,) = banded_evidence(units, strategy, np.array([exact.log_evidence]))
    quarters = np.split(TEMPERATURES, 4)
    within = [exactly(FIRSTS[:3], TURNS, SIGNED, temperatures=part)[0] for part in quarters]
    np.testing.assert_allclose(
        *np.exp(np.array([bands, within]) - exact.log_evidence) / 4, atol=0.03
    )


def test_a_units_results_do_not_depend_on_her_neighbours_the_batches_or_the_cores(monkeypatch):
    trials = random_trials(TWO_BY_THREE, seed=0, subjects=3, longest=12)

    def results(trials, cores):
        units, strategy = fitted("ewa", trials, game=TWO_BY_THREE)
        (fit,) = compute_evidence(
            units.histories, [strategy], 0.05, with_posteriors=True, cores=cores
        )
        columns = fit.log_evidence, fit.error, fit.max_log_likelihood, *fit.posteriors.values()
        return np.column_stack(columns)

    together = results(trials, 1)
    np.testing.assert_array_equal(results(trials[trials["subject"] == "s1"], 1), together[1:2])
    monkeypatch.setattr(searches, "_MOST_CELLS", 1)
    np.testing.assert_array_equal(results(trials[trials["subject"] != "s0"], 2), together[1:])


def test_sampling_that_reaches_its_limit_says_so(monkeypatch):
    monkeypatch.setattr(importance, "_MOST_POINTS", 1)
    with pytest.warns(tomfit.TomfitWarning, match=r"reached its limit.*a \(condition all\)"):
        found = tomfit.fit(trials_with(FIRSTS, TURNS), strategies=[taking_turns(6, UNIFORM)])
    assert found["error"].item() > 0.3


def test_a_likelihood_that_is_zero_wherever_it_was_tried_gives_no_evidence_and_says_so():
    never = taking_turns(3, UNIFORM, link=np.zeros_like)
    trials = pd.concat([block_of([0], [0]), block_of([1], [0], subject="b")])
    with pytest.warns(tomfit.TomfitWarning, match=r"Turns rules out .*: a \(condition all\)\.$"):
        found, parameters = (
            fit(trials, strategies=[never]) for fit in (tomfit.fit, tomfit.fit_parameters)
        )
    assert found["log_evidence"].tolist() == found["max_log_likelihood"].tolist() == [-np.inf, 0]
    assert np.isinf(found["error"]).tolist() == [True, False]
    np.testing.assert_allclose(
        parameters[["mean", "lower", "upper"]], [[0.5, 0.05, 0.95]] * 6, atol=0.03
    )


def test_a_grid_or_no_tolerance_keeps_the_grid_and_has_a_key_and_a_sentence_of_its_own():
    definition, trials = taking_turns(3, UNIFORM), trials_with(FIRSTS[:3], TURNS)
    found = tomfit.fit(trials, strategies=[definition], tolerance=None)
    expected = exactly(FIRSTS[:3], TURNS, (np.arange(10) + 0.5) / 10)
    assert found["log_evidence"].item() == pytest.approx(expected.log_evidence)

    def described(**settings):
        models = checked_models(Models, ["ewa", "tom0"], **settings)
        sentence = evidence_methods(models.built_strategies, models.tolerance)
        return fit_causes(models.built_strategies[0], models), "ewa by adaptive" in sentence

    key, is_sampled = described()
    assert is_sampled
    assert described(grid={"learning_speed": 50, "tom0.temperature": 12}) == (key, True)
    # These grids are the default ones.
    for settings in (
        {"tolerance": None},
        {"grid": {"ewa.decay": 10}},
        {"grid": {"temperature": 24}},
    ):
        other_key, is_sampled = described(**settings)
        assert other_key != key
        assert not is_sampled


def test_what_needs_a_grid_refuses_too_many_parameters_and_sampling_has_its_limit_too():
    ten = taking_turns(10, UNIFORM)
    with pytest.raises(tomfit.TomfitError, match=r"30,000,000 points.* it needs no grid"):
        checked_models(Models, [ten], tolerance=None)
    with pytest.raises(tomfit.TomfitError, match=r"Effects on parameters need a grid"):
        with_parameters(checked_models(Models, [ten], game=PENNIES), "Turns")
    with pytest.raises(tomfit.TomfitError, match=r"13 free parameters. Fix all but 12"):
        checked_models(Models, [taking_turns(13, UNIFORM)])


def test_a_mixtures_density_is_that_of_its_gaussians_and_of_its_draws():
    random = np.random.default_rng(0)
    roots, means, shares = random.normal(size=(2, 3, 6)), random.normal(size=(2, 3)), [0.3, 0.7]
    mixture = Mixture(np.array(shares), means, roots @ roots.mT)
    points = mixture.draw(4096, seed=0)
    parts = [
        stats.multivariate_normal(mean, scale**2 * covariance).logpdf(points.T)
        + math.log(share * part)
        for share, mean, covariance in zip(shares, means, mixture.covariances, strict=True)
        for scale, part in ((1, 0.85), (2, 0.15))
    ]
    np.testing.assert_allclose(np.log(mixture.density(points)), logsumexp(parts, axis=0))
    # Any density within the mixture's, over the mixture's, averages to its mass.
    ratios = np.exp(parts) / mixture.density(points)
    assert ratios.mean(axis=1) == pytest.approx([0.255, 0.045, 0.595, 0.105], abs=0.01)
