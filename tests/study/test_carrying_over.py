"""Blocks across which learning carries over are the same rounds played as one block."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from making import HEURISTICS, TWO_BY_THREE, block_of, game_of, seeds
from studies import in_process, run_of, tables_in, write_study

import tomfit
from tomfit import TomfitError
from tomfit.analyses.recovery.simulation.world_building import build_world
from tomfit.config.file import load_config

CARRIED = {"learning_carries_over": True}
NAMES = ["hard", "easy", "mid"]


def whole_and_cut(whole, seed):
    """Cut each subject's rounds into blocks of her own order and lengths, and shuffle the rows."""
    random, whole = np.random.default_rng(seed), whole.drop(columns="block")
    parts = []
    for _, rows in whole.groupby("subject"):
        cuts = np.sort(random.choice(np.arange(1, len(rows)), 2, replace=False))
        place = np.searchsorted(cuts, np.arange(len(rows)), "right")
        restarted = rows.groupby(place).cumcount() + 1
        names = random.permutation(NAMES)[place]
        parts.append(rows.assign(block=names, block_order=place, round=restarted))
    return whole, pd.concat(parts).sample(frac=1, random_state=seed)


def studied(seed=0, game="matching_pennies", players=4):
    trials = tomfit.simulate("tom1", "tom0", 24, players, seed, game)
    for offset, column in enumerate(["action", "opponent_action"]):
        trials[column] = trials[column].mask(trials.index % 11 == 3 + offset)
    return whole_and_cut(trials.iloc[:, :6], seed)


@settings(max_examples=4, deadline=None)
@given(seeds, st.sampled_from(["matching_pennies", TWO_BY_THREE]))
def test_evidence_of_both_sides_is_that_of_one_block(seed, game):
    whole, cut = studied(seed, game, players=2)
    asked = {"strategies": [*HEURISTICS, "tom1", "rule"], "players": ["subject", "opponent"]}
    expected = tomfit.fit(whole, game, **asked)
    pd.testing.assert_frame_equal(tomfit.fit(cut, game, **asked, **CARRIED), expected)


def test_the_last_move_of_a_block_predicts_the_next_but_not_across_conditions():
    trials = pd.concat([block_of([0, 0], [1, 1], block=block) for block in (1, 2)])
    repeating = "self_regarding", {"repeat_rate": 0.9}
    carried = tomfit.predict(trials, *repeating, **CARRIED)
    assert carried["probability"].tolist() == pytest.approx([0.5, 0.9, 0.9, 0.9])
    apart = tomfit.predict(trials.assign(condition=trials["block"]), *repeating, **CARRIED)
    assert apart["probability"].tolist() == pytest.approx([0.5, 0.9, 0.5, 0.9])


@pytest.mark.filterwarnings("ignore::tomfit.TomfitWarning")
@pytest.mark.parametrize(
    ("function", "asked"),
    [
        (tomfit.fit_parameters, {}),
        (tomfit.adequacy, {}),
        (tomfit.effects, {"by": "group", "strategy": "tom0"}),
    ],
)
def test_each_function_answers_as_for_one_block(function, asked):
    whole, cut = (rows.assign(group=rows["subject"] % 2) for rows in studied(players=6))
    asked = asked | {"strategies": ["nash", "tom0"], "tolerance": 1.0}
    pd.testing.assert_frame_equal(function(cut, **asked, **CARRIED), function(whole, **asked))


def test_each_partner_has_her_own_history_when_partners_change(tmp_path):
    moves = np.random.default_rng(0).integers(2, size=(4, 2, 6))
    met = {"late": [(0, 3), (1, 2)], "early": [(0, 2), (1, 3)]}
    rows = [
        block_of(moves[own, place], moves[other, place], role, f"s{own}", name).assign(pair=number)
        for place, name in enumerate(["early", "late"])
        for number, pair in enumerate(met[name])
        for (own, other), role in zip([pair, pair[::-1]], ["matcher", "mismatcher"], strict=True)
    ]
    trials = pd.concat(rows, ignore_index=True)
    whole = trials.drop(columns=["block", "pair"])
    whole["round"] = whole.groupby("subject").cumcount()
    by_pair = trials.drop(columns="opponent_action")
    config = write_study(tmp_path, by_pair, {"block_order": ["early", "late"]}, **CARRIED)
    with pytest.warns(tomfit.TomfitWarning, match="Partners change between blocks"):
        read = tomfit.read_trials(config)
    expected = tomfit.fit(whole, strategies=["tom1"])
    pd.testing.assert_frame_equal(tomfit.fit(read, strategies=["tom1"], **CARRIED), expected)


@pytest.mark.parametrize(
    "subjects", [{"strategy": "tom2"}, {"strategy": ["tom0", "tom1"], "switch_at": 14}]
)
def test_simulated_blocks_are_one_long_block_with_labels(subjects):
    asked = subjects | {"opponent": "tom1", "players": 5}
    cut = tomfit.simulate(**asked, rounds=10, blocks=3, **CARRIED)
    whole = tomfit.simulate(**asked, rounds=30)
    labels = ["block", "round"]
    pd.testing.assert_frame_equal(cut.drop(columns=labels), whole.drop(columns=labels))
    assert (10 * cut["block"] - 10 + cut["round"]).equals(whole["round"])


