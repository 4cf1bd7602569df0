"""`rule`, `pattern` and `recency` against literal readings, and what must not change them."""

import math
from itertools import product

import literal
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from making import PENNIES, TWO_BY_THREE, block_of, game_of, games, random_trials, seeds
from pandas.testing import assert_frame_equal
from scipy.special import betaln, logsumexp

import tomfit

NEW = ["rule", "pattern", "recency"]
CYCLE = np.array([[0, -1, 3], [3, 0, -1], [-1, 3, 0]])
ROTATING = game_of(CYCLE, CYCLE)
# Any renaming leaves the first unchanged. In the second, odd and even numbers turn separately.
COORDINATION = game_of(np.eye(4), np.eye(4))
MOD_4 = game_of(*[np.roll(np.eye(4), 1, axis=0)] * 2)
any_games = st.sampled_from([PENNIES, ROTATING, COORDINATION, MOD_4]) | games()


def fixed(**values):
    return {name: {"fixed": value} for name, value in values.items()}


def log_evidence(trials, game, name, **settings):
    return tomfit.fit(trials, game, [name], **settings)["log_evidence"].item()


def in_one_role(game, seed):
    trials = random_trials(game, seed, subjects=4, longest=25).query("role == role.iloc[0]")
    return trials.assign(subject="a", block=trials.groupby(["subject", "block"]).ngroup())


@pytest.mark.parametrize("name", NEW)
@pytest.mark.parametrize("game", [PENNIES, TWO_BY_THREE, ROTATING])
def test_each_keeps_the_contract(name, game):
    assert len(tomfit.check_strategy(name, game)) == 4


@given(any_games, seeds)
def test_the_evidence_of_rule_is_that_of_polyas_urn(game, seed):
    trials = in_one_role(game, seed)
    expected = literal.rule_log_evidence(trials, game)
    assert log_evidence(trials, game, "rule") == pytest.approx(expected, abs=1e-9)


def test_a_table_holds_for_all_her_blocks():
    """Two blocks each open at random and then repeat twice: 1/2 x 2/3 x 3/4 x 4/5 for those."""
    trials = pd.concat([block_of([0, 0, 0], [1, 0, 1], block=block) for block in (1, 2)])
    priors = fixed(cue=1, pooled=0, prior_count=1)
    assert log_evidence(trials, "matching_pennies", "rule", priors=priors) == pytest.approx(
        math.log(1 / 4 * 1 / 5)
    )


def test_pooled_she_keeps_staying_after_wins_in_the_other_role():
    blocks = [block_of([0] * 3, [0] * 3), block_of([1] * 3, [0] * 3, "mismatcher", block=2)]
    priors = fixed(cue=3, pooled=1, prior_count=1)
    found = log_evidence(pd.concat(blocks), "matching_pennies", "rule", priors=priors)
    assert found == pytest.approx(math.log(1 / 4 * 1 / 5))


@pytest.mark.parametrize("game", [PENNIES, TWO_BY_THREE, game_of(np.eye(3), np.eye(3))])
def test_simulated_rules_play_each_sequence_as_often_as_its_evidence_says(game):
    always = {"bias": 1} if game is PENNIES else {"bias_column_0": 1, "bias_column_1": 0}
    if game["actions"]["row"] == [0, 1, 2]:
        always = {"bias_0": 1, "bias_1": 0}
    trials = tomfit.simulate(
        "rule", "biased", 2, 20_000, 0, game, blocks=2, opponent_parameters=always
    )
    sequences = pd.DataFrame(trials["action"].to_numpy().reshape(-1, 4))
    firsts = sequences.drop_duplicates()
    evidence = tomfit.fit(trials[trials["subject"].isin(firsts.index + 1)], game, ["rule"])
    expected = 20_000 * np.exp(evidence["log_evidence"].to_numpy())
    counts = sequences.value_counts()[pd.MultiIndex.from_frame(firsts)].to_numpy()
    assert expected.sum() == pytest.approx(20_000)
    assert (np.abs(counts - expected) < 4 * np.sqrt(expected)).all()


