"""Tables and MATLAB files of the Tiger Task."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML
from scipy.io import savemat

import tomfit
from tomfit.cli import main
from tomfit.config.study import load_study
from tomfit.tiger.analysis.model_free import model_free_tables
from tomfit.tiger.settings import TigerSettings
from tomfit.tiger.steps import steps_table

COLUMNS = "subject pair context block round action growl creak tiger partner_action prediction"
STEPS = pd.concat(
    [
        tomfit.tiger.simulate("nash", rounds=20, pairs=2, context=context, blocks=2)
        for context in ("cooperative", "competitive")
    ],
    ignore_index=True,
)[COLUMNS.split()].sort_values(["subject", "block", "round"], ignore_index=True)


def read(folder, table=None, data=(), **config):
    if table is not None:
        table.to_csv(folder / "steps.csv", index=False)
    values = {"game": "tiger", "data": {"path": "steps.csv", **dict(data)}, **config}
    YAML(typ="safe").dump(values, folder / "config.yaml")
    return load_study(folder / "config.yaml").trials


def assert_same(found, expected):
    one, other = (x.frame.reset_index(drop=True).astype(str) for x in (found, expected))
    pd.testing.assert_frame_equal(one, other)


@pytest.mark.parametrize("left_out", ["pair", "partner_action"])
def test_either_the_pair_or_the_partners_action_is_enough(tmp_path, left_out):
    clean = read(tmp_path, STEPS)
    assert clean.notes == []
    assert_same(read(tmp_path, STEPS.drop(columns=left_out).sample(frac=1, random_state=1)), clean)


def test_a_lab_may_use_its_own_words(tmp_path):
    actions = {"open_left": "OL", "listen": "L", "open_right": "OR"}
    sounds = {"left": "l", "right": "r", "silence": "-"}
    theirs = STEPS.replace(actions | sounds | {"cooperative": "5", "competitive": "4"})
    theirs = theirs.fillna("-").rename(columns={"context": "setting", "growl": "Hint"})
    data = {
        "columns": {"context": "setting", "growl": "hint"},
        "contexts": {5: "cooperative", 4: "competitive"},
        "actions": {word: name for name, word in actions.items()},
        "sounds": {word: name for name, word in sounds.items()},
    }
    assert_same(read(tmp_path, theirs, data), read(tmp_path, STEPS))


def test_the_context_becomes_the_group_or_the_condition(tmp_path):
    def populations(table):
        return set(read(tmp_path, table).frame[["group", "condition"]].itertuples(False, None))

    assert populations(STEPS) == {("cooperative", "all"), ("competitive", "all")}
    both = STEPS.assign(subject=STEPS["subject"].str[-2:], pair=STEPS["pair"].str[-1])
    assert populations(both) == {("all", "cooperative"), ("all", "competitive")}
    alone = tomfit.tiger.simulate("nash", pairs=1, context="alone").assign(subject="cooperative_1a")
    assert populations(pd.concat([STEPS, alone])) == {
        *(("cooperative", "paired"), ("competitive", "paired"), ("cooperative", "alone"))
    }


def first_row(query):
    return STEPS.query(query).index[0]


def flipped(row, column):
    return {"left": "right", "right": "left"}[STEPS.loc[row, column]]


BOTH_LISTEN = first_row("action == 'listen' and partner_action == 'listen' and round < 20")
HER_PARTNER = BOTH_LISTEN + 40
FAULTS = {
    "an opener hears no growl": (first_row("action != 'listen'"), "growl", "left"),
    "the other creaked": (first_row("partner_action == 'open_left'"), "creak", "right"),
    "her partner's action is listen": (BOTH_LISTEN, "partner_action", "open_left"),
    "her partner's growl": (BOTH_LISTEN, "growl", flipped(BOTH_LISTEN, "growl")),
    "her partner's tiger": (BOTH_LISTEN, "tiger", flipped(BOTH_LISTEN, "tiger")),
    "is not an action": (7, "action", "run"),
    "is not a growl": (BOTH_LISTEN, "growl", "loud"),
    "is not a context": (7, "context", "friend"),
    "time-out forces": (first_row("action != 'listen'"), "timed_out", "1"),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_an_impossible_cell_is_reported_by_line(tmp_path, cause):
    row, column, value = FAULTS[cause]
    table = STEPS.assign(timed_out="0")
    table.loc[row, column] = value
    with pytest.raises(tomfit.TomfitError, match=f'line {row + 2}, column "{column}".*{cause}'):
        read(tmp_path, table)


def test_partners_who_disagree_are_both_named_even_without_a_pair_column(tmp_path):
    table = STEPS.drop(columns="pair")
    table.loc[BOTH_LISTEN, "partner_action"] = "open_left"
    with pytest.raises(
        tomfit.TomfitError, match=f"line {BOTH_LISTEN + 2},.*line {HER_PARTNER + 2}"
    ):
        read(tmp_path, table)


def test_a_tiger_that_moves_by_itself_is_reported(tmp_path):
    table = STEPS.copy()
    table.loc[[BOTH_LISTEN + 1, HER_PARTNER + 1], "tiger"] = flipped(BOTH_LISTEN, "tiger")
    with pytest.raises(tomfit.TomfitError, match=f"line {BOTH_LISTEN + 3},.*changed sides"):
        read(tmp_path, table)


def test_a_lost_step_is_reported(tmp_path):
    with pytest.raises(tomfit.TomfitError, match="partner has no row"):
        read(tmp_path, STEPS.drop(5))
    with pytest.raises(tomfit.TomfitError, match=r"line 7,.*missing since steps\.csv, line 6"):
        read(tmp_path, STEPS.drop([5, 45]))


def test_a_player_without_her_partner_is_named(tmp_path):
    (note,) = read(tmp_path, STEPS, {"drop": {"subject": "competitive_1b"}}).notes[-1:]
    assert "No partner's rows" in note
    assert "competitive_1a" in note


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"strategies": ["tom1"]}, "not a strategy for the Tiger Task"),
        ({"tiger": {"payoffs": {"x": "coop"}}}, "not a set of payoffs"),
        ({"tiger": {"growl": 1}}, "tiger.growl"),
        ({"tiger": {"score_predictions": True}, "strategies": ["bayes"]}, "makes no predictions"),
        ({"data": {"players": ["opponent"]}}, "her own rows"),
        ({"game": "stag_hunt", "tiger": {}}, "game: tiger"),
        ({"game": "stag_hunt", "data": {"columns": {"growl": "g"}}}, "no such column"),
    ],
)
def test_settings_that_do_not_fit_the_task_are_refused(tmp_path, config, cause):
    with pytest.raises(tomfit.TomfitError, match=rf"config\.yaml, line \d+, .*{cause}"):
        read(tmp_path, STEPS, **config)


def write_sessions(folder, steps):
    """Write the authors' layout, with the wrong creaks that their files keep."""
    codes = {"open_right": 1, "right": 1, "listen": 2, "silence": 2, "open_left": 3, "left": 3}
    for (subject, block), rows in steps.groupby(["subject", "block"]):
        coded = rows.map(lambda word: codes.get(word, 0))
        is_right = coded["creak"] == coded["partner_action"]
        table = {
            "sub_id": subject,
            "setting": {"cooperative": 5, "competitive": 4}[rows["context"].iloc[0]],
            "session": block,
            "trial_univ": (coded["action"] != 2).cumsum(),
            "tiger_side": coded["tiger"],
            "growl_side": coded["growl"].replace(0, 1),
            "creek_side": coded["creak"].where(
                is_right | (coded["partner_action"] == 2), 4 - coded["partner_action"]
            ),
            "creek_correct": is_right,
            "action_your": coded["action"],
            "action_your_rt": 0.73,
            "prediction": coded["prediction"],
            "action_partner": coded["partner_action"],
            "forced_action_listen": rows["timed_out"],
            "forced_prediction_listen": 0,
        }
        data = np.vstack([pd.DataFrame(table).to_numpy(float), np.zeros(len(table))])
        out = {"data": data, "definition": np.array(list(table), dtype=object)}
        savemat(folder / f"tt_multi_sub{subject}_session{block}.mat", {"out": out})


