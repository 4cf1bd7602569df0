import numpy as np
import pytest
from studies import write_study

import tomfit
from tomfit.config.study import load_study

TRIALS = tomfit.simulate("nash", "nash", rounds=40, players=2)
MATCHED = TRIALS["action"] == TRIALS["opponent_action"]


def check(folder, trials, game="matching_pennies", **data):
    return load_study(write_study(folder, trials, {"columns": {"payoff": "won"}} | data, game=game))


@pytest.mark.parametrize(
    "payoffs", [(1, 0), (1, -1), ("0,35", "0,10"), ("\uff11\uff0e\uff15", "0\u200b"), (1 / 3, -200)]
)
def test_any_positive_scale_and_shift_is_the_same_game(tmp_path, payoffs):
    trials = TRIALS.assign(won=np.where(MATCHED, *payoffs))
    assert len(check(tmp_path, trials).trials.frame) == 80


def test_stakes_may_differ_between_conditions_and_missed_rounds_are_not_judged(tmp_path):
    trials = TRIALS.assign(condition=TRIALS["subject"], won=MATCHED * TRIALS["subject"])
    trials = trials.astype({"action": float})
    trials.loc[3, ["action", "won"]] = np.nan, -50
    assert len(check(tmp_path, trials).trials.frame) == 80


def test_swapped_roles_are_refused_with_the_mapping_that_fits(tmp_path):
    trials = TRIALS.assign(role="A", won=1 * MATCHED)
    with pytest.raises(tomfit.TomfitError, match=r"data.roles: \{A: matcher, B: mismatcher\}"):
        check(tmp_path, trials, roles={"A": "mismatcher", "B": "matcher"})
    with pytest.raises(tomfit.TomfitError, match=r"data\.role: matcher"):
        check(tmp_path, trials.drop(columns="role"), role="mismatcher")


def test_one_wrong_payoff_is_named_by_its_line(tmp_path):
    trials = TRIALS.assign(won=1 * MATCHED)
    trials.loc[10, "won"] = 1 - trials.loc[10, "won"]
    with pytest.raises(
        tomfit.TomfitError, match=r'line 12, column "won".*\(1 of 80 rounds do not\)'
    ):
        check(tmp_path, trials)


def test_a_constant_payoff_column_fits_no_game(tmp_path):
    with pytest.raises(tomfit.TomfitError, match="No other mapping"):
        check(tmp_path, TRIALS.assign(won=0))


def test_a_reversed_cycle_of_actions_is_found(tmp_path):
    trials = tomfit.simulate("nash", "nash", players=1, game="mod_3")
    trials["won"] = [0, 1, -1] @ np.eye(3)[:, (trials.action - trials.opponent_action) % 3]
    right = {1: "rock", 2: "paper", 3: "scissors"}
    assert check(tmp_path, trials, "rock_paper_scissors", actions=right)
    with pytest.raises(tomfit.TomfitError, match="paper to scissors, scissors to paper"):
        check(tmp_path, trials, "rock_paper_scissors", actions=right | {2: "scissors", 3: "paper"})


def test_payoffs_recorded_only_on_wins_confirm_nothing(tmp_path):
    with pytest.raises(tomfit.TomfitError, match="cannot confirm the roles"):
        check(tmp_path, TRIALS.assign(won=np.where(MATCHED, np.nan, 1)))


def test_swapped_roles_are_found_where_the_roles_have_different_actions(tmp_path):
    trials = TRIALS.assign(
        role="A", won=np.array([[2, 2], [0, 4]])[TRIALS.action, TRIALS.opponent_action]
    )
    words = {0: ["work", "inspect"], 1: ["shirk", "trust"]}
    with pytest.raises(tomfit.TomfitError, match=r"data\.roles: \{A: worker\}"):
        check(tmp_path, trials, "inspection", actions=words, roles={"A": "inspector"})
