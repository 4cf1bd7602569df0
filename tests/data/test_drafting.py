"""`init` settles what a table shows, and leaves the rest to the user."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from making import ROOT
from ruamel.yaml import YAML
from studies import in_process

from tomfit.config.study import load_study

CASES = ROOT / "tests" / "cases"
OPEN = "???"


def draft(folder, source):
    """Draft a config for a file, a folder or a table, and return its settings."""
    if isinstance(source, pd.DataFrame):
        source.to_csv(folder / "trials.csv", index=False)
        source = folder / "trials.csv"
    (folder / "draft.yaml").unlink(missing_ok=True)
    in_process("init", source, "--out", folder / "draft.yaml")
    return YAML(typ="safe").load(folder / "draft.yaml")


def read(folder, game=None):
    path = folder / "draft.yaml"
    if game:
        path.write_text(re.sub(r"(?m)^game: .*", f"game: {game}", path.read_text()))
    return load_study(path).trials.frame


def moves(table):
    return table[["action", "opponent_action"]].to_numpy().tolist()


def played(actions=2, subjects=4, blocks=1, rounds=15):
    index = pd.MultiIndex.from_product(
        [[f"s{number}" for number in range(subjects)], range(blocks), range(1, rounds + 1)],
        names=["subject", "block", "round"],
    )
    drawn = np.random.default_rng(1).integers(actions, size=(len(index), 2))
    table = pd.DataFrame(drawn, index, ["action", "opponent_action"]).reset_index()
    return table if blocks > 1 else table.drop(columns="block")


def paid(table, payoffs):
    return np.array(payoffs)[table["action"], table["opponent_action"]]


def test_the_winner_decides_that_water_beats_fire(tmp_path):
    table = pd.read_csv(CASES / "unknown_actions" / "input.csv")
    assert draft(tmp_path, table)["game"] == "rock_paper_scissors"
    trials = read(tmp_path)
    is_won = (trials["action"] - trials["opponent_action"]) % 3 == 1
    assert is_won.tolist() == (table["winner"] == "human").tolist()
    assert draft(tmp_path, table.drop(columns="winner"))["game"] == OPEN


def test_a_lagged_column_is_shifted_and_an_unknown_game_is_refused_until_chosen(tmp_path):
    draft(tmp_path, CASES / "lagged_opponent" / "input.csv")
    for command in (["check"], ["run", "--out", tmp_path / "out"]):
        printed = in_process(*command, tmp_path / "draft.yaml", succeeds=False)
        assert re.search(r"draft\.yaml, line \d+, game: not chosen yet", printed)
    clean = load_study(CASES / "lagged_opponent" / "clean.yaml").trials.frame
    found = read(tmp_path, "{actions: [c, d], payoffs: [[3, 0], [5, 1]]}")
    pd.testing.assert_frame_equal(found, clean)


def test_the_round_is_the_column_that_counts_up_and_the_runner_up_is_named(tmp_path):
    draft(tmp_path, CASES / "round_means_match" / "input.csv")
    assert re.search("round: tick .*runner-up: round", (tmp_path / "draft.yaml").read_text())
    sizes = read(tmp_path, "coordination").groupby(["subject", "block"], observed=True).size()
    assert sizes.tolist() == [12] * 9


@pytest.mark.parametrize("case", ["multiline_cell/input.csv", "ztree_raw/input.xls"])
def test_a_case_needs_no_choice(tmp_path, case):
    draft(tmp_path, CASES / case)
    clean = load_study((CASES / case).with_name("clean.yaml")).trials.frame
    pd.testing.assert_frame_equal(*(one.drop(columns="block") for one in (read(tmp_path), clean)))


@pytest.mark.parametrize(
    "case",
    [
        "action_in_two_columns",
        "roles_alternate",
        "wide_several_opponents",
        "repeated_header_trailing_comma",
    ],
)
def test_a_cases_columns_are_found_though_its_game_is_open(tmp_path, case):
    config = draft(tmp_path, CASES / case / "input.csv")
    study = YAML(typ="safe").load(CASES / case / "study.yaml")
    assert (config["data"]["columns"], config["game"]) == (study["data"]["columns"], OPEN)


def test_a_copying_opponent_is_not_taken_for_a_lagged_column(tmp_path):
    table = played()
    table["bot_choice"] = table.groupby("subject")["action"].shift(fill_value=0)
    columns = draft(tmp_path, table.drop(columns="opponent_action"))["data"]["columns"]
    assert columns == {"opponent_action": "bot_choice"}


def test_the_payoffs_reveal_a_lag_that_nothing_else_shows(tmp_path):
    table = played().assign(payoff=lambda table: paid(table, [[3, 0], [5, 1]]))
    table["other"] = table.pop("opponent_action").groupby(table["subject"]).shift(fill_value=0)
    config = draft(tmp_path, table)
    assert config["data"]["columns"]["previous_opponent_action"] == "other"
    assert config["game"] == "prisoners_dilemma"


@pytest.mark.parametrize(
    ("payoffs", "game", "role"),
    [
        ([[1, -1], [-1, 1]], "matching_pennies", "matcher"),
        ([[0, 5], [5, 0]], "matching_pennies", "mismatcher"),
        # A matcher's payoffs are those of a coordination game.
        ([[1, 0], [0, 1]], OPEN, None),
        ([[3, 3], [0, 4]], "stag_hunt", None),
        ([[3, 1], [4, 0]], OPEN, None),
    ],
)
def test_her_payoffs_name_a_game_only_if_no_other_fits(tmp_path, payoffs, game, role):
    config = draft(tmp_path, played().assign(points=lambda table: paid(table, payoffs)))
    assert (config["game"], config["data"].get("role")) == (game, role)


def test_both_players_payoffs_give_any_game(tmp_path):
    table = played().assign(
        payoff=lambda table: paid(table, [[9, 0], [0, 1]]),
        opp_payoff=lambda table: paid(table, [[0, 1], [2, 0]]),
    )
    config = draft(tmp_path, table)
    assert config["game"]["payoffs"] == {"subject": [[9, 0], [0, 1]], "opponent": [[0, 2], [1, 0]]}
    assert moves(read(tmp_path)) == moves(table)


def test_rock_paper_scissors_keeps_the_stakes_that_were_paid(tmp_path):
    table = played(3).assign(points=lambda table: paid(table, [[0, -1, 3], [3, 0, -1], [-1, 3, 0]]))
    words = dict(enumerate(["rock", "paper", "scissors"]))
    game = draft(tmp_path, table.replace({"action": words, "opponent_action": words}))["game"]
    assert game["actions"] == ["paper", "rock", "scissors"]
    assert game["payoffs"] == [[0, 3, -1], [-1, 0, 3], [3, -1, 0]]


def test_payoffs_that_contradict_the_roles_leave_the_game_open(tmp_path):
    table = played().assign(role="matcher", payoff=lambda table: paid(table, [[0, 1], [1, 0]]))
    assert draft(tmp_path, table)["game"] == OPEN
    assert "payoff contradicts them" in (tmp_path / "draft.yaml").read_text()


def test_subjects_numbered_anew_in_each_session_are_not_taken_for_one_person(tmp_path):
    table = played(blocks=2).rename(columns={"block": "session"})
    table["subject"] = table["subject"].str[1:]
    assert draft(tmp_path, table)["data"]["columns"]["subject"] == OPEN
    sexes = np.where(table.groupby(["subject", "session"]).ngroup() % 3, "f", "m")
    assert draft(tmp_path, table.assign(sex=sexes))["data"]["columns"] == {
        "subject": ["session", "subject"]
    }


def test_a_measure_is_no_group(tmp_path):
    table = played(subjects=20)
    table["anxiety_level"] = table.groupby("subject").ngroup() / 7
    assert "columns" not in draft(tmp_path, table)["data"]


def test_many_short_supergames_with_new_partners(tmp_path):
    random, rows = np.random.default_rng(2), []
    for match in range(1, 71):
        pairs, length = random.permutation(6).reshape(3, 2), random.geometric(0.5)
        rows += [
            (f"x{subject}", match, number, step + 1, random.choice(["C", "D"]))
            for number, pair in enumerate(pairs)
            for step in range(length)
            for subject in pair
        ]
    table = pd.DataFrame(rows, columns=["id", "match", "group", "round", "choice"])
    draft(tmp_path, table)
    trials = read(tmp_path, "{actions: [c, d], payoffs: [[3, 0], [5, 1]]}")
    defections = table.assign(own=table["choice"] == "D").groupby(["match", "group", "round"])[
        "own"
    ]
    partners = defections.transform("sum") - (table["choice"] == "D")
    assert trials["block"].nunique() == 70
    assert trials["opponent_action"].sort_index().tolist() == partners.tolist()


def test_psychopys_files_with_instructions_and_a_practice_loop(tmp_path):
    table = played(blocks=2).assign(points=lambda table: paid(table, [[1, -1], [-1, 1]]))
    (tmp_path / "data").mkdir()
    for subject, rows in table.groupby("subject"):
        keys = {
            "key_resp.keys": rows["action"],
            "bot": rows["opponent_action"],
            "points": rows["points"],
        }
        loops = {
            "blocks.thisN": rows["block"],
            "trials.thisRepN": 0,
            "trials.thisN": rows["round"] - 1,
        }
        practice = pd.DataFrame(keys)[:3].assign(**{"practice.thisN": range(3)})
        welcome = pd.DataFrame({"welcome.keys": ["space"]})
        saved = pd.concat([welcome, practice, pd.DataFrame(keys | loops)])
        saved.assign(participant=subject, session="001", expName="game").to_csv(
            tmp_path / "data" / f"{subject}_game_2031-01-0{subject[1]}.csv", index=False
        )
    draft(tmp_path, tmp_path / "data")
    trials = read(tmp_path)
    assert (moves(trials), trials["block"].nunique()) == (moves(table), 2)


@pytest.mark.parametrize("has_rounds", [True, False])
def test_jspsychs_array_with_other_screens_between_the_rounds(tmp_path, has_rounds):
    table, records = played(), []
    for subject, rows in table.groupby("subject"):
        screens = [{"trial_type": "html-button-response", "task": "welcome", "response": 0}]
        for row in rows.itertuples():
            number = {"round": row.round} if has_rounds else {}
            result = "win" if row.action != row.opponent_action else "loss"
            choice = {
                "response": row.action,
                "computer_choice": row.opponent_action,
                "result": result,
            }
            screens += [
                {"trial_type": "html-button-response", "task": "choose"} | choice | number,
                {"trial_type": "html-keyboard-response", "task": "pause", "response": None}
                | number,
            ]
        records += [
            screen | {"trial_index": index, "subject_id": subject, "stimulus": "<p>\n</p>"}
            for index, screen in enumerate(screens)
        ]
    (tmp_path / "data.json").write_text(json.dumps(records))
    assert draft(tmp_path, tmp_path / "data.json")["data"]["role"] == "mismatcher"
    trials = read(tmp_path)
    assert (moves(trials), trials["round"].tolist()) == (moves(table), table["round"].tolist())


def test_two_sessions_of_ztree_have_different_people(tmp_path):
    (tmp_path / "data").mkdir()
    text = (CASES / "ztree_raw" / "input.xls").read_text()
    for session in ("310101_0900", "310102_1400"):
        (tmp_path / "data" / f"{session}.xls").write_text(text.replace("310101_0900", session))
    draft(tmp_path, tmp_path / "data")
    clean = load_study(CASES / "ztree_raw" / "clean.yaml").trials.frame
    trials = read(tmp_path)
    assert (trials["subject"].nunique(), moves(trials)) == (8, moves(clean) * 2)


def test_otrees_app_that_nobody_played_is_passed_over(tmp_path):
    table = played(subjects=2).assign(role=lambda table: table["subject"].str[1].astype(int) + 1)
    table["opponent_action"] = np.roll(table["action"], 15)
    table["payoff"] = 1 * ((table["action"] == table["opponent_action"]) == (table["role"] == 2))
    export = pd.DataFrame({"participant.code": ["s0", "s1"], "session.code": "k7"})
    columns = {f"unplayed.{number}.player.decision": "" for number in range(1, 40)}
    for number, rows in table.groupby("round"):
        fields = {"decision": "action", "id_in_group": "role", "payoff": "payoff"}
        columns |= {f"coins.{number}.player.{name}": [*rows[key]] for name, key in fields.items()}
        columns[f"coins.{number}.group.id_in_subsession"] = 1
    config = draft(tmp_path, export.join(pd.DataFrame(columns)))
    assert config["data"]["roles"] == {1: "mismatcher", 2: "matcher"}
    assert moves(read(tmp_path)) == moves(table)


@pytest.mark.parametrize("heading", ["agent_points", "points_lost", "o_payoff", "p1_payoff"])
def test_an_outcome_that_may_not_be_hers_settles_no_game(tmp_path, heading):
    table = played().assign(**{heading: lambda table: paid(table, [[0, 1], [1, 0]])})
    assert draft(tmp_path, table)["game"] == OPEN


def test_winning_with_a_partner_may_be_coordination(tmp_path):
    table = played().assign(outcome=lambda table: paid(table, [["win", "lose"], ["lose", "win"]]))
    assert draft(tmp_path, table)["game"] == "matching_pennies"
    table = table.rename(columns={"opponent_action": "partner_choice"})
    assert draft(tmp_path, table)["game"] == OPEN


def test_training_that_some_subjects_had_is_no_practice(tmp_path):
    table = played().assign(training=lambda table: 1 * (table["subject"] > "s1"))
    assert "drop" not in draft(tmp_path, table)["data"]


def test_a_rare_action_that_is_paid_is_no_missed_move(tmp_path):
    table = played(subjects=40)
    table[["action", "opponent_action"]] += 1
    table.loc[::20, "action"] = 0
    assert draft(tmp_path, table)["data"]["missing"] == [0]
    table["payoff"] = 3 * table["opponent_action"] - table["action"]
    assert "missing" not in draft(tmp_path, table)["data"]


def test_otrees_strangers_in_two_sessions_keep_one_history_each(tmp_path):
    random, rows = np.random.default_rng(3), []
    for session, step in np.ndindex(2, 12):
        chosen = random.integers(2, size=4)
        rows += [
            {
                "participant.id_in_session": number + 1,
                "participant.code": f"k{session}{number}",
                "player.id_in_group": seat % 2 + 1,
                "player.decision": chosen[seat],
                "player.payoff": [[25, 50], [12, 32]][chosen[seat]][chosen[seat ^ 1]],
                "group.id_in_subsession": seat // 2 + 1,
                "subsession.round_number": step + 1,
                "session.code": f"z{session}",
            }
            for seat, number in enumerate(random.permutation(4))
        ]
    config = draft(tmp_path, pd.DataFrame(rows))
    assert config["data"]["columns"]["pair"] == ["session.code", "group.id_in_subsession"]
    assert config["game"] == {"actions": [0, 1], "payoffs": [[25, 50], [12, 32]]}
    assert read(tmp_path).groupby(["subject", "block"]).size().tolist() == [12] * 8