def test_the_authors_files_give_what_the_tidy_table_gives(tmp_path):
    steps = STEPS.assign(
        subject=pd.factorize(STEPS["subject"])[0] + 1,
        timed_out=(STEPS["action"] == "listen") & (STEPS["round"] == 3),
    )
    write_sessions(tmp_path, steps)
    found = read(tmp_path, data={"path": "tt_*.mat"})
    assert_same(found, read(tmp_path, steps))
    assert f"{steps['timed_out'].sum()} steps are time-outs" in found.notes[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"x": np.eye(2)}, "no table of numbers"),
        ({"out": {"data": np.eye(2), "definition": ["a", "b", "c"]}}, "no table of numbers"),
        ({"out": {"data": np.eye(2), "definition": ["sub_id", "setting"]}}, "lacks session"),
    ],
)
def test_another_matlab_file_is_refused(tmp_path, content, cause):
    savemat(tmp_path / "x.mat", content)
    with pytest.raises(tomfit.TomfitError, match=f"x.mat: .*{cause}"):
        read(tmp_path, data={"path": "x.mat"})


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)
@given(
    st.lists(
        st.tuples(
            st.integers(0, 79),
            st.sampled_from(COLUMNS.split()),
            st.sampled_from(["", "left", "listen", "open_left", "alone", "silence", "3", "NA"]),
        ),
        max_size=3,
    ),
    st.sets(st.sampled_from(COLUMNS.split()), max_size=3),
)
def test_any_spoilt_table_ends_in_steps_or_a_clear_error(tmp_path, edits, left_out):
    table = STEPS[:80].astype(object)
    for row, column, value in edits:
        table.loc[row, column] = value
    try:
        outcome = len(read(tmp_path, table.drop(columns=list(left_out))).frame)
    except tomfit.TomfitError as error:
        outcome = str(error)
    assert outcome == 80 or "\n" in outcome


