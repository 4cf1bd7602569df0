"""Integration over the priors, and what comes of the same pass."""

import math
from functools import partial

import numpy as np
import pandas as pd
import pytest
from dask.callbacks import Callback
from hypothesis import given
from hypothesis import strategies as st
from making import PENNIES, TWO_BY_THREE, block_of, by_strategy, games, random_trials, seeds
from oracle import pennies_tom0_surface, tom_log_likelihoods
from scipy import stats
from scipy.integrate import quad
from scipy.special import logsumexp

import tomfit
from tomfit.inference.evidence import refine
from tomfit.inference.evidence.grid import Grid
from tomfit.inference.evidence.row_kernel import integrate_rows
from tomfit.store.keys import fit_causes
from tomfit.study.models import Models


def midpoints(count):
    return (np.arange(count) + 0.5) / count


def brute_force_tom0(trials):
    """Return the grid's borders and the log posterior mass, with fine steps near a speed of 0."""
    speeds = np.concatenate([[0], np.geomspace(1e-8, 0.02, 300)[:-1], np.linspace(0.02, 1, 400)])
    temperatures = np.geomspace(1 / 32, 2, 201)
    middles = (speeds[1:] + speeds[:-1]) / 2, np.sqrt(temperatures[1:] * temperatures[:-1])
    surface = pennies_tom0_surface(trials, *middles)
    return speeds, temperatures, surface, surface + np.log(np.diff(speeds) / 200)[:, None]


PLAYERS = {
    "ordinary": ("tom0", 150, {"learning_speed": 0.3, "temperature": 0.3}),
    "narrow peak": ("tom0", 1500, {"learning_speed": 0.6, "temperature": 0.4}),
    "colder than the prior": ("tom0", 600, {"learning_speed": 0.4, "temperature": 0.001}),
    "slow learner": ("tom0", 1000, {"learning_speed": 0.004, "temperature": 0.04}),
    "worse than chance": ("other_regarding", 400, {"reply_rate": 0}),
}


@pytest.mark.parametrize(("generator", "rounds", "parameters"), PLAYERS.values(), ids=PLAYERS)
def test_refined_results_match_brute_force(generator, rounds, parameters):
    trials = tomfit.simulate(generator, "nash", rounds, 1, parameters=parameters)
    speeds, temperatures, surface, mass = brute_force_tom0(trials)
    (fit,) = tomfit.fit(trials, strategies=["tom0"]).itertuples()
    assert abs(fit.log_evidence - logsumexp(mass)) < max(fit.error, 0.005) <= 0.05
    at_ends = pennies_tom0_surface(trials, speeds, temperatures[[0, -1]])
    assert fit.max_log_likelihood == pytest.approx(max(surface.max(), at_ends.max()), abs=0.2)

    posterior = np.exp(mass - logsumexp(mass))
    found = tomfit.fit_parameters(trials, strategies=["tom0"])
    margins = [(speeds, posterior.sum(axis=1)), (temperatures, posterior.sum(axis=0))]
    for row, (borders, margin) in zip(found.itertuples(), margins, strict=True):
        lower, upper = np.interp([0.05, 0.95], np.append(0, margin.cumsum()), borders)
        expected = [margin @ (borders[1:] + borders[:-1]) / 2, lower, upper]
        assert [row.mean, row.lower, row.upper] == pytest.approx(
            expected, abs=0.05 * (upper - lower)
        )


@pytest.mark.parametrize("game", ["matching_pennies", "rock_paper_scissors"])
@pytest.mark.parametrize("rounds", [60, 200, 600])
def test_stepped_likelihoods_are_within_tolerance_of_a_fine_grid(rounds, game):
    trials = tomfit.simulate("tom3", "tom1", rounds, players=4, seed=rounds, game=game)
    grid = {"learning_speed": 12_800, "temperature": 48}
    fine = tomfit.fit(trials, game, ["tom3"], tolerance=None, grid=grid)
    for tolerance in (0.05, 0.01):
        found = tomfit.fit(trials, game, ["tom3"], tolerance=tolerance)
        assert (found["error"] <= tolerance).all()
        assert ((found.log_evidence - fine.log_evidence).abs() <= tolerance + fine.error).all()


