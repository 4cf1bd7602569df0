"""The two regressions' samplers, against their posteriors integrated on a grid."""

import itertools

import numpy as np
import pytest
from scipy import signal, stats
from scipy.special import expit, ndtri

from tomfit.inference.chains import Effort, effective_draws, run_chains
from tomfit.inference.effects.design import Design
from tomfit.inference.effects.family import fit_family
from tomfit.inference.effects.likelihoods import Likelihoods
from tomfit.inference.effects.parameters import fit_parameters
from tomfit.inference.partners import widening

PRECISE = Effort(effective_draws=12_000)


def design_of(x, repeats):
    matrix = np.column_stack([np.ones(len(x)), x])
    return Design(matrix, np.arange(0, len(x) + 1, repeats), np.zeros(len(x), dtype=int))


def assert_same_moments(draws, values, weights):
    mean = np.average(values, weights=weights)
    deviation = np.sqrt(np.average((values - mean) ** 2, weights=weights))
    assert draws.mean() == pytest.approx(mean, abs=0.07 * deviation)
    assert draws.std() == pytest.approx(deviation, rel=0.06)


def coefficient_grid(reach, scale):
    steps = np.linspace(-reach, reach, 61)
    intercepts, slopes = np.array([*itertools.product(steps, steps)]).T
    return intercepts, slopes, stats.norm.pdf([intercepts, slopes], scale=scale).prod(axis=0)


