"""What each change costs. The tests share a folder, and each changes what the last one left."""

import shutil
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from making import ROOT
from studies import (
    assert_same_tables,
    command,
    copy_of_checkout,
    in_process,
    run_of,
    stored_fits,
    write_study,
)

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("reruns")]

GENERATORS = ["biased", "other_regarding"]


def trials_of(subject, seed):
    block, round_ = np.divmod(np.arange(5000), 50)
    action, other = np.random.default_rng(seed).integers(0, 2, (2, len(block)))
    moves = {"role": "matcher", "action": action, "opponent_action": other}
    return pd.DataFrame({"subject": subject, "block": block, "round": round_ + 1, **moves})


class Lab:
    def __init__(self, folder):
        self.folder, self.out = folder, folder / "out"
        self.trials = pd.concat([trials_of(f"s{one}", one) for one in range(14)], ignore_index=True)
        self.recovery = {
            "players": 5,
            "studies": 2,
            "rounds": 20,
            "opponent": "nash",
            "subjects": 5,
        }
        self.settings = {
            "strategies": ["nash", "biased", "win_stay_lose_shift", "regret_matching.py"],
            "grid": {"memory": 3, "win_stay": 3, "lose_shift": 3},
            "tolerance": None,
        }
        shutil.copy(ROOT / "config" / "examples" / "regret_matching.py", folder)

    @property
    def line(self):
        recovery = self.recovery | {"generators": GENERATORS}
        config = write_study(self.folder, self.trials, recovery=recovery, **self.settings)
        return "run", config, "--out", self.out

    def rerun(self, run=in_process):
        """Return what the dry run said, and the recorded and simulated fits that were then made."""
        line, before = self.line, stored_fits(self.out)
        preview = run(*line, "--dry-run")
        run(*line)
        made = [path for path, _ in stored_fits(self.out).items() - before.items()]
        tables = [pd.read_parquet(path) for path in made if path.stem == "evidence"]
        recorded = {(row.strategy, row.subject) for one in tables for row in one.itertuples()}
        pieces = [path for path in made if "-" in path.stem]
        fits = [path.stem for path in pieces if "log_evidence" in pd.read_parquet(path)]
        return preview, recorded, Counter(fits)

    def assert_costs_no_evidence(self, reason):
        preview, recorded, simulated = self.rerun()
        assert reason in preview
        assert "No evidence would be computed" in preview
        assert not recorded
        assert not simulated

    def everyone_with(self, *strategies):
        return {(one, subject) for one in strategies for subject in self.trials["subject"].unique()}

    def shards(self):
        """Return the subjects of each current shard."""
        paths = [self.out / "work" / "store" / one for one in run_of(self.line[1]).shards]
        return [set(pd.read_parquet(path / "trials.parquet")["subject"]) for path in paths]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("lab"))
    in_process(*lab.line)
    return lab


def test_touched_files_cost_nothing_and_reordered_rows_no_evidence(lab):
    (lab.folder / "regret_matching.py").touch()
    before = {path: path.stat().st_mtime_ns for path in lab.out.glob("*.*")}
    assert "Nothing would run" in lab.rerun()[0]
    assert before == {path: path.stat().st_mtime_ns for path in before}
    lab.trials = lab.trials.sample(frac=1, random_state=0)
    lab.assert_costs_no_evidence("Results: trials.csv changed.")


def test_the_bms_prior_families_and_execution_settings_cost_no_evidence(lab):
    before = pd.read_parquet(lab.out / "frequencies.parquet")
    names = [entry.removesuffix(".py") for entry in lab.settings["strategies"]]
    lab.settings["bms"] = {"prior": 0.2, "families": {"null": names[:1], "other": names[1:]}}
    lab.settings["execution"] = {"job_rounds": 200}
    lab.assert_costs_no_evidence("Results: the config (bms and execution) changed.")
    assert not pd.read_parquet(lab.out / "frequencies.parquet").equals(before)
    assert set(pd.read_parquet(lab.out / "families.parquet")["family"]) == {"null", "other"}
    del lab.settings["execution"]


