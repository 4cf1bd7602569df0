"""The learned prior count and the persistence, against plain enumeration."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from making import seeds
from scipy import stats
from scipy.special import beta, gammaln

import tomfit

# Midpoints of a log-uniform prior on (0.02, 5).
COUNTS = 0.02 * 250 ** ((np.arange(200) + 0.5) / 200)


def probability_of(users, priors):
    """Return that of one sequence with these users, for each row of a Dirichlet's counts."""
    logs = (gammaln(priors + users) - gammaln(priors)).sum(axis=-1)
    return np.exp(logs + gammaln(priors.sum(axis=-1)) - gammaln((priors + users).sum(axis=-1)))


def enumerated(matrix, weights):
    """Return the joint probability and the Dirichlet posterior, by assignment and count."""
    subjects, models = matrix.shape
    picks = np.array(list(itertools.product(range(models), repeat=subjects)))
    users = (picks[..., None] == np.arange(models)).sum(axis=1)[:, None]
    priors = COUNTS[:, None] * weights
    likelihood = np.exp(matrix[np.arange(subjects), picks].sum(axis=1))
    return likelihood[:, None] * probability_of(users, priors) / len(COUNTS), priors + users


@settings(max_examples=8)
@given(seeds)
def test_the_learned_count_matches_an_enumeration(seed):
    random = np.random.default_rng(seed)
    matrix = random.normal([random.uniform(-9, -5), -9, -9], 2, (7, 3))
    joint, counts = enumerated(matrix, np.ones(3))
    weights, totals = joint / joint.sum(), counts.sum(axis=2)
    found = tomfit.bms(matrix, "learned", seed=seed)
    means = np.tensordot(weights, counts / totals[..., None], 2)
    assert found.table["frequency"].tolist() == pytest.approx(means, abs=0.008)
    null = np.exp(matrix).mean(axis=1).prod()
    assert found.omnibus_risk == pytest.approx(null / (null + joint.sum()), abs=0.015)
    first = stats.beta(counts[..., 0], totals - counts[..., 0])
    # Much of the mass can lie closer to 0 or 1 than a float can.
    for name, tail in (("lower", 0.05), ("upper", 0.95)):
        limit = found.table.loc[0, name]
        below, above = ((weights * first.cdf(limit + step)).sum() for step in (-0.005, 0.005))
        assert below - 0.015 < tail < above + 0.015


def test_families_share_out_their_learned_count():
    matrix = np.random.default_rng(1).normal(-9, 2, (7, 3))
    joint, counts = enumerated(matrix, np.array([1, 0.5, 0.5]))
    expected = (joint * counts[..., 0] / counts.sum(axis=2)).sum() / joint.sum()
    found = tomfit.bms(matrix, "learned", families={"one": [0], "two": [1, 2]}).families
    assert found.table.loc["one", "frequency"] == pytest.approx(expected, abs=0.008)


def test_thirty_certain_subjects_of_one_model_in_nine_are_nearly_everyone():
    matrix = np.tile([-101.0] + [-160] * 8, (30, 1))
    priors = COUNTS[:, None] * np.ones(9)
    weights = probability_of(np.array([30] + [0] * 8), priors)
    expected = np.average((30 + COUNTS) / (30 + 9 * COUNTS), weights=weights)
    with pytest.warns(tomfit.TomfitWarning, match="split the vote"):
        found = tomfit.bms(matrix, "learned").table.loc[0]
    assert expected > 0.98
    assert found["frequency"] == pytest.approx(expected, abs=0.004)
    assert 0 < found["frequency_error"] < 0.002


def test_the_variational_method_cannot_learn_the_count():
    with pytest.raises(tomfit.TomfitError, match="Only the exact method"):
        tomfit.bms(-np.eye(2), "learned", "variational")


def two_conditions(first, second, names=("a", "b")):
    parts = [
        pd.DataFrame(matrix).rename_axis(index="subject", columns="strategy").stack()
        for matrix in (first, second)
    ]
    return pd.concat(parts, keys=names, names=["condition"]).rename("log_evidence").reset_index()


def persistence_of(evidence, seed=0):
    return tomfit.contrast(evidence, method="variational", seed=seed).persistence.iloc[0]


def enumerated_persistence(first, second):
    """Return the posterior probability that so many subjects keep one of two models."""
    subjects, priors = len(first), COUNTS[:, None] * np.ones(2)
    # By the number who keep theirs and the draws from each condition's frequencies.
    sums = {(0, 0, 0, 0, 0): 1.0}
    for one, other in zip(np.exp(first), np.exp(second), strict=True):
        unit = np.eye(5, dtype=int)
        ways = [(unit[1 + a] + unit[3 + b], one[a] * other[b]) for a in (0, 1) for b in (0, 1)]
        ways += [(unit[0] + unit[at + a], one[a] * other[a] / 2) for at in (1, 3) for a in (0, 1)]
        earlier, sums = sums, {}
        for (state, weight), (step, likelihood) in itertools.product(earlier.items(), ways):
            sums[tuple(state + step)] = sums.get(tuple(state + step), 0) + weight * likelihood
    posterior = np.zeros(subjects + 1)
    for (kept, *draws), weight in sums.items():
        here, there = np.reshape(draws, (2, 2))
        apart = probability_of(here, priors) * probability_of(there, priors)
        prior = (apart + probability_of(here + there, priors)).mean()
        posterior[kept] += weight * prior * beta(1 + kept, 1 + subjects - kept)
    return posterior / posterior.sum()


@settings(max_examples=6)
@given(seeds)
def test_persistence_matches_an_enumeration(seed):
    random = np.random.default_rng(seed)
    first = random.normal(-9, 3, (8, 2))
    second = random.choice([-1, 1]) * (first + 9) + random.normal(-9, 1.5, (8, 2))
    weights, kept = enumerated_persistence(first, second), np.arange(9)
    given_kept = stats.beta(1 + kept, 9 - kept)
    found = persistence_of(two_conditions(first, second), seed)
    assert found["persistence"] == pytest.approx(weights @ given_kept.mean(), abs=0.02)
    tails = [weights @ given_kept.cdf(found[name]) for name in ("lower", "upper")]
    assert tails == pytest.approx([0.05, 0.95], abs=0.02)


@settings(max_examples=4)
@given(seeds)
def test_neither_the_order_of_conditions_nor_that_of_subjects_changes_persistence(seed):
    first, second = np.random.default_rng(seed).normal(-9, 3, (2, 10, 3))
    found = persistence_of(two_conditions(first, second))
    swapped = persistence_of(two_conditions(second[::-1] - 5, first[::-1]))
    assert swapped["persistence"] == found["persistence"]


def certain(models):
    return np.where(np.arange(4) == np.array(models)[:, None], -101.0, -140.0 - np.arange(4))


def test_agreeing_by_chance_is_no_persistence():
    # Every combination is as common as independence has it, so 68% have the same model twice.
    first, second = np.transpose([*itertools.product([0, 0, 0, 0, 1], repeat=2)] * 8)
    assert persistence_of(two_conditions(certain(first), certain(second)))["upper"] < 0.2
    assert persistence_of(two_conditions(certain(first), certain(first)))["lower"] > 0.9


def test_where_all_use_one_model_persistence_is_unknown():
    found = persistence_of(two_conditions(certain([0] * 40), certain([0] * 40)))
    assert found["lower"] < 0.1 < 0.9 < found["upper"]