@pytest.mark.parametrize("truth", [True, False])
def test_simulated_players_are_fitted_best_as_they_learned(truth):
    values = {"learning_speed": 0.3, "temperature": 0.1}
    trials = tomfit.simulate(
        "tom0", "nash", 4, 20, parameters=values, blocks=15, learning_carries_over=truth
    )
    right, wrong = (
        tomfit.fit(trials, strategies=["tom0"], learning_carries_over=assumed)["log_evidence"]
        for assumed in (truth, not truth)
    )
    assert (right - wrong).mean() > 3


def test_recovery_simulates_its_blocks_as_one(tmp_path):
    def played(recovery, **carried):
        config = write_study(tmp_path, strategies=["tom1"], recovery=recovery, **carried)
        (design,) = load_config(config).designs
        return build_world(design, design.generators[0], {}, 0).simulate(range(8))[0]

    cut = played({"rounds": 5, "blocks": 4, "opponent": "tom0"}, **CARRIED)
    whole = played({"rounds": 20, "opponent": "tom0"})
    assert set(whole.block_seats) == {0, 1}
    for name in ("block_starts", "block_seats", "actions", "observed"):
        assert np.array_equal(getattr(cut, name), getattr(whole, name))


def test_no_stored_fit_or_result_outlives_a_change_of_the_setting(tmp_path):
    def keys(**carried):
        plan = {"question": "leader", "population": {"tom0": 1}}
        asked = {"strategies": ["nash", "tom0"], "adequacy": True, "plan": plan}
        run = run_of(write_study(tmp_path, **asked, **carried))
        cohorts = [cohort for workload in run.all_workloads for cohort in workload.cohorts]
        return {*run.job_keys, *(fit.key for cohort in cohorts for fit in cohort.fits)}

    assert keys().isdisjoint(keys(**CARRIED))


@pytest.mark.slow
def test_a_run_keeps_the_blocks_labels_in_the_order_of_play(tmp_path):
    whole, cut = studied()
    asked = {"strategies": ["nash", "tom0"], "report": {"regressors": "tom0"}}
    config = write_study(tmp_path, cut, recovery=False, **asked, **CARRIED)
    assert "Learning carries over from block to block" in in_process("check", config)
    in_process("run", config, "--out", tmp_path / "out")
    tables = tables_in(tmp_path / "out")
    expected = tomfit.fit(whole, strategies=asked["strategies"])
    assert tables["evidence"]["log_evidence"].tolist() == expected["log_evidence"].tolist()
    labels = ["block", "round"]
    assert tables["rounds"][labels].values.tolist() == cut.sort_index()[labels].values.tolist()
    means = tables["parameters"].query("subject == '1'").set_index("parameter")["mean"]
    beliefs = tomfit.predict(whole[:24], "tom0", means)["belief_0"]
    assert tables["rounds"]["belief_0"][:24].tolist() == pytest.approx(beliefs.tolist())
    report = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert "carried over from each block to the next" in report
    assert "learning anew" not in report


def two_blocks(*roles):
    blocks = [block_of([0, 1], [1, 1], role, block=at) for at, role in enumerate(roles, 1)]
    return pd.concat(blocks, ignore_index=True)


def test_a_change_of_role_is_refused_unless_it_is_a_condition(tmp_path):
    trials = two_blocks("matcher", "mismatcher")
    printed = in_process("check", write_study(tmp_path, trials, **CARRIED), succeeds=False)
    assert 'line 4, column "role": subject "a" is the mismatcher in block "2"' in printed
    assert 'the matcher in block "1" (trials.csv, line 2)' in printed
    assert "data.columns.condition" in printed
    mended = write_study(tmp_path, trials, {"columns": {"condition": "role"}}, **CARRIED)
    assert "nowhere to carry over" in in_process("check", mended)


def test_with_a_row_for_each_partner_the_remedy_for_a_change_of_role_starts_with_the_layout():
    hers = two_blocks("matcher", "mismatcher")
    his = two_blocks("mismatcher", "matcher").assign(subject="b")
    rows = pd.concat([hers, his], ignore_index=True).drop(columns="opponent_action")
    with pytest.raises(TomfitError, match="each row the opponent's move, in place of the pair"):
        tomfit.fit(rows.assign(pair=1), **CARRIED)


def test_the_roles_of_a_symmetric_game_are_no_change():
    game, values = game_of([[3, 0], [5, 1]], [[3, 0], [5, 1]]), {"repeat_rate": 0.9}
    found = tomfit.predict(two_blocks("row", "column"), "self_regarding", values, game, **CARRIED)
    assert found["probability"].tolist() == pytest.approx([0.5, 0.1, 0.1, 0.1])


def test_a_change_of_payoffs_is_refused():
    game = game_of([[1, 0], [0, 1]], [[0, 1], [1, 0]])
    game["payoffs_by"] = {"block": {2: game["payoffs"] | {"row": [[9, 0], [0, 1]]}}}
    with pytest.raises(TomfitError, match=r'row 2.*other payoffs in block "2" than in block "1"'):
        tomfit.fit(two_blocks("row", "row"), game, **CARRIED)


def test_an_unknown_order_and_the_tiger_task_are_refused():
    with pytest.raises(TomfitError, match="nothing says which she played first"):
        tomfit.fit(studied()[1].drop(columns="block_order"), **CARRIED)
    with pytest.raises(TomfitError, match=r"learning_carries_over.*for matrix games"):
        tomfit.simulate("social", "social", game="tiger", **CARRIED)
