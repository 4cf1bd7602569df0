"""Layouts beyond a row for each round, and what is refused in them."""

import gzip
import io
import json

import pandas as pd
import pyreadstat
import pytest
import rdata
from studies import CLEAN, UNDERSTOOD, write_study

from tomfit import TomfitError
from tomfit.config.study import load_study

FRAME = pd.read_csv(io.StringIO(CLEAN))
RECORDS = [row.dropna().to_dict() for _, row in FRAME.iterrows()]


def read(folder, table, **data):
    return load_study(write_study(folder, table, data)).trials


def understood(folder, table, **data):
    return read(folder, table, **data).frame[list(FRAME.columns)].to_numpy().tolist()


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS, indent=2),
        json.dumps({"version": 7, "trials": RECORDS}),
        f"{json.dumps(RECORDS[:3])}\n{json.dumps(RECORDS[3:])}\n",
        json.dumps([record | {"keys": ["f", "j"]} for record in RECORDS]).encode("utf-16"),
        gzip.compress(CLEAN.encode()),
        FRAME[:3].to_csv(index=False).encode("utf-8-sig")
        + FRAME[3:].assign(rt=1).iloc[:, ::-1].to_csv(index=False).encode("utf-8-sig"),
        CLEAN.replace("\n", ",\n").replace("action,\n", "action\n"),
        '"A title with a stray quote\n' + CLEAN,
    ],
    ids=["array", "wrapped", "arrays", "lists", "gzip", "reordered", "trailing", "title"],
)
def test_a_form_of_the_table_reads_as_the_clean_one(tmp_path, content):
    assert understood(tmp_path, content) == UNDERSTOOD


@pytest.mark.parametrize("write", [pyreadstat.write_dta, pyreadstat.write_sav])
def test_a_labelled_value_is_read_as_its_label(tmp_path, write):
    coded = FRAME.assign(role=[1, 1, 1, 2, 2])
    labels = {"role": {1: "matcher", 2: "mismatcher"}}
    write(coded, tmp_path / "saved", variable_value_labels=labels)
    assert understood(tmp_path, (tmp_path / "saved").read_bytes()) == UNDERSTOOD


def test_one_of_several_data_frames_of_r_must_be_named(tmp_path):
    trials = FRAME.astype({"subject": object, "role": object}).astype({"role": "category"})
    rdata.write_rda(tmp_path / "saved", {"trials": trials, "people": pd.DataFrame({"age": [7]})})
    content = (tmp_path / "saved").read_bytes()
    assert understood(tmp_path, content, sheet="trials") == UNDERSTOOD
    with pytest.raises(TomfitError, match=r"2 data frames \(trials, people\)"):
        read(tmp_path, content)


def test_an_error_names_its_line_after_titles_blank_rows_and_cells_of_two_lines(tmp_path):
    rows = ['a,1,matcher,0,1,"x\ny"', "", "a,2,matcher,1,1,,", ",,,,,", "a,3,matcher,7,0,"]
    table = "\n".join(["Title", "", "subject,round,role,action,opponent_action,note", *rows])
    with pytest.raises(TomfitError, match='line 9, column "action": "7"'):
        read(tmp_path, table)


def test_a_row_with_both_moves_and_no_round_is_not_left_out_unasked(tmp_path):
    table = CLEAN + "b,,mismatcher,1,1\n"
    with pytest.raises(TomfitError, match=r'(?s)line 7, column "round".*data\.drop'):
        read(tmp_path, table)
    assert understood(tmp_path, table, drop={"round": ""}) == UNDERSTOOD


def test_rows_in_order_are_counted_after_the_filter(tmp_path):
    pauses = FRAME.assign(task="pause", action=None, opponent_action=None)
    table = pd.concat([pauses, FRAME.assign(task="play")]).sort_index().drop(columns="round")
    assert understood(tmp_path, table, columns={"round": None}, keep={"task": "play"}) == UNDERSTOOD
    with pytest.raises(TomfitError, match="rows are in playing order, set it to null"):
        read(tmp_path, table)