def test_a_narrow_peak_between_the_cells_of_the_coarse_start_is_found():
    # Her likelihood rises by 40 nats within a hundredth of the prior, beside a lower, broad peak.
    game = "rock_paper_scissors"
    trials = tomfit.simulate("tom3", "tom2", 600, 7, seed=77, game=game).query("subject == 7")
    fit = partial(tomfit.fit, trials, game, ["tom4"])
    near_peak = {"learning_speed": {"uniform": [0.605, 0.62]}}
    part = fit(None, priors=near_peak, grid={"learning_speed": 6000})["log_evidence"].item()
    expected = part + math.log(0.015)
    assert fit(None, grid={"learning_speed": 33})["log_evidence"].item() < expected - 10
    assert fit()["log_evidence"].item() == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize(
    ("settings", "cells"),
    [({}, 33), ({"grid": {"learning_speed": 100}}, 100), ({"tolerance": None}, 100)],
)
def test_the_start_is_coarse_only_if_the_settings_ask_for_no_grid(settings, cells):
    models = Models(**settings)
    strategy = models.strategy("tom1")
    assert Grid(strategy, False, models.tolerance).learning_shape == (cells,)
    is_stored_apart = fit_causes(strategy, models) != fit_causes(
        Models().strategy("tom1"), Models()
    )
    assert is_stored_apart == bool(settings)


def test_a_users_strategy_starts_on_the_whole_base_grid():
    class Window:
        """She plays her first action with probability 0.9 in a narrow range, else 0.5."""

        CHOICE, PARAMETERS = "probabilities", {"place": {"uniform": [0, 1]}}

        def start(seat, parameters, lanes):
            return {"first": np.where(abs(parameters["place"] - 0.485) < 0.008, 0.9, 0.5)}

        def value(state, seat, parameters):
            return np.array([state["first"], 1 - state["first"]])

        def learn(state, seat, parameters, action, other):
            return state

    found = tomfit.fit(block_of([0] * 30, [0] * 30), strategies=[Window])
    expected = math.log(0.016 * 0.9**30 + 0.984 * 0.5**30)
    assert found["log_evidence"].item() == pytest.approx(expected, abs=0.05)


@given(st.floats(-0.2, 1.2), st.floats(0.04, 1))
def test_a_row_that_the_prior_cuts_off_is_within_its_error_of_the_integral(centre, width):
    row = stats.norm.logpdf(midpoints(24), centre, width)[None]
    exact = np.diff(stats.norm.cdf([-centre, 1 - centre], scale=width)).item()
    for corrects_ends in (False, True):
        (log_mean,), _, (error,) = integrate_rows(row.copy(), corrects_ends)
        assert abs(exact / math.exp(log_mean) - 1) <= error + 1e-5


def test_correcting_a_rows_ends_takes_away_most_of_its_error():
    row, exact = -20 * midpoints(24)[None], math.log(-math.expm1(-20) / 20)
    plain, corrected = (
        integrate_rows(row.copy(), corrects)[0].item() for corrects in (False, True)
    )
    assert abs(corrected - exact) < abs(plain - exact) / 100


def test_a_spike_at_no_learning_is_found_although_the_grid_rises_elsewhere():
    # They do what tom2 does not expect of them, most of all at middling speeds.
    candidates = tomfit.simulate("other_regarding", "tom2", 200, 12, parameters={"reply_rate": 0.8})
    whole = tomfit.fit(candidates, strategies=["tom2"])
    # The prior's lowest thousandth alone gives a floor under the evidence.
    slow = {"learning_speed": {"uniform": [0, 0.001]}}
    part = tomfit.fit(candidates, strategies=["tom2"], priors=slow)
    base = tomfit.fit(candidates, strategies=["tom2"], tolerance=None)
    floor = part["log_evidence"] + math.log(0.001)
    assert (base["log_evidence"] < floor - 1).any()
    assert (whole["log_evidence"] > floor - 0.1).all()


def test_one_subjects_large_grid_is_split_over_dask_tasks_and_merged_whole():
    trials = tomfit.simulate("tom0", "nash", rounds=40, players=1)
    tasks = []
    with Callback(pretask=lambda key, graph, state: tasks.append(str(key))):
        found = tomfit.fit(
            trials, strategies=["tom0"], tolerance=None, grid={"learning_speed": 5000}, cores=2
        )
    surface = pennies_tom0_surface(trials, midpoints(5000), 2 ** (1 - 6 * midpoints(24)))
    assert sum("evaluate_grid_block" in task for task in tasks) == 5
    assert found["log_evidence"].item() == pytest.approx(logsumexp(surface, b=1 / surface.size))