def test_a_strategy_that_is_added_or_whose_prior_or_source_changed_costs_only_itself(lab):
    lab.settings["strategies"] = [*lab.settings["strategies"], "self_regarding"]
    lab.settings["priors"] = {"win_stay_lose_shift.win_stay": {"uniform": [0.1, 1]}}
    lab.settings["bms"] = {"prior": 0.2}
    source = lab.folder / "regret_matching.py"
    source.write_text(source.read_text().replace("+ missed_out}", "+ missed_out / 2}"))
    preview, recorded, simulated = lab.rerun()
    assert "self_regarding: it is new." in preview
    assert "win_stay_lose_shift: its prior changed." in preview
    assert "regret_matching: its source file changed." in preview
    assert recorded == lab.everyone_with("self_regarding", "win_stay_lose_shift", "regret_matching")
    assert simulated == {f"0-{lab.recovery['players']}": 3 * len(GENERATORS)}


def test_subjects_corrected_added_and_removed_cost_only_their_shard_and_no_simulation(lab):
    # These names fall in one shard, so one run can show that none of them disturbs the other.
    corrected, added, removed = "s0", "s14", "s2"
    (theirs,) = [one for one in lab.shards() if {corrected, removed} <= one]
    others = lab.trials[~lab.trials["subject"].isin([corrected, removed])]
    lab.trials = pd.concat([others, trials_of(corrected, 98), trials_of(added, 99)])
    preview, recorded, simulated = lab.rerun()
    assert "1 of 2 shards: its trials changed." in preview
    assert {subject for _, subject in recorded} == theirs - {removed} | {added}
    assert not simulated


def test_more_simulated_players_cost_only_the_new_ones(lab):
    lab.recovery["players"] = 8
    preview, recorded, simulated = lab.rerun()
    assert preview.startswith("6 more simulated players.\nResults: the config (recovery) changed.")
    assert not recorded
    assert simulated == {"5-8": len(lab.settings["strategies"]) * len(GENERATORS)}


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"opponent": "tom0"}, "their opponent changed"),
        ({"rounds": 30}, "their lengths or roles changed"),
        ({"rounds": None}, "their lengths or roles and what they take from the data changed"),
    ],
)
def test_a_dry_run_says_why_simulated_players_are_redone(lab, change, reason, monkeypatch):
    monkeypatch.setattr(lab, "recovery", lab.recovery | change)
    count = lab.recovery["players"] * len(GENERATORS)
    assert f"{count} simulated players: {reason}." in in_process(*lab.line, "--dry-run")


def test_an_edit_to_tomfit_costs_only_the_fits_that_depend_on_it(lab, tmp_path):
    package, environment = copy_of_checkout(tmp_path)

    def edit(*files):
        for name in files:
            with (package / name).open("a") as file:
                file.write("# Edited.\n")

    def run_copy(*line):
        return command(*line, env=environment).stdout

    edit("report/page.py", "inference/group/exact.py")
    preview, recorded, simulated = lab.rerun(run_copy)
    assert preview.startswith("Results: the software changed.")
    assert not recorded
    assert not simulated

    edit("inference/evidence/result.py")
    preview = run_copy(*lab.line, "--dry-run")
    assert preview.count(": tomfit's model code changed") >= len(lab.settings["strategies"])


def test_all_these_changes_end_in_a_fresh_runs_tables_and_clean_leaves_its_files(lab):
    def work_in(out):
        return {path.relative_to(out) for path in out.glob("work/*/*") if path.parts[-2] != "logs"}

    in_process(*lab.line)
    in_process(*lab.line[:-1], lab.folder / "fresh", "--cores", 1)
    assert_same_tables(lab.folder / "fresh", lab.out)

    unused = lab.out / "work" / "store" / ("0" * 20)
    unused.mkdir()
    strangers = [unused / "notes.parquet", lab.out / "work" / "fit" / "notes.txt"]
    for path in [*strangers, unused / "evidence.parquet"]:
        path.write_text("")
    assert "Removed" in in_process("clean", "--out", lab.out)
    assert list(unused.iterdir()) == strangers[:1]
    kept = {path.relative_to(lab.out) for path in (unused, strangers[1])}
    assert work_in(lab.out) == work_in(lab.folder / "fresh") | kept
    assert "Nothing would run" in in_process(*lab.line, "--dry-run")