def test_the_order_of_two_files_of_one_block_is_not_guessed(tmp_path):
    FRAME.to_csv(tmp_path / "more.csv", index=False)
    with pytest.raises(TomfitError, match="already has a round 1"):
        read(tmp_path, FRAME, path="*.csv", columns={"round": None})


def test_partners_without_rounds_need_as_many_rows_as_each_other(tmp_path):
    table = "subject,pair,role,action\na,1,matcher,0\na,1,matcher,1\nb,1,mismatcher,1\n"
    with pytest.raises(TomfitError, match=r"line 3.*more rows than her partner"):
        read(tmp_path, table, columns={"round": None})
    found = understood(tmp_path, table + "b,1,mismatcher,0\n", columns={"round": None})
    assert found == [["a", 1, 0, 0, 1], ["a", 2, 0, 1, 0], ["b", 1, 1, 1, 0], ["b", 2, 1, 0, 1]]


BY_ROLE = "subject,round,role,seeks,hides\na,1,1,0,1\na,2,1,1,1\na,3,1,,0\nb,1,2,0,1\nb,2,2,0,0\n"
ROLES = {1: "matcher", 2: "mismatcher"}


@pytest.mark.parametrize("names", [ROLES.values(), ROLES.keys()])
def test_with_a_column_for_each_role_the_other_is_the_opponents(tmp_path, names):
    columns = {"action": dict(zip(names, ["seeks", "hides"], strict=True))}
    assert understood(tmp_path, BY_ROLE, columns=columns, roles=ROLES) == UNDERSTOOD


def test_of_two_filled_columns_neither_is_picked(tmp_path):
    table = pd.read_csv(io.StringIO(BY_ROLE)).assign(pair=1)
    with pytest.raises(TomfitError, match='line 2, column "seeks, hides": more than one'):
        read(tmp_path, table, columns={"action": ["seeks", "hides"]}, roles=ROLES)


LAGGED = (
    "subject,round,role,action,before\n"
    "a,4,matcher,1,0\na,2,matcher,1,1\na,1,matcher,0,start\nb,5,matcher,0,1\nb,6,matcher,0,0\n"
)


def test_a_previous_move_crosses_neither_a_gap_nor_a_subject(tmp_path):
    found = understood(tmp_path, LAGGED, columns={"previous_opponent_action": "before"})
    assert [row[4] for row in found] == [1, -1, -1, 0, -1]


def test_a_faulty_previous_move_is_named_by_its_own_line(tmp_path):
    table = LAGGED.replace("a,2,matcher,1,1", "a,2,matcher,1,x")
    with pytest.raises(TomfitError, match='line 3, column "before": "x"'):
        read(tmp_path, table, columns={"previous_opponent_action": "before"})


def test_roles_that_swap_once_keep_their_round_numbers(tmp_path):
    table = FRAME.assign(subject="a", round=[1, 2, 3, 4, 5])
    found = understood(tmp_path, table, columns={"block": "role"})
    assert [row[1] for row in found] == [1, 2, 3, 4, 5]


def test_alternating_partners_meet_within_their_supergame(tmp_path):
    rows = [
        (subject, 1, match, step, ROLES[1 + (step + seat) % 2], match * seat)
        for match in (0, 1)
        for step in (1, 2, 3, 4)
        for seat, subject in enumerate("ab")
    ]
    table = pd.DataFrame(rows, columns=["subject", "pair", "match", "round", "role", "action"])
    trials = read(tmp_path, table, columns={"block": ["match", "role"]}).frame
    hers = trials[trials["subject"] == "a"]
    assert hers["round"].tolist() == [1, 2] * 4
    assert hers["opponent_action"].tolist() == [0] * 4 + [1] * 4