def test_hints_and_outcomes_count_from_her_last_opening(tmp_path):
    rows = [
        (1, "listen", "left", "left"),
        (1, None, "left", "left"),
        (1, "open_right", None, "left"),
        (1, "listen", "left", "right"),
        (1, "open_right", None, "right"),
        (1, "open_left", None, "right"),
        (2, "listen", "left", "left"),
    ]
    table = pd.DataFrame(rows, columns=["block", "action", "growl", "tiger"])
    trials = read(tmp_path, table.assign(subject="a", round=range(7)))
    steps = steps_table(
        trials.frame, load_study(tmp_path / "config.yaml").config.tiger, ["beta", "bayes", "social"]
    )
    assert steps["hints"].tolist() == [0, 1, 2, 0, 1, 0, 0]
    assert steps["outcome"].tolist() == [0, 0, 0, 1, 1, -1, 0]
    assert steps["is_choice"].tolist() == [True, False, *[True] * 5]
    assert steps["belief_beta"][:4].tolist() == [0.5, 2 / 3, 0.75, 0.5]


def test_init_drafts_a_config_that_reads_a_labs_table(tmp_path, monkeypatch):
    expected = read(tmp_path, STEPS)
    words = {"open_left": "OL", "listen": "L", "open_right": "OR", "silence": "S"}
    headings = {"subject": "Participant", "context": "Setting", "round": "Trial", "pair": "Dyad"}
    headings |= {"action": "my_choice", "partner_action": "other_choice", "growl": "growl_side"}
    theirs = STEPS.replace(words | {"cooperative": "friend", "competitive": "enemy"})
    theirs.rename(columns=headings).assign(growl_correct=1).to_csv(
        tmp_path / "lab.csv", index=False
    )
    monkeypatch.chdir(tmp_path)
    assert main(["init", "lab.csv", "--out", "lab.yaml"]) == main(["check", "lab.yaml"]) == 0
    assert_same(load_study(tmp_path / "lab.yaml").trials, expected)


def test_init_takes_a_folder_of_the_authors_files(tmp_path, monkeypatch, capsys):
    write_sessions(tmp_path, STEPS.assign(subject=pd.factorize(STEPS["subject"])[0], timed_out=0))
    monkeypatch.chdir(tmp_path)
    assert main(["init", ".", "--out", "lab.yaml"]) == main(["check", "lab.yaml"]) == 0
    assert "8 subjects" in capsys.readouterr().out


def test_a_short_block_goes_to_the_pair_that_is_known_from_another(tmp_path):
    table = STEPS.query("block == 1 or round <= 3")
    assert_same(read(tmp_path, table.drop(columns="pair")), read(tmp_path, table))


def test_partners_may_be_in_different_conditions(tmp_path):
    table = STEPS.assign(condition=STEPS["subject"].str[-1]).drop(columns="partner_action")
    trials = read(tmp_path, table)
    assert (trials.frame["pair"].nunique(), trials.notes) == (4, [])


def with_time_outs_and_a_drug_for_one_partner():
    steps = tomfit.tiger.simulate("nash", rounds=60, pairs=3)
    steps["timed_out"] = (steps["action"] == "listen") & (np.arange(len(steps)) % 3 == 0)
    return steps.assign(condition=np.where(steps["subject"].str[-1] == "a", "drug", "placebo"))


@pytest.mark.parametrize("left_out", [[], ["condition"]], ids=["two conditions", "one"])
def test_a_partners_time_out_is_no_identical_action_whatever_her_condition(tmp_path, left_out):
    steps = with_time_outs_and_a_drug_for_one_partner()
    moments = steps.groupby(["pair", "round"]).agg({"action": "nunique", "timed_out": "any"})
    expected = (moments.loc[~moments["timed_out"], "action"] == 1).groupby("pair").mean()
    trials = read(tmp_path, steps.drop(columns=left_out)).frame
    pairs = model_free_tables(steps_table(trials, TigerSettings()))["tiger_pairs"]
    found = pairs.query("measure == 'identical_actions'")["value"]
    np.testing.assert_allclose(found, expected)


def test_a_partner_in_another_condition_is_still_her_partner(tmp_path):
    trials = read(tmp_path, with_time_outs_and_a_drug_for_one_partner()).frame
    hers = trials[trials["subject"] == "cooperative_2a"]
    assert set(hers["partner"]) == {"cooperative_2b"}
    assert set(hers["partner_condition"]) == {"placebo"}
