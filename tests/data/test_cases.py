"""The layouts and formats in tests/cases give the trials of their clean tables."""

import shutil
import sys

import pandas as pd
import pytest
from making import ROOT
from studies import in_process

from tomfit import TomfitError
from tomfit.config.study import load_study

CASES = ROOT / "tests" / "cases"


def trials_of(config):
    """A table without blocks is one block, whatever its name."""
    frame = load_study(config).trials.frame.reset_index(drop=True)
    if frame["block"].nunique() == 1:
        frame = frame.drop(columns="block")
    return frame.astype(str)


def config_for(folder, path, game="matching_pennies"):
    (folder / "study.yaml").write_text(f"data: {{path: '{path}'}}\ngame: {game}")
    return folder / "study.yaml"


@pytest.mark.parametrize(
    "case",
    [
        "action_in_two_columns",
        "lagged_opponent",
        "multiline_cell",
        "no_round_column",
        "repeated_header_trailing_comma",
        "roles_alternate",
        "wide_several_opponents",
        "ztree_raw",
    ],
)
def test_a_layout_gives_the_clean_trials(case):
    found, clean = (trials_of(CASES / case / name) for name in ("study.yaml", "clean.yaml"))
    pd.testing.assert_frame_equal(found, clean)


def test_psychopys_rows_outside_the_loop_are_left_out_and_counted():
    folder = CASES / "psychopy_outside_loop"
    found, clean = (trials_of(folder / name) for name in ("study.yaml", "clean.yaml"))
    # PsychoPy counts from 0.
    found["round"] = (found["round"].astype(int) + 1).astype(str)
    pd.testing.assert_frame_equal(found, clean)
    (note,) = load_study(folder / "study.yaml").trials.notes
    assert note.startswith("3 rows have no round and no play")


@pytest.mark.parametrize("ending", ["json", "dta", "sav", "rds", "*"])
def test_a_statistics_programs_file_gives_the_clean_trials(tmp_path, ending):
    folder = CASES / "stats_formats"
    found = trials_of(config_for(tmp_path, folder / f"input.{ending}"))
    pd.testing.assert_frame_equal(found, trials_of(folder / "clean.yaml"))


def test_an_r_file_without_the_extra_names_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "rdata", None)
    with pytest.raises(TomfitError, match=r'input\.rds: .* needs the extra "r"'):
        load_study(config_for(tmp_path, CASES / "stats_formats" / "input.rds"))


def test_names_that_look_the_same_are_one_subject():
    printed = in_process("check", CASES / "split_subject" / "c.yaml")
    assert "2 subjects: José, p1." in printed
    assert r"Jose\u0301 = José, p1 = p1\u200b" in printed


def test_rows_within_stray_quotes_are_named():
    printed = in_process("check", CASES / "stray_quotes" / "c.yaml")
    assert (
        "t.csv, line 3: a quoted cell runs on to line 6, over lines that look like rows" in printed
    )
    assert load_study(CASES / "multiline_cell" / "study.yaml").trials.notes == []


@pytest.mark.parametrize("pattern", ["*.csv", "*"])
def test_the_tiger_authors_csv_files_are_the_same_data_as_their_mat_files(tmp_path, pattern):
    folder = CASES / "tiger_folder"
    expected = trials_of(config_for(tmp_path, folder / "*.mat", "tiger"))
    found = trials_of(config_for(tmp_path, folder / pattern, "tiger"))
    pd.testing.assert_frame_equal(found, expected)
    assert len(found) == sum(len(pd.read_csv(path)) for path in folder.glob("*.csv"))


def test_a_sessions_two_files_are_refused_if_they_differ(tmp_path):
    folder = shutil.copytree(CASES / "tiger_folder", tmp_path / "data")
    path = folder / "tt_multi_friend_sub1_session1.csv"
    pd.read_csv(path).assign(prediction=1).to_csv(path, index=False)
    with pytest.raises(TomfitError, match=r"sub1_session1\.mat.*sub1_session1\.csv"):
        load_study(config_for(tmp_path, "data/*", "tiger"))
