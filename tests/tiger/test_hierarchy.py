"""The hierarchical ordered logit's arrays, against literal formulas, SciPy and brute force."""

import numpy as np
import pytest
from arviz_stats.base import array_stats
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.special import expit
from tiger_literal import probabilities

from tomfit.tiger.hierarchy.density import Population, log_density, parameters_at
from tomfit.tiger.hierarchy.leave_one_out import leave_one_out
from tomfit.tiger.hierarchy.likelihood_kernel import log_likelihood
from tomfit.tiger.hierarchy.model import Model, log_probability
from tomfit.tiger.hierarchy.prediction import choice_curves, replicated_actions
from tomfit.tiger.hierarchy.sampling import sample
from tomfit.tiger.pair_means import difference_of_means, mean_interval

SEEDS = st.integers(0, 2**32)
FORMS = pytest.mark.parametrize(("predictors", "width"), [(0, False), (2, False), (3, True)])
# As documented: the mean's mean and deviation, and the spread's scale.
PRIORS = [(np.log(20), 1, 0.5), (0.5, 0.05, 0.05), (np.log(0.3), 0.5, 0.3)]


def small_model(random, predictors, width, choices=60):
    """Two pairs, whose rows are not neighbours, and a lone player. Many choices are repeats."""
    return Model(
        contexts=np.array([0, 1, 0, 1, 1]),
        partners=np.array([2, 4, 0, -1, 1]),
        units=random.integers(5, size=choices),
        beliefs=random.choice([0.2, 0.5, 0.7], choices),
        predictors=random.choice([-0.5, 1.0], (choices, predictors)),
        actions=random.integers(3, size=choices),
        changes_width=width,
    )


def anywhere(random, model):
    """Return a position, under a guide that has nothing to do with the data."""
    shape = (5, len(model.priors))
    pulls, precisions = random.normal(size=shape), random.uniform(0, 3, shape)
    position = random.normal(size=(9, shape[1])) / 2
    position[:2, 0] -= 1.5
    position[2] += 3
    return position.ravel(), Population(
        model.contexts, model.partners, model.priors, pulls, precisions
    )


def literal_scores(model, parameters):
    scores = []
    for unit, belief, predictors, action in zip(
        model.units, model.beliefs, model.predictors, model.actions, strict=True
    ):
        log_slope, centre, log_width, *coefficients = parameters[unit]
        effect = np.dot(coefficients, predictors)
        width, shift = (log_width + effect, 0) if model.changes_width else (log_width, effect)
        scores.append(
            probabilities(belief, np.exp(log_slope), centre, np.exp(width), shift)[action]
        )
    return np.log(scores)


def literal_log_joint(model, group, parameters):
    further = (0, 0.25, 0.1) if model.changes_width else (0, 1, 0.5)
    total = literal_scores(model, parameters).sum()
    for k, (mean, deviation, scale) in enumerate(PRIORS + [further] * model.predictors.shape[1]):
        *means, spread, correlation = group[:, k]
        covariance = np.eye(5)
        covariance[[0, 2, 1, 4], [2, 0, 4, 1]] = correlation
        total += (
            stats.norm.logpdf(means, mean, deviation).sum()
            + stats.halfnorm.logpdf(spread, scale=scale)
            + stats.beta.logpdf((correlation + 1) / 2, 2, 2)
            + stats.multivariate_normal.logpdf(
                parameters[:, k], np.take(means, model.contexts), spread**2 * covariance
            )
        )
    return total


def derivatives(function, point, step=1e-5):
    steps = step * np.eye(len(point))
    return np.array([(function(point + one) - function(point - one)) / (2 * step) for one in steps])


@FORMS
def test_the_density_is_the_literal_model_whatever_the_guide(predictors, width):
    random = np.random.default_rng(1)
    model, gaps = small_model(random, predictors, width), []
    for _ in range(5):
        position, population = anywhere(random, model)
        jacobian = derivatives(
            lambda x, guide=population: np.concatenate(parameters_at(x, guide)).ravel(), position
        )
        literal = literal_log_joint(model, *parameters_at(position, population))
        literal += np.linalg.slogdet(jacobian)[1]
        gaps.append(log_density(position, population, model.cells)[0] - literal)
    assert np.ptp(gaps) < 1e-5


@FORMS
@given(seed=SEEDS)
def test_the_gradient_matches_finite_differences(predictors, width, seed):
    random = np.random.default_rng(seed)
    model = small_model(random, predictors, width)
    position, population = anywhere(random, model)
    expected = derivatives(lambda x: log_density(x, population, model.cells)[0], position)
    gradient = log_density(position, population, model.cells)[1]
    np.testing.assert_allclose(gradient, expected, rtol=1e-5, atol=1e-5)


