"""Importance sampling, against a sum over all counts and against sequential Monte Carlo."""

import numpy as np
import pytest
from hypothesis import given, settings
from making import seeds
from scipy.special import gammaln, logsumexp, softmax

import tomfit
from tomfit.inference.group import exact, importance
from tomfit.inference.group.islands import Precision
from tomfit.inference.group.selector import Selector

SUBJECTS = 500


def population(shares, clarity, seed, subjects=SUBJECTS):
    """Return log-evidences that favour each subject's own model by this many standard errors."""
    random = np.random.default_rng(seed)
    is_own = random.multinomial(1, shares, subjects)
    return clarity * (clarity * is_own + random.normal(size=is_own.shape))


def over_counts(matrix):
    """Sum the evidence of three models over the assignments that have each vector of counts.

    Return the vectors, the sums' logarithms, and the last subject's posterior given each vector.
    """
    size = len(matrix) + 1
    sums, log_scale = np.zeros((size, size)), 0.0
    sums[0, 0] = 1
    for seen, row in enumerate(np.exp(matrix), 1):
        parts = np.zeros((3, seen + 1, seen + 1))
        before = sums[:seen, :seen] / (top := sums[:seen, :seen].max())
        parts[0, 1:, :-1], parts[1, :-1, 1:], parts[2, :-1, :-1] = row[:, None, None] * before
        sums[: seen + 1, : seen + 1], log_scale = parts.sum(axis=0), log_scale + np.log(top)
    first, second = np.nonzero(sums)
    counts = np.column_stack([first, second, len(matrix) - first - second])
    found = sums[first, second]
    return counts, np.log(found) + log_scale, (parts[:, first, second] / found).T


def summed_fit(matrix, priors):
    """Return the log Bayes factor, draws of the frequencies, and the last subject's posterior.

    Each row of `priors` is equally probable.
    """
    counts, log_sums, last = over_counts(matrix)
    users, totals = np.arange(len(matrix) + 1), priors.sum(axis=1, keepdims=True)
    rising = gammaln(priors[..., None] + users) - gammaln(priors[..., None])
    logs = log_sums + sum(rising[:, model, counts[:, model]] for model in range(3))
    logs += gammaln(totals) - gammaln(totals + len(matrix))
    null = logsumexp(matrix, b=priors[0] / totals[0], axis=1).sum()
    posterior, random = softmax(logs), np.random.default_rng(0)
    row, vector = np.divmod(random.choice(logs.size, 100_000, p=posterior.ravel()), len(counts))
    draws = random.standard_gamma(priors[row] + counts[vector])
    draws /= draws.sum(axis=1, keepdims=True)
    return logsumexp(logs) - np.log(len(priors)) - null, draws, posterior.sum(axis=0) @ last


@pytest.fixture
def without_particles(monkeypatch):
    monkeypatch.setattr(exact, "run_island", lambda *_: pytest.fail("It fell back on particles."))


LEARNED = np.geomspace(0.02, 5, 61)[1::2]


@pytest.mark.usefixtures("without_particles")
@pytest.mark.parametrize(
    ("shares", "clarity", "prior", "families", "priors"),
    [
        ([0.36, 0.33, 0.31], 1, 1.0, None, [[1, 1, 1]]),
        ([0.5, 0.5, 0], 2, "1/K", None, [[1 / 3] * 3]),
        ([0.99, 0.01, 0], 2, "learned", None, np.outer(LEARNED, [1, 1, 1])),
        ([0.5, 0.02, 0.48], 2, 1.0, [0, 1, 1], [[1, 0.5, 0.5]]),
        ([0.9, 0.1, 0], 2, 50.0, None, [[50, 50, 50]]),
    ],
    ids=["even", "one absent", "learned", "families", "firm prior"],
)
def test_importance_sampling_matches_a_sum_over_counts(shares, clarity, prior, families, priors):
    matrix = population(shares, clarity, seed=0)
    # The last subject alone speaks for the second model, and so depends most on its frequency.
    matrix[-1] = [0, 4, 0]
    log_bayes_factor, draws, last = summed_fit(matrix, np.array(priors, float))
    members = np.eye(3) if families is None else np.eye(2)[families]
    draws = draws @ members
    found = Selector(prior)(matrix, families and np.array(families))
    assert found.converged
    assert found.log_bayes_factor == pytest.approx(log_bayes_factor, abs=0.03)
    assert (abs(found.frequency - draws.mean(axis=0)) < 0.07 * draws.std(axis=0)).all()
    assert (draws <= found.lower).mean(axis=0) == pytest.approx(0.05, abs=0.015)
    assert (draws <= found.upper).mean(axis=0) == pytest.approx(0.95, abs=0.015)
    leads = np.bincount(draws.argmax(axis=1), minlength=draws.shape[1]) / len(draws)
    assert found.exceedance == pytest.approx(leads, abs=0.025)
    assert found.assignments[-1] == pytest.approx(last @ members, abs=0.01)


