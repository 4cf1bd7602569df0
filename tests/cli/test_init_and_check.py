import re

import pandas as pd
from making import ROOT
from studies import CLEAN, in_process, write_study

import tomfit
from tomfit.cli import main
from tomfit.config.study import load_study

EXAMPLES = ROOT / "config" / "examples"


def draft(folder, *data):
    assert main(["init", *map(str, data), "--out", str(folder / "draft.yaml")]) == 0
    return (folder / "draft.yaml").read_text(), load_study(folder / "draft.yaml").trials.frame


def test_the_draft_for_the_students_reads_as_the_kept_config_does(public_data, tmp_path):
    text, trials = draft(tmp_path, *public_data.glob("students/CogSci*.csv"))
    pd.testing.assert_frame_equal(trials, load_study(EXAMPLES / "students.yaml").trials.frame)
    assert re.search(r"roles: \{0: matcher, 1: mismatcher\} +# GUESS: it fits player_payoff", text)


def test_the_draft_for_the_bids_folder_needs_only_its_game_and_role(public_data, tmp_path):
    path = tmp_path / "draft.yaml"
    in_process("init", public_data / "bids", "--out", path)
    text = path.read_text().replace("game: ???", "game: matching_pennies")
    path.write_text(
        text.replace("\ndata:", "\ndata:\n  role: mismatcher\n  actions: {left: 0, right: 1}")
    )
    kept = load_study(EXAMPLES / "bids.yaml").trials.frame
    pd.testing.assert_frame_equal(load_study(path).trials.frame, kept)


def test_the_draft_takes_roles_from_payoffs_and_quotes_awkward_headings(tmp_path):
    trials = tomfit.simulate("nash", "nash", players=3, role="mismatcher")
    table = pd.DataFrame(
        {
            "Participant #: id": trials.subject,
            "TrialNumber": trials["round"],
            "choice": trials.action.map({0: "yes", 1: "no"}).where(trials["round"] != 9, "timeout"),
            "computer choice": trials.opponent_action.map({0: "yes", 1: "no"}),
            "points": 10 * (trials.action != trials.opponent_action),
            "is_practice": trials["round"] < 3,
        }
    )
    table.to_csv(tmp_path / "my data.csv", index=False)
    _, read = draft(tmp_path, tmp_path / "my data.csv")
    assert (len(read), set(read["role"]), (read["action"] == -1).sum()) == (3 * 58, {1}, 3)


def test_a_draft_that_leaves_two_games_open_still_maps_the_actions(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    in_process("example")
    in_process("init", "simulated_export.csv", "--out", "draft.yaml")
    text = (tmp_path / "draft.yaml").read_text()
    assert "# Not read: sleep, rt" in text
    (tmp_path / "draft.yaml").write_text(text.replace("game: ???", "game: coordination"))
    assert "7,200 rounds of coordination" in in_process("check", "draft.yaml")


def test_the_example_does_not_overwrite(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "simulated_export.csv").write_text("mine")
    assert "exists already" in in_process("example", succeeds=False)
    assert (tmp_path / "simulated_export.csv").read_text() == "mine"


def test_init_does_not_overwrite(tmp_path, capsys):
    config = write_study(tmp_path)
    assert main(["init", str(tmp_path / "trials.csv"), "--out", str(config)]) == 1
    assert "exists already" in capsys.readouterr().err


def test_check_counts_a_gap_as_missed_and_gives_win_rates(tmp_path, capsys):
    assert main(["check", str(write_study(tmp_path, CLEAN + "b,5,mismatcher,1,0\n"))]) == 0
    printed = capsys.readouterr().out
    assert "2 subjects: a, b.\n2 blocks, 8 rounds" in printed
    rows = [line.split() for line in printed.splitlines() if "%" in line]
    assert rows == [
        ["matcher", "1", "1", "3", "1", "0", "50%", "50%"],
        ["mismatcher", "1", "1", "5", "2", "2", "67%", "33%"],
    ]


def test_the_draft_goes_by_the_meaning_of_words(tmp_path):
    trials = tomfit.simulate("nash", "nash", players=1).assign(role="hider")
    trials.to_csv(tmp_path / "pennies.csv", index=False)
    assert set(draft(tmp_path, tmp_path / "pennies.csv")[1]["role"]) == {1}
    (tmp_path / "draft.yaml").unlink()
    hands = tomfit.simulate("nash", "nash", players=1, game="rock_paper_scissors")
    hands.replace("scissors", "scissor").to_csv(tmp_path / "hands.csv", index=False)
    assert (
        "{paper: paper, rock: rock, scissor: scissors}"
        in draft(tmp_path, tmp_path / "hands.csv")[0]
    )


def test_the_draft_finds_subjects_and_runs_in_file_names_and_pairs_named_group(tmp_path):
    for subject, role in [(1, "matcher"), (2, "mismatcher")]:
        for run in (1, 2):
            rows = f"group,round,role,action\n5,1,{role},0\n5,2,{role},1\n"
            (tmp_path / f"sub-{subject}_run-{run}.csv").write_text(rows)
    _, trials = draft(tmp_path, tmp_path)
    assert trials.groupby(["subject", "block", "group"], observed=True).size().tolist() == [2] * 4


def test_check_shows_the_design_and_who_wins_the_first_rounds(tmp_path):
    table = CLEAN.replace(",0", ",L").replace("matcher,1", "matcher,R").replace(",1\n", ",R\n")
    printed = in_process("check", write_study(tmp_path, table, {"actions": {"L": 0, "R": 1}}))
    assert "Each subject has 1 block of 2 to 3 rounds (median 2.5)." in printed
    assert [" ".join(line.split()) for line in printed.splitlines() if " = " in line] == [
        "1 matcher L = 0 R = 1 opponent",
        "2 matcher R = 1 R = 1 subject",
        "3 matcher (missed) L = 0",
    ]


def test_check_notes_an_opponent_who_never_moves_first(tmp_path):
    trials = tomfit.simulate("nash", "nash", players=2)
    trials["opponent_action"] = trials.groupby("subject")["opponent_action"].shift()
    assert "name it previous_opponent_action" in in_process("check", write_study(tmp_path, trials))