@given(seed=SEEDS)
def test_swapping_left_and_right_leaves_the_likelihood_unchanged(seed):
    random = np.random.default_rng(seed)
    model = small_model(random, 1, False)
    parameters = random.normal([3, 0.5, -1, 0], [1.5, 0.1, 0.5, 1], (5, 4))
    mirror = Model(**{
        "contexts": model.contexts, "partners": model.partners, "units": model.units,
        "beliefs": 1 - model.beliefs, "predictors": -model.predictors, "actions": 2 - model.actions,
    })  # fmt: skip
    mirrored = parameters * [1, -1, 1, 1] + [0, 1, 0, 0]
    assert log_likelihood(mirrored, mirror.cells)[0] == pytest.approx(
        log_likelihood(parameters, model.cells)[0], rel=1e-10
    )


@given(lean=st.floats(-2000, 2000), cut=st.floats(1e-6, 2000))
def test_the_three_probabilities_are_positive_and_sum_to_one(lean, cut):
    scores = [log_probability(action, np.array(lean), np.array(cut)) for action in range(3)]
    assert np.isfinite(scores).all()
    assert np.exp(scores).sum() == pytest.approx(1)


def test_a_steep_slope_keeps_the_exact_cost_of_an_unlikely_choice():
    one = np.zeros(1, dtype=int)
    model = Model(one, one - 1, one, np.array([1.0]), np.zeros((1, 0)), one + 1)
    # Listening 0.2 beyond the threshold, at a slope of 5000.
    parameters = np.array([[np.log(5000), 0.5, np.log(0.3)]])
    assert log_likelihood(parameters, model.cells)[0] == pytest.approx(-1000)


def test_sampling_and_loo_match_brute_force_over_the_prior():
    beliefs = np.tile([0.5, 0.5, 0.7, 0.7, 0.85, 0.85, 0.3, 0.15], 2)
    actions = np.array([1, 1, 1, 2, 2, 2, 1, 0, 1, 1, 1, 1, 1, 2, 1, 1])
    units = np.repeat([0, 1], 8)
    model = Model(np.array([0, 0]), np.array([1, 0]), units, beliefs, np.zeros((16, 0)), actions)

    random, shape = np.random.default_rng(0), (300_000, 3)
    mean, deviation, scale = np.transpose(PRIORS)
    means, spreads = random.normal(mean, deviation, shape), abs(random.normal(0, scale, shape))
    correlations, first = 2 * random.beta(2, 2, shape) - 1, random.normal(size=shape)
    second = correlations * first + np.sqrt(1 - correlations**2) * random.normal(size=shape)
    own = means + spreads * np.array([first, second])
    chances = []
    for unit, belief, action in zip(units, beliefs, actions, strict=True):
        slope, centre, width = np.exp(own[unit, :, 0]), own[unit, :, 1], np.exp(own[unit, :, 2])
        cumulative = [0, *(expit(slope * (centre + s * width - belief)) for s in (-1, 1)), 1]
        chances.append(np.maximum(cumulative[action + 1] - cumulative[action], 1e-16))
    weights = np.prod(chances, axis=0)

    posterior = sample(model, chains=2, draws=2500, warmup=300, target_accept=0.9, seed=1)
    for drawn, exact in [
        (posterior.means[:, :, 0], means),
        (posterior.spreads, spreads),
        (posterior.correlations, correlations),
        (posterior.units[:, :, 1], own[1]),
    ]:
        expected = np.average(exact, 0, weights)
        spread = np.sqrt(np.average((exact - expected) ** 2, 0, weights))
        assert (abs(drawn.mean(axis=(0, 1)) - expected) < 0.1 * spread).all()
        np.testing.assert_allclose(drawn.std(axis=(0, 1)), spread, rtol=0.08)

    exact_loo = np.log(weights.sum() / (weights / chances).sum(axis=1))
    scores = leave_one_out(model, posterior.units.reshape(-1, 2, 3), 1.0)
    exact_p_loo = np.log(np.average(chances, 1, weights)) - exact_loo
    mild = exact_p_loo < 0.1
    assert mild.sum() == 9
    np.testing.assert_allclose(scores.elpd[mild], exact_loo[mild], atol=0.01, rtol=0.08)
    # With so few choices the rest are influential. Even from exact draws PSIS understates their
    # cost, by up to a quarter on average, and Pareto k must single them out.
    np.testing.assert_allclose(scores.p_loo[~mild], exact_p_loo[~mild], rtol=0.55)
    assert scores.pareto_k[mild].mean() < 0.45 < scores.pareto_k[~mild].mean()


