"""The exact method, families and contrasts, against reference values and plain enumeration."""

import itertools
import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import reference, seeds
from scipy import stats
from scipy.special import gammaln, logsumexp

import tomfit
from tomfit.inference.group import exact, variational
from tomfit.inference.group.variational import variational_fit

pytestmark = pytest.mark.filterwarnings("ignore:.*split the vote", "ignore:All scores are positive")

REFERENCE = reference("group_inference")
CASES = REFERENCE["cases"]
EXACT = [
    (name, source, prior)
    for name, case in CASES.items()
    for source, prior in [("exact_prior1", 1.0), ("exact_vba_prior", "1/K")]
    if source in case
]


def matrix_of(name):
    return np.array(CASES[name]["log_evidence"], float)


def families_of(name):
    return {f"f{index}": members for index, members in enumerate(CASES[name]["families"])}


def long_table(matrix, **labels):
    wide = pd.DataFrame(matrix).rename_axis(index="subject", columns="strategy")
    return wide.stack().rename("log_evidence").reset_index().assign(**labels)


def enumerated(matrix, prior):
    """Return the log marginal likelihood, and every assignment with its posterior probability."""
    subjects, models = matrix.shape
    picks = np.array(list(itertools.product(range(models), repeat=subjects)))
    counts = prior + (picks[..., None] == np.arange(models)).sum(axis=1)
    logs = matrix[np.arange(subjects), picks].sum(axis=1) + (gammaln(counts) - gammaln(prior)).sum(
        1
    )
    logs += gammaln(prior.sum()) - gammaln(prior.sum() + subjects)
    return logsumexp(logs), picks, counts, np.exp(logs - logsumexp(logs))


@pytest.mark.parametrize(("name", "source", "prior"), EXACT)
def test_the_exact_method_matches_a_sum_over_counts(name, source, prior):
    expected, matrix = CASES[name][source], matrix_of(name)
    frequency = np.array(expected["expected_freq"])
    if source == "exact_vba_prior" and CASES[name]["families"]:
        found = tomfit.bms(matrix, prior, families=families_of(name)).families
        frequency = [frequency[members].sum() for members in CASES[name]["families"]]
    else:
        found = tomfit.bms(matrix, prior)
    assert found.converged
    assert found.table["frequency"].tolist() == pytest.approx(frequency, abs=0.01)
    assert found.omnibus_risk == pytest.approx(expected["bor"], abs=0.02)


@given(seeds, st.sampled_from([0.2, 1.0]))
def test_intervals_exceedance_and_assignments_match_an_enumeration(seed, prior):
    matrix = np.random.default_rng(seed).normal(-40, 2, (7, 2))
    _, picks, counts, posterior = enumerated(matrix, np.full(2, prior))
    found = tomfit.bms(matrix, prior, seed=seed)
    first = found.table.loc[0]
    below = [posterior @ stats.beta(*counts.T).cdf(x) for x in (first.lower, 0.5, first.upper)]
    assert below == pytest.approx([0.05, 1 - first.exceedance, 0.95], abs=0.02)
    assert found.assignments[1].tolist() == pytest.approx(posterior @ picks, abs=0.02)


def test_many_weak_subjects_match_a_direct_integral():
    matrix = np.random.default_rng(0).normal(0, 0.1, (2000, 2))
    shares = (np.arange(4000) + 0.5) / 4000
    logs = np.log(np.exp(matrix) @ [shares, 1 - shares]).sum(axis=0)
    found = tomfit.bms(matrix)
    null = np.log(np.exp(matrix).mean(axis=1)).sum()
    assert found.log_bayes_factor == pytest.approx(logsumexp(logs, b=1 / 4000) - null, abs=0.06)
    mean = np.exp(logs - logsumexp(logs)) @ shares
    assert found.table["frequency"][0] == pytest.approx(mean, abs=0.01)


