"""Switching through the real workflow: its tables, its store, and what a change redoes."""

import shutil

import pandas as pd
import pytest
from making import PENNIES, ROOT, random_trials
from studies import assert_same_tables, in_process, run_of, stored_fits, tables_in, write_study

import tomfit

pytestmark = [
    pytest.mark.slow,
    pytest.mark.xdist_group("switching"),
    pytest.mark.filterwarnings("ignore::tomfit.TomfitWarning"),
]

OWN = str(ROOT / "config" / "examples" / "regret_matching.py")
BOTH_SIDES = ["subject", "opponent"]
SETTINGS = {
    "game": PENNIES,
    "strategies": ["biased", "tom1", OWN],
    "recovery": False,
    "switching": {"cells": 40},
    "report": {"regressors": ["tom1", "switching"]},
}
TRIALS = random_trials(PENNIES, 0, subjects=4)


def study(folder, trials=TRIALS, **settings):
    return write_study(folder, trials, {"players": BOTH_SIDES}, **SETTINGS | settings)


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("switching")
    in_process("run", study(folder), "--out", folder / "out")
    return folder / "out"


def test_a_run_gives_the_notebooks_tables(out):
    found = tomfit.switching(TRIALS, PENNIES, SETTINGS["strategies"], cells=40, players=BOTH_SIDES)
    results = tomfit.load(out)
    pd.testing.assert_frame_equal(results.switching, found.players, check_exact=True)
    pd.testing.assert_frame_equal(results.switching_rounds, found.rounds, check_exact=True)
    averaged = results.rounds.query("strategy == 'switching'").reset_index(drop=True)
    numbers = found.regressors.select_dtypes("number")
    pd.testing.assert_frame_equal(averaged[numbers.columns], numbers, check_exact=True)
    assert len(results.rounds) == 2 * len(averaged) == 4 * len(TRIALS)
    assert len(pd.read_csv(out / "tables" / "switching_rounds.csv")) == 2 * 3 * len(TRIALS)


def test_dasks_workers_mend_a_damaged_piece_of_the_store_and_touch_no_other(out, tmp_path):
    copy = shutil.copytree(out, tmp_path / "out")
    damaged = next(copy.glob("work/store/*/switching_rounds.parquet"))
    damaged.write_bytes(damaged.read_bytes()[:100])
    others = {
        path: time for path, time in stored_fits(copy).items() if path.parent != damaged.parent
    }
    config = study(tmp_path, execution={"dask": "local"})
    in_process("run", config, "--out", copy, "--cores", 1)
    assert others.items() <= stored_fits(copy).items()
    assert pd.read_parquet(damaged).equals(pd.read_parquet(out / damaged.relative_to(copy)))
    assert_same_tables(out, copy)


def test_other_rates_redo_the_switching_alone_and_cleaning_removes_the_old(out, tmp_path):
    copy = shutil.copytree(out, tmp_path / "out")
    before, config = stored_fits(copy), study(tmp_path, switching={"cells": 40, "rates": 0.1})
    preview = in_process("run", config, "--out", copy, "--dry-run")
    assert "the model of switching: its rates changed." in preview
    in_process("run", config, "--out", copy)
    in_process("clean", "--out", copy)
    after = stored_fits(copy)
    assert len(after) == len(before)
    redone = {path.stem for path, _ in after.items() - before.items()}
    assert redone == {"switching", "switching_rounds"}
    assert tables_in(copy)["switching"]["rate"].tolist() == pytest.approx([0.1] * 8)
    assert not tables_in(copy)["rounds"].equals(tables_in(out)["rounds"])


@pytest.mark.parametrize(
    ("change", "is_redone"),
    [
        ({"seed": 5, "adequacy": True, "report": {}}, False),
        ({"switching": {"cells": 41}}, True),
        ({"switching": {"cells": 40, "challengers": True}}, True),
        ({"priors": {"temperature": {"fixed": 1}}}, True),
        ({"grid": {"learning_speed": 5}}, True),
        ({"strategies": ["tom1", "biased", OWN]}, True),
    ],
)
def test_the_stored_switching_follows_what_it_depends_on_and_nothing_else(
    change, is_redone, tmp_path
):
    before, after = (run_of(study(tmp_path, **more)).workloads["switch"] for more in ({}, change))
    assert (before.keys() != after.keys()) == is_redone


def test_several_shards_in_several_jobs_give_the_rounds_but_no_csv_too_long_to_open(tmp_path):
    trials = tomfit.simulate(["biased", "nash"], "nash", 50, 2, blocks=600, switch_rate=0.01)
    strategies = [f"tom{order}" for order in range(18)]
    few = {"learning_speed": {"fixed": 0.5}, "temperature": {"fixed": 0.5}}
    config = write_study(
        tmp_path,
        trials.assign(subject=trials["subject"].map({1: "a", 2: "b"})),
        strategies=strategies,
        priors=few,
        switching=True,
        recovery=False,
        execution={"job_rounds": 30_000},
    )
    in_process("run", config, "--out", tmp_path / "out")
    assert len([*tmp_path.glob("out/work/switch/*")]) == 2
    rounds = pd.read_parquet(tmp_path / "out" / "switching_rounds.parquet")
    assert rounds.groupby("subject")["probability"].sum().tolist() == pytest.approx([30_000] * 2)
    assert not (tmp_path / "out" / "tables" / "switching_rounds.csv").exists()
    assert "switching_rounds has more rows than" in (tmp_path / "out" / "report.html").read_text()


def test_averaged_regressors_need_the_analysis(tmp_path):
    printed = in_process("check", study(tmp_path, switching=False), succeeds=False)
    assert 'Add "switching: true"' in printed