@FORMS
def test_loo_by_cell_is_arviz_loo_on_every_choice(predictors, width):
    random = np.random.default_rng(2)
    model = small_model(random, predictors, width)
    centres, scales = [1.5, 0.5, -1.2, *[0.2] * predictors], [0.2, 0.02, 0.1, *[0.1] * predictors]
    draws = random.normal(centres, scales, (400, 5, 3 + predictors))
    matrix = np.array([literal_scores(model, draw) for draw in draws])
    elpd, pareto_k, p_loo = array_stats.loo(matrix.T[:, None, :])
    np.testing.assert_allclose(leave_one_out(model, draws, 1.0), [elpd, p_loo, pareto_k], atol=1e-8)


def test_a_certain_choice_has_no_pareto_k_and_a_stuck_chain_an_infinite_one():
    one = np.zeros(1, dtype=int)
    model = Model(one, one - 1, one, np.array([0.5]), np.zeros((1, 0)), one + 1)
    steep = np.random.default_rng(0).normal([5, 0.5, -1], [0.3, 0.01, 0.1], (400, 1, 3))
    certain = leave_one_out(model, steep, 1.0)
    assert certain.elpd == pytest.approx(0, abs=1e-6)
    assert np.isnan(certain.pareto_k).all()

    stuck = np.repeat([[[1.0, 0.5, -1]], [[2.0, 0.5, -1]]], 200, axis=0)
    harmonic = stats.hmean([probabilities(0.5, np.exp(s), 0.5, np.exp(-1))[1] for s in (1, 2)])
    scores = leave_one_out(model, stuck, 1.0)
    assert scores.elpd == pytest.approx(np.log(harmonic))
    assert scores.pareto_k == np.inf


def test_curves_average_the_units_literal_probabilities():
    draws = np.array([[[np.log(9), 0.45, np.log(0.2), 7], [np.log(30), 0.5, np.log(0.4), 7]]])
    expected = np.add(probabilities(0.8, 9, 0.45, 0.2), probabilities(0.8, 30, 0.5, 0.4)) / 2
    np.testing.assert_allclose(choice_curves(draws, np.array([0.8]))[0, 0], expected)


@FORMS
def test_replicates_repeat_each_choice_at_its_literal_probability(predictors, width):
    random = np.random.default_rng(3)
    model = small_model(random, predictors, width)
    parameters = random.normal([1.5, 0.5, -1.5, *[0.5] * predictors], 0.1, (5, 3 + predictors))
    actions = replicated_actions(model, np.tile(parameters, (4000, 1, 1)), random)
    expected = np.exp(literal_scores(model, parameters))
    np.testing.assert_allclose((actions == model.actions).mean(axis=0), expected, atol=0.03)


def assert_same_test(ours, theirs):
    interval = theirs.confidence_interval()
    assert ours[1:] == pytest.approx((*interval, theirs.statistic, theirs.df, theirs.pvalue))


@given(seed=SEEDS, sizes=st.tuples(st.integers(2, 20), st.integers(2, 20)))
def test_different_pairs_get_welchs_test(seed, sizes):
    random = np.random.default_rng(seed)
    first, second = random.normal(0, 1, sizes[0]), random.normal(1, 3, sizes[1])
    ours = difference_of_means(np.r_[first, second * np.nan], np.r_[first * np.nan, second])
    assert_same_test(ours, stats.ttest_ind(first, second, equal_var=False))
    interval = stats.ttest_1samp(first, 0).confidence_interval()
    assert mean_interval(first) == pytest.approx((first.mean(), *interval))


@given(seed=SEEDS, size=st.integers(2, 20))
def test_pairs_who_played_both_contexts_get_the_paired_test(seed, size):
    first, second = np.random.default_rng(seed).normal(size=(2, size))
    assert_same_test(
        difference_of_means(first, first + second), stats.ttest_rel(first, first + second)
    )


def test_partly_shared_pairs_raise_about_one_false_alarm_in_twenty():
    random = np.random.default_rng(0)
    values = random.normal(size=(2000, 2, 20)) + 1.5 * random.normal(size=(2000, 1, 20))
    values[:, 0, :4] = values[:, 1, -5:] = np.nan
    assert 0.035 < np.mean([difference_of_means(*one).p_value < 0.05 for one in values]) < 0.07


@pytest.mark.parametrize(
    ("first", "second"),
    [([3, np.nan, np.nan], [np.nan, 1, 3]), ([2, 2, np.nan, np.nan], [np.nan, np.nan, 1, 1])],
    ids=["one pair", "no variation"],
)
def test_without_a_standard_error_there_is_a_difference_but_no_test(first, second):
    result = difference_of_means(np.array(first), np.array(second))
    assert result.difference == 1
    assert np.isnan(result[1:]).all()