def test_a_wide_tables_blocks_can_be_its_apps(tmp_path):
    table = (
        "subject,role,Try_Out.1.mine,Try_Out.1.theirs,one.1.mine,one.1.theirs,two.1.mine,"
        "two.1.theirs,unplayed.1.mine,unplayed.1.theirs\na,matcher,1,1,0,1,1,0,,\n"
    )
    columns = {"action": "{block}.{round}.mine", "opponent_action": "{block}.{round}.theirs"}
    trials = read(tmp_path, table, columns=columns, drop={"block": "Try_Out"}).frame
    found = trials[["block", "action", "opponent_action"]].to_numpy().tolist()
    assert found == [["one", 0, 1], ["two", 1, 0]]


def test_a_treatment_of_ztrees_without_the_games_variables_is_left_out_and_named(tmp_path):
    rows = [
        "1 globals Period",
        "1 globals 1",
        "1 subjects Period Subject Answer",
        "1 subjects 1 1 42",
        "2 subjects Period Subject Other Choice",
        "2 subjects 1 1 1 0",
        "3 subjects Period Subject Choice Extra Other",
        "3 subjects 1 1 1 5 0",
    ]
    table = "".join(f"310101_0900 {row}\n".replace(" ", "\t") for row in rows)
    columns = {"round": "Period", "action": "Choice", "opponent_action": "Other"}
    trials = read(tmp_path, table, columns=columns | {"block": "ztree.treatment"}, role="matcher")
    found = trials.frame[["block", "action", "opponent_action"]].to_numpy().tolist()
    assert found == [["2", 0, 1], ["3", 1, 0]]
    assert trials.notes[0].startswith("A treatment of 1 rows was left out. trials.csv, line 3")


def test_a_filter_does_not_shift_partners_who_have_no_rounds(tmp_path):
    rows = [("a", "matcher", 0, 1), ("a", "matcher", 1, 0), ("a", "matcher", 0, 0)]
    rows += [("b", "mismatcher", 0, 0), ("b", "mismatcher", 1, 0), ("b", "mismatcher", 1, 1)]
    table = pd.DataFrame(rows, columns=["subject", "role", "action", "slow"]).assign(pair=1)
    found = understood(tmp_path, table, columns={"round": None}, drop={"slow": 1})
    assert found == [["a", 2, 0, 1, 1], ["a", 3, 0, 0, 1], ["b", 1, 1, 0, 0], ["b", 2, 1, 1, 1]]


@pytest.mark.parametrize("counter", ["trial", None])
def test_a_dropped_round_still_gives_the_move_before_it(tmp_path, counter):
    table = "subject,trial,action,before\na,1,0,\na,2,0,1\na,3,0,0\na,4,0,1\n"
    columns = {"round": counter, "previous_opponent_action": "before"}
    found = understood(tmp_path, table, columns=columns, drop={"trial": 3}, role="matcher")
    assert [(row[1], row[4]) for row in found] == [(1, 1), (2, 0), (4, -1)]


def test_a_label_in_a_heading_may_have_a_dot_or_begin_another_heading(tmp_path):
    table = "subject,0.5_move_1,0.5_opp_move_1,1_move_1,1_opp_move_1\na,0,1,1,0\n"
    columns = {
        "action": "{condition}_move_{round}",
        "opponent_action": "{condition}_opp_move_{round}",
    }
    trials = read(tmp_path, table, columns=columns, role="matcher")
    found = trials.frame[["condition", "action", "opponent_action"]].to_numpy().tolist()
    assert found == [["0.5", 0, 1], ["1", 1, 0]]
    assert trials.notes == ["The headings name these conditions: 0.5, 1."]


def test_a_file_that_is_cut_off_inside_its_last_cell_is_refused(tmp_path):
    with pytest.raises(TomfitError, match="line 7: the row cannot be read"):
        read(tmp_path, CLEAN + 'b,3,mismatcher,0,"1')


def test_half_an_emoji_in_json_is_no_fault(tmp_path):
    records = [record | {"typed": "\ud83d", "id": 2**60 + 1} for record in RECORDS]
    assert understood(tmp_path, json.dumps(records), keep={"id": 2**60 + 1}) == UNDERSTOOD