def test_without_a_table_predict_gives_the_mean_of_her_posterior():
    trials = block_of([0, 0, 0, 0, 1, 1], [0] * 6)
    found = tomfit.predict(trials, "rule", {"cue": 1, "pooled": 1, "prior_count": 1})
    assert found["probability"].tolist() == pytest.approx([1 / 2, *np.array([5, 5, 5, 2, 5]) / 7])


@given(any_games, seeds, st.integers(1, 3), st.booleans(), st.sampled_from([0, 0.1, 0.7, 1]))
def test_pattern_follows_its_equations(game, seed, cue, pooled, speed):
    trials = random_trials(game, seed, subjects=1, longest=60)
    pooled = int(pooled and len(literal.forms(game, "row")) > 1)
    values = {"cue": cue, "pooled": pooled, "learning_speed": speed, "temperature": 0.3}
    expected = literal.pattern_log_likelihood(
        trials, game, cue, pooled, np.array([speed]), np.array([0.3])
    ).item()
    predicted = tomfit.predict(trials, "pattern", values, game)["probability"]
    assert log_evidence(trials, game, "pattern", priors=fixed(**values)) == pytest.approx(expected)
    assert np.log(predicted).sum() == pytest.approx(expected)


@given(any_games, seeds, st.sampled_from([0, 0.1, 1]), st.floats(-50, 50), st.floats(-50, 50))
def test_recency_follows_its_equations(game, seed, speed, own, reply):
    trials = random_trials(game, seed, subjects=1, longest=80)
    values = {"learning_speed": speed, "own_weight": own, "reply_weight": reply}
    expected = literal.recency_log_likelihood(trials, game, speed, [own], [reply]).item()
    predicted = tomfit.predict(trials, "recency", values, game)["probability"]
    assert log_evidence(trials, game, "recency", priors=fixed(**values)) == pytest.approx(expected)
    assert np.log(predicted).sum() == pytest.approx(expected)


@pytest.mark.parametrize("player", ["pattern", "recency", "tom1", "nash"])
def test_refined_evidence_is_that_of_brute_force(player):
    trials = tomfit.simulate(player, "tom0", 100, 1, seed=3, game=PENNIES)
    edges = np.linspace(0, 1, 151) ** 2
    speeds, widths = (edges[1:] + edges[:-1]) / 2, np.diff(edges)[:, None]
    shares = (np.arange(60) + 0.5) / 60
    patterns = [
        literal.pattern_log_likelihood(trials, PENNIES, cue, pooled, speeds, 64**shares / 32)
        for cue, pooled in product((1, 2, 3), (0, 1))
    ]
    nodes, weights = np.polynomial.legendre.leggauss(48)
    tables = [
        literal.recency_log_likelihood(trials, PENNIES, speed, 4 * nodes, 4 * nodes)
        for speed in speeds
    ]
    expected = [
        logsumexp(patterns, b=widths / (6 * 60)),
        logsumexp(tables, b=widths[:, :, None] * np.outer(weights, weights) / 4),
    ]
    found = tomfit.fit(trials, PENNIES, ["pattern", "recency"])["log_evidence"]
    assert found.tolist() == pytest.approx(expected, abs=0.05)