def test_priors_and_grid_are_settings_and_one_strategys_setting_comes_first():
    trials = random_trials(TWO_BY_THREE, seed=1, subjects=1)
    priors = {
        "learning_speed": {"fixed": 0.1},
        "tom2.learning_speed": {"beta": [2, 3]},
        "temperature": {"log_uniform": [0.1, 0.7]},
    }
    grid = {"learning_speed": 7, "temperature": 5}
    found = tomfit.fit(trials, TWO_BY_THREE, ["tom1", "tom2"], None, priors=priors, grid=grid)
    temperatures = 0.1 * 7 ** midpoints(5)
    for row, speeds in zip(
        found.itertuples(), [[0.1], stats.beta(2, 3).ppf(midpoints(7))], strict=True
    ):
        order = int(row.strategy[-1])
        table = np.array(
            [
                tom_log_likelihoods(trials, TWO_BY_THREE, order, speed, temperatures)
                for speed in speeds
            ]
        )
        assert row.log_evidence == pytest.approx(logsumexp(table, b=1 / table.size))
        assert row.max_log_likelihood == pytest.approx(table.max())
        assert row.aic == pytest.approx(2 * order - 2 * table.max())
        assert row.bic == pytest.approx(order * math.log(row.rounds) - 2 * table.max())


def test_a_biased_players_results_are_those_of_a_binomial():
    trials = block_of([0] * 7 + [1] * 3, [0] * 10)
    (fit,) = tomfit.fit(
        trials, strategies=["biased"], priors={"bias": {"beta": [2, 5]}}
    ).itertuples()
    integral, _ = quad(lambda p: p**7 * (1 - p) ** 3 * stats.beta(2, 5).pdf(p), 0, 1)
    best = 7 * math.log(0.7) + 3 * math.log(0.3)
    assert (fit.log_evidence, fit.error) == pytest.approx((math.log(integral), 0))
    assert (fit.bic, fit.aic) == pytest.approx((math.log(10) - 2 * best, 2 - 2 * best))
    (bias,) = tomfit.fit_parameters(trials, strategies=["biased"]).itertuples()
    assert (bias.mean, bias.lower, bias.upper) == pytest.approx(
        (8 / 12, *stats.beta(8, 4).interval(0.9))
    )


def test_a_strict_rule_followers_posterior_has_mass_at_one():
    # Three repeats: evidence 1/4 from the end point, and 1/2 x 1/4 from a Beta(4, 1) between.
    trials = block_of([1] * 4, [0] * 4)
    (rate,) = tomfit.fit_parameters(trials, strategies=["self_regarding"]).itertuples()
    assert (rate.mean, rate.lower, rate.upper) == pytest.approx((2 / 3 + 0.8 / 3, 0.15**0.25, 1))


@given(games(), seeds)
def test_closed_forms_equal_the_integral_of_the_learner_that_simulates(game, seed):
    trials = random_trials(game, seed, subjects=2)
    names = ["other_regarding", "self_regarding"]
    # The same prior twice: a beta has a closed form, and a uniform goes through the grid.
    closed, gridded = (
        tomfit.fit(trials, game, names, 0.001, priors={"reply_rate": prior, "repeat_rate": prior})
        for prior in ({"beta": [1, 1]}, {"uniform": [0, 1]})
    )
    assert (closed["error"] == 0).all()
    np.testing.assert_allclose(closed["log_evidence"], gridded["log_evidence"], rtol=0, atol=0.005)


def test_roles_with_different_actions_have_their_own_biases():
    rows = block_of([0, 0, 1], [0] * 3, "row")
    columns = block_of([2, 2, 0], [0] * 3, "column", block=2)
    both = tomfit.fit(pd.concat([rows, columns]), TWO_BY_THREE, ["biased"])
    # By the rule of succession: 1/2 2/3 1/4, and 1/3 2/4 1/5.
    assert both["log_evidence"].item() == pytest.approx(math.log(1 / 12 / 30))
    assert both["free_parameters"].item() == 3
    assert tomfit.fit(rows, TWO_BY_THREE, ["biased"])["free_parameters"].item() == 1


def test_a_prior_that_rules_the_data_out_gives_no_evidence():
    fixed = {"repeat_rate": {"fixed": 1}}
    found = tomfit.fit(block_of([0, 1], [0, 0]), strategies=["self_regarding"], priors=fixed)
    assert by_strategy(found) == {"self_regarding": -np.inf}


def test_refinement_that_reaches_its_limit_says_so(monkeypatch):
    monkeypatch.setattr(refine, "_MOST_CELLS", 10)
    with pytest.warns(tomfit.TomfitWarning, match=r"reached its limit.*s0 \(condition all\)"):
        found = tomfit.fit(random_trials(PENNIES, 0, subjects=1), PENNIES, tolerance=1e-4)
    assert found["error"].max() > 1e-4


def test_a_player_without_a_move_is_kept_and_named():
    with pytest.warns(tomfit.TomfitWarning, match=r"no recorded move: a \(condition all\)"):
        found = tomfit.fit(block_of([None, None], [0, 1]))
    np.testing.assert_allclose(found[["log_evidence", "rounds"]], 0, atol=1e-12)