@pytest.mark.parametrize("repeats", [1, 2])
def test_the_logistic_regression_matches_a_direct_integral(repeats):
    random = np.random.default_rng(repeats)
    x = np.tile([-0.5, 0.5], 10)
    evidence = random.normal(0, 1.5, (20, 2))
    evidence[:, 1] += 3 * x + random.normal(0, 3, 20 // repeats).repeat(repeats)
    intercepts, slopes, prior = coefficient_grid(9, 2.5)
    spreads = (np.arange(30) + 0.5) / 3 if repeats > 1 else [0.0]
    terms = stats.norm.ppf((np.arange(12) + 0.5) / 12)
    weights, steepened = [], []
    for spread in spreads:
        steepening = np.sqrt(1 + 0.346 * spread**2)
        linear = steepening * (intercepts[:, None] + slopes[:, None] * x)
        inside = expit(linear[..., None] + spread * terms / terms.std())
        by_unit = np.exp(evidence[:, :1]) * (1 - inside) + np.exp(evidence[:, 1:]) * inside
        by_subject = by_unit.reshape(len(prior), -1, repeats, 12).prod(axis=2).mean(axis=2)
        weights.append(prior * stats.norm.pdf(spread, scale=2.5) * by_subject.prod(axis=1))
        steepened.append(steepening * slopes)
    is_member = np.array([False, True])
    found = fit_family(np.hsplit(evidence, 2), is_member, design_of(x, repeats), 0, PRECISE)
    assert_same_moments(found.coefficients[..., 0, 1], np.ravel(steepened), np.ravel(weights))


def test_the_shares_within_a_side_are_learned():
    # Model 0 is evidently the one in use outside the family. Those between 1 and 2 then use 2.
    evidence = np.log([[1, 1e-9, 1e-9]] * 20 + [[1e-9, 1, 1]] * 10 + [[1e-9, 1e-9, 1]] * 10)
    design = design_of(np.tile([-0.5, 0.5], 20), 1)
    is_member = np.array([False, False, True])
    own = fit_family(np.hsplit(evidence, 3), is_member, design, 0, Effort()).own.mean(axis=0)[:, 0]
    # With even shares it would be about 0.6.
    assert own[20:30].mean() > 0.93


def normal_likelihoods(observed, error, chance):
    """Each unit's likelihood is normal about what she showed, on both of two parameters."""
    centres = ndtri((np.arange(300) + 0.5) / 300)
    along = stats.norm.pdf(observed[..., None], centres, error)
    values = np.pad(along[:, 0, :, None] * along[:, 1, None, :], [(0, 0), (1, 1), (1, 1)])
    ends = np.zeros(observed.shape), np.ones(observed.shape)
    return Likelihoods(values.astype(np.float32), np.full(len(values), chance), *ends, np.ones(2))


@pytest.mark.parametrize(("repeats", "spread"), [(1, 0.4), (1, 0.0), (2, 0.4)])
def test_the_regression_of_parameters_matches_a_direct_integral(repeats, spread):
    random, x, error = np.random.default_rng(3), np.tile([-0.5, 0.5], 8), 0.3
    people = random.normal(0, spread, (16 // repeats, 2)).repeat(repeats, axis=0)
    observed = people + random.normal(0, error, (16, 2)) + np.outer(x, [0.5, -0.2])
    design = design_of(x, repeats)
    found, _ = fit_parameters(normal_likelihoods(observed, error, 0.0), design, 0, PRECISE)

    intercepts, slopes, prior = coefficient_grid(2, 1.5)
    same_subject = np.kron(np.eye(16 // repeats), np.ones((repeats, repeats)))
    steps = (np.arange(36) + 0.5) / 16
    spreads = np.array([*itertools.product(0.05 + steps, steps if repeats > 1 else [0])])
    for axis in (0, 1):
        residuals = observed[:, axis] - intercepts[:, None] - slopes[:, None] * x
        weights = []
        for within, between in spreads:
            covariance = (error**2 + within**2) * np.eye(16) + between**2 * same_subject
            likelihood = stats.multivariate_normal(cov=covariance).pdf(residuals)
            weights.append(prior * likelihood * stats.norm.pdf([within, between]).prod())
        assert_same_moments(found.coefficients[..., axis, 1], slopes, np.sum(weights, axis=0))
        assert_same_moments(found.spreads[..., axis], np.hypot(*spreads.T), np.sum(weights, axis=1))


def test_those_whom_only_chance_explains_guess_and_leave_the_effect_alone():
    random, x = np.random.default_rng(0), np.tile([-0.5, 0.5], 12)
    observed = random.normal(0, 0.4, (24, 2)) + 0.5 * x[:, None]
    likelihoods = normal_likelihoods(observed, 0.3, 1e-12)
    likelihoods.values[18:] = 0
    found, guesses = fit_parameters(likelihoods, design_of(x, 1), 0, PRECISE)
    without, _ = fit_parameters(likelihoods.of(np.arange(18)), design_of(x[:18], 1), 1, PRECISE)
    assert guesses == pytest.approx([0] * 18 + [1] * 6, abs=0.01)
    slopes = without.coefficients[..., 0, 1].ravel()
    assert_same_moments(found.coefficients[..., 0, 1], slopes, None)


def test_correlated_draws_are_worth_what_theory_says():
    noise = np.random.default_rng(0).normal(size=(4, 20_000))
    draws = signal.lfilter([1], [1, -0.8], noise)
    assert effective_draws(draws) == pytest.approx(80_000 * 0.2 / 1.8, rel=0.1)


def test_chains_that_disagree_do_not_converge():
    def chain(random):
        mode = 10 * random.random()
        while True:
            yield {"x": random.normal(mode, 1, 100)}

    assert not run_chains(chain, "x", 1, 0, Effort(most_batches=20))[1]


def test_the_widening_is_that_of_resampling_whole_pairs():
    random = np.random.default_rng(0)
    values = random.normal(size=(60, 1)) + random.normal(0, 0.8, (60, 2))
    by_pair = random.choice(values, (20_000, 60)).mean(axis=(1, 2)).std()
    by_subject = random.choice(values.ravel(), (20_000, 120)).mean(axis=1).std()
    found = widening(values.reshape(-1, 1), np.arange(120) // 2).item()
    assert found == pytest.approx(by_pair / by_subject, abs=0.03)
    assert np.isnan(widening(values.reshape(-1, 1), np.arange(120) // 40)).all()
