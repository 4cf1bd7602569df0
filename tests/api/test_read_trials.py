"""`read_trials` gives a notebook the trials that a run fits."""

import pandas as pd
import pytest
from making import ROOT
from studies import write_study

import tomfit
from tomfit.config.study import load_study

CASES = ROOT / "tests" / "cases"


def test_the_table_is_in_the_games_words_with_covariates(tmp_path):
    table = "id,trial,me,you,age\nb,1,L,R,9\na,2,R,,7\na,1,L,L,7\nc,1,R,R,8\n"
    columns = {"subject": "id", "round": "trial", "action": "me", "opponent_action": "you"}
    data = {"columns": columns, "role": "matcher", "actions": {"L": 0, "R": 1}}
    trials = tomfit.read_trials(write_study(tmp_path, table, data, effects={"by": "age"}))
    found = trials[["subject", "round", "role", "action", "opponent_action", "age"]].fillna(-1)
    assert found.to_numpy().tolist() == [
        ["a", 1, "matcher", 0, 0, 7],
        ["a", 2, "matcher", 1, -1, 7],
        ["b", 1, "matcher", 0, 1, 9],
        ["c", 1, "matcher", 1, 1, 8],
    ]


@pytest.mark.filterwarnings("ignore::tomfit.TomfitWarning")
@pytest.mark.parametrize("case", ["roles_alternate", "ztree_raw", "payoffs_by_treatment", "tiger"])
def test_the_functions_understand_it_as_a_run_does(tmp_path, case):
    config = CASES / case / "study.yaml"
    if case == "tiger":
        config = tmp_path / "study.yaml"
        config.write_text(f"data: {{path: '{CASES}/tiger_folder/*'}}\ngame: tiger")
    study = load_study(config)
    taken = study.config.built_game.take_trials(tomfit.read_trials(config))
    one, other = (
        trials.frame.reset_index(drop=True).astype(str) for trials in (taken, study.trials)
    )
    pd.testing.assert_frame_equal(one, other)
    assert taken.pairs == study.trials.pairs


def test_a_note_becomes_a_warning():
    with pytest.warns(tomfit.TomfitWarning, match="were merged"):
        tomfit.read_trials(CASES / "split_subject" / "c.yaml")