@pytest.mark.parametrize("subjects", [1, 12, 300, 3000])
def test_data_without_information_gives_risk_one_half_and_the_prior(subjects):
    found = tomfit.bms(np.full((subjects, 4), -41.6))
    assert found.omnibus_risk == pytest.approx(0.5, abs=1e-9)
    interval = stats.beta(1, 3).interval(0.9)
    np.testing.assert_allclose(found.table[["lower", "upper"]], [interval] * 4, atol=0.03)


def test_the_reported_monte_carlo_error_is_the_spread_between_seeds():
    runs = [tomfit.bms(matrix_of("null_noise"), seed=seed) for seed in range(40)]
    for value, error in [
        (lambda run: run.table["frequency"][0], lambda run: run.table["frequency_error"][0]),
        (lambda run: run.table["exceedance"][0], lambda run: run.table["exceedance_error"][0]),
        (lambda run: run.omnibus_risk, lambda run: run.risk_error),
    ]:
        assert 0.6 < np.std(list(map(value, runs))) / np.mean(list(map(error, runs))) < 1.5


@pytest.mark.parametrize("method", ["exact", "variational"])
@given(seed=seeds)
def test_neither_constants_added_to_rows_nor_their_order_changes_anything(method, seed):
    random, matrix = np.random.default_rng(seed), matrix_of("clear_winner")
    changed = random.permutation(matrix + random.uniform(-1e5, 1e5, (len(matrix), 1)))
    one, other = tomfit.bms(matrix, method=method), tomfit.bms(changed, method=method)
    pd.testing.assert_frame_equal(one.table, other.table, rtol=0, atol=1e-8)


@pytest.mark.parametrize("method", ["exact", "variational"])
def test_hard_inputs_stay_finite(method):
    impossible = tomfit.bms(matrix_of("neg_inf"), method=method)
    assert impossible.assignments.iloc[0, 1] == 0
    assert np.isfinite(impossible.table).all(axis=None)
    decisive = tomfit.bms(matrix_of("decisive_n1000"), method=method)
    assert (decisive.omnibus_risk, decisive.log_bayes_factor) == pytest.approx(
        (0, 922.596), abs=1e-3
    )
    split = tomfit.bms(matrix_of("split_n400"), method=method)
    assert split.table["exceedance"][0] == pytest.approx(0.7878, abs=0.015)
    # Counts so small that their gamma draws underflow.
    tiny = tomfit.bms([[-1, -1000, -1000], [-2, -1, -1000], [-1000, -2, -1000]], 1e-3, method)
    assert tiny.table["frequency"].tolist() == pytest.approx([0.42, 0.58, 0], abs=0.06)


@pytest.mark.parametrize(
    ("method", "module", "limit"),
    [("exact", exact, "MOST_ISLANDS"), ("variational", variational, "MOST_ITERATIONS")],
)
def test_neither_method_stops_early_without_saying_so(monkeypatch, method, module, limit):
    monkeypatch.setattr(module, limit, 16)
    with pytest.warns(tomfit.TomfitWarning, match="before it converged"):
        assert not tomfit.bms(matrix_of("k9_n200_weak"), method=method).converged


@pytest.mark.parametrize("name", ["families_unequal", "families_k9"])
def test_variational_families_match_vba_but_for_its_null(name):
    case, matrix = CASES[name], matrix_of(name)
    found = tomfit.bms(matrix, "1/K", "variational", families=families_of(name)).families
    expected = case["vba"]["families"]
    alpha = found.table["frequency"] * (len(matrix) + 1)
    assert alpha.tolist() == pytest.approx(expected["alpha"], abs=1e-3)
    assert found.table["exceedance"].tolist() == pytest.approx(expected["xp"], abs=0.006)
    if name == "families_unequal":
        assert found.omnibus_risk == pytest.approx(0.84, abs=0.005)
        protected = found.table["exceedance"] * 0.16 + 0.42
        assert found.table["protected_exceedance"].tolist() == pytest.approx(protected, abs=0.005)

    numbers = np.repeat([0, 1], list(map(len, case["families"])))
    unequal = variational_fit(matrix, np.ones(len(numbers)), numbers)
    expected = case["vba_prior1"]["families"]
    alpha = unequal.frequency * (len(matrix) + len(numbers))
    assert alpha == pytest.approx(expected["alpha"], abs=1e-3)
    assert unequal.exceedance == pytest.approx(expected["xp"], abs=0.006)