@settings(max_examples=12)
@given(any_games, seeds)
def test_neither_the_order_nor_the_names_of_the_actions_change_any_evidence(game, seed):
    random, trials = np.random.default_rng(seed), in_one_role(game, seed)
    rows, columns = (random.permutation(actions).tolist() for actions in game["actions"].values())
    renamed = game_of(
        7 * np.array(game["payoffs"]["row"])[rows][:, columns] - 2,
        np.array(game["payoffs"]["column"])[columns][:, rows],
    )
    reordered = renamed | {"actions": {"row": rows, "column": columns}}
    own, other = (rows, columns) if trials["role"].iloc[0] == "row" else (columns, rows)
    relabelled = trials.assign(
        action=trials["action"].map(dict(zip(own, range(9), strict=False))),
        opponent_action=trials["opponent_action"].map(dict(zip(other, range(9), strict=False))),
    )
    both_roles = random_trials(game, seed, subjects=2)
    for one, two in [
        ((trials, game), (relabelled, renamed)),
        ((both_roles, game), (both_roles, reordered)),
    ]:
        assert_frame_equal(tomfit.fit(*one, NEW), tomfit.fit(*two, NEW), rtol=0, atol=1e-8)


@pytest.mark.parametrize("function", [tomfit.fit, tomfit.fit_parameters])
def test_a_subject_fitted_alone_gets_what_she_gets_in_company(function):
    trials = random_trials(ROTATING, 0, longest=70)
    alone = pd.concat([function(rows, ROTATING, NEW) for _, rows in trials.groupby("subject")])
    together = function(trials, ROTATING, NEW)
    assert_frame_equal(together, alone.reset_index(drop=True), check_exact=True)


def test_two_up_is_a_single_rule_among_200_actions():
    trials = block_of(2 * np.arange(30) + 1, np.random.default_rng(0).integers(1, 201, 30), "row")
    found = log_evidence(trials, "mod_200", "rule", priors=fixed(cue=1, pooled=1, prior_count=1))
    assert found == pytest.approx(betaln(30, 199) - betaln(1, 199) - math.log(200))


@pytest.mark.parametrize("name", ["rule", "pattern"])
def test_the_most_probable_cue_stands_for_its_mean(name):
    values = {"cue": 3, "pooled": 1, **({"temperature": 0.1} if name == "pattern" else {})}
    values |= {"learning_speed": 0.5} if name == "pattern" else {"prior_count": 0.25}
    trials = tomfit.simulate(name, "nash", 300, 3, game=ROTATING, parameters=values)
    means = tomfit.fit_parameters(trials, ROTATING, [name]).groupby("parameter")["mean"]
    assert (means.get_group("cue").tolist(), means.get_group("pooled").tolist()) == (
        [3] * 3,
        [1] * 3,
    )


@settings(max_examples=6)
@given(any_games, seeds)
def test_the_closed_form_of_win_stay_lose_shift_equals_its_integral(game, seed):
    trials = random_trials(game, seed, subjects=1, longest=12)
    nodes, weights = np.polynomial.legendre.leggauss(12)
    name = "win_stay_lose_shift"

    def log_likelihood(stay, shift):
        predicted = tomfit.predict(trials, name, {"win_stay": stay, "lose_shift": shift}, game)
        return np.log(predicted["probability"]).sum()

    # The likelihood is a product of one polynomial in each rate.
    stays = logsumexp([log_likelihood(rate, 0.5) for rate in (nodes + 1) / 2], b=weights / 2)
    shifts = logsumexp([log_likelihood(0.5, rate) for rate in (nodes + 1) / 2], b=weights / 2)
    found = tomfit.fit(trials, game, [name]).iloc[0]
    assert found["log_evidence"] == pytest.approx(stays + shifts - log_likelihood(0.5, 0.5))
    assert (found["error"], found["free_parameters"]) == (0, 2)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"priors": {"cue": {"uniform": [1, 3]}}}, "Fix it at one of 1, 2, 3"),
        ({"priors": {"cue": {"fixed": 1.5}}}, "Fix it at one of 1, 2, 3"),
        ({"priors": {"table": {"fixed": 0.5}}}, "table takes no other prior"),
        ({"grid": {"cue": 5}}, "Every value of cue is used"),
    ],
)
def test_a_choice_among_alternatives_takes_no_other_prior_or_grid(settings, words):
    with pytest.raises(tomfit.TomfitError, match=words):
        tomfit.fit(block_of([0], [0]), strategies=["rule"], **settings)