def test_importance_sampling_matches_the_particles_for_nine_models(monkeypatch):
    matrix = population([0.3, 0.3, 0.3, 0.09, 0.01, 0, 0, 0, 0], 2, seed=1)
    matrix[::7, 8] = -np.inf
    with monkeypatch.context() as patched:
        patched.delattr(exact, "run_island")
        fast = Selector()(matrix)
    monkeypatch.setattr(exact, "MANY_SUBJECTS", np.inf)
    general = Selector()(matrix)
    tolerances = {"frequency": 0.002, "lower": 0.005, "upper": 0.005, "exceedance": 0.035}
    for name, tolerance in (tolerances | {"assignments": 0.04, "log_bayes_factor": 0.2}).items():
        np.testing.assert_allclose(getattr(fast, name), getattr(general, name), 0, tolerance)
    assert not fast.assignments[::7, 8].any()


@pytest.mark.usefixtures("without_particles")
def test_importance_sampling_reports_the_spread_between_seeds_as_its_error():
    matrix = population([0.5, 0.5], 0.5, seed=2)
    runs = [Selector(seed=seed)(matrix) for seed in range(30)]
    for name in ("frequency", "exceedance", "log_bayes_factor"):
        values, errors = ([getattr(run, name + end) for run in runs] for end in ("", "_error"))
        assert 0.55 < np.std(values, axis=0).mean() / np.mean(errors) < 1.6


@pytest.mark.usefixtures("without_particles")
def test_players_who_are_near_chance_need_no_particles():
    """A few of them stand out by luck, and most strategies are rare."""
    trials = tomfit.simulate("tom1", "nash", 60, 1000, seed=2, parameters={"temperature": 1.5})
    assert tomfit.bms(tomfit.fit(trials)).all_converged


@settings(max_examples=3)
@given(seeds)
def test_neither_constants_added_to_rows_nor_their_order_changes_it(seed):
    random, matrix = np.random.default_rng(seed), population([0.6, 0.4, 0], 2, seed=3).round(3)
    order = random.permutation(SUBJECTS)
    one, other = map(Selector(), [matrix, matrix[order] + random.uniform(-1e3, 0, (SUBJECTS, 1))])
    np.testing.assert_allclose(one.assignments[order], other.assignments, rtol=0, atol=1e-8)
    np.testing.assert_allclose(one.lower, other.lower, rtol=0, atol=1e-8)


def test_twins_under_a_tiny_prior_count_each_keep_their_chance_to_take_all():
    # The posterior has a peak for each twin, and the proposal would show only one.
    matrix = population([0.7, 0.3], 3, seed=4)[:, [0, 0, 1]]
    rough = Precision(np.inf, np.inf, np.inf, islands=8, particles=100)
    for seed in range(3):
        found = Selector(0.002, seed=seed, precision=rough)(matrix)
        assert found.exceedance == pytest.approx([0.5, 0.5, 0], abs=0.25)


def test_a_poor_proposal_is_given_up_for_the_particles(monkeypatch):
    matrix, build = population([0.6, 0.4], 2, seed=5), importance.build_proposal
    # It is made for the models in the wrong order.
    monkeypatch.setattr(
        importance, "build_proposal", lambda rows, *rest: build(rows[:, ::-1], *rest)
    )
    found = Selector()(matrix)
    monkeypatch.setattr(exact, "MANY_SUBJECTS", np.inf)
    np.testing.assert_equal(vars(found), vars(Selector()(matrix)))