def test_the_nine_strategies_have_the_papers_families_with_equal_prior_mass():
    trials = tomfit.simulate(
        "tom3", "nash", 200, 9, parameters={"learning_speed": 0.5, "temperature": 0.1}
    )
    table = tomfit.bms(tomfit.fit(trials)).families.table
    assert list(table.index) == ["randomising", "behaviour_based", "theory_of_mind"]
    of_mind = table.loc["theory_of_mind", ["frequency", "lower", "upper"]].tolist()
    assert of_mind == pytest.approx([10 / 12, *stats.beta(10, 2).interval(0.9)], abs=0.015)


def two_groups(name):
    case = REFERENCE["between_groups"][name]
    parts = [long_table(case[group], group=group) for group in ("group1", "group2")]
    return pd.concat(part.assign(subject=part.group + part.subject.astype(str)) for part in parts)


@pytest.mark.parametrize("name", REFERENCE["between_groups"])
def test_the_contrast_between_groups_matches_vba(name):
    found = tomfit.contrast(two_groups(name), "1/K", "variational").groups
    expected = REFERENCE["between_groups"][name]["vba"]["p_same_frequencies"]
    assert found["probability_same"].item() == pytest.approx(expected, abs=1e-4)


def test_the_exact_contrast_between_three_groups_matches_an_enumeration():
    matrix = np.random.default_rng(3).normal(-30, 3, (9, 3))
    table = long_table(matrix)
    found = tomfit.contrast(table.assign(group=table["subject"] // 3)).groups
    assert found["groups"].tolist() == [[0, 1, 2], [0, 1], [0, 2], [1, 2]]
    apart = sum(enumerated(part, np.ones(3))[0] for part in np.split(matrix, 3))
    expected = 1 / (1 + math.exp(apart - enumerated(matrix, np.ones(3))[0]))
    assert found["probability_same"][0] == pytest.approx(expected, abs=0.02)


def conditions_table(cube):
    return pd.concat(long_table(cube[..., at], condition=at) for at in range(cube.shape[2]))


@pytest.mark.parametrize("method", ["exact", "variational"])
@pytest.mark.parametrize("name", REFERENCE["between_conditions"])
def test_the_contrast_between_conditions_matches_vba(name, method):
    case = REFERENCE["between_conditions"][name]
    table = conditions_table(np.array(case["log_evidence_subject_model_condition"]))
    found = tomfit.contrast(table, "1/K", method).conditions
    assert found["exceedance"].item() == pytest.approx(case["vba"]["xp_same_model"], abs=0.006)


def test_a_subject_who_lacks_a_condition_is_named_and_used_where_she_can_be():
    # Five subjects keep model 0 in all three conditions, for certain.
    table = conditions_table(np.tile([[0.0], [-99.0]], (5, 1, 3))).query(
        "subject != 4 or condition != 2"
    )
    with pytest.warns(tomfit.TomfitWarning, match="lacks a condition: 4"):
        found = tomfit.contrast(table).conditions
    assert found["left_out"].tolist() == [[4], [], [4], [4]]
    assert found["frequency_same"].tolist() == pytest.approx([5 / 6, 6 / 7, 5 / 6, 5 / 6])


def test_too_many_tuples_fall_back_to_pairs_and_say_so():
    table = conditions_table(np.random.default_rng(0).normal(-30, 5, (4, 9, 4)))
    with pytest.warns(tomfit.TomfitWarning, match="9 models in 4 conditions.*in pairs only"):
        found = tomfit.contrast(table, method="variational").conditions
    assert found["conditions"].map(len).tolist() == [2] * 6


def test_conditions_are_never_pooled_as_if_they_were_people():
    with pytest.raises(tomfit.TomfitError, match="several conditions"):
        tomfit.bms(conditions_table(-np.ones((3, 2, 2))))
