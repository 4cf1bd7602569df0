"""A large study's jobs reduce their own players, and its last step only merges."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from studies import run_of, stored_fits, write_study

from tomfit.analyses.job import Job
from tomfit.analyses.recovery import ANALYSIS, POOL_PLAYERS, preparing
from tomfit.config.model import Config
from tomfit.play.streams import Streams
from tomfit.store.series import Series
from tomfit.workflow.cluster.portable import portable_strategy
from tomfit.workflow.cutting import AbsentRounds

NAMES = ["nash", "biased", "other_regarding"]
PLAYERS = POOL_PLAYERS + 300
STUDY = {"players": PLAYERS, "rounds": 6, "opponent": "nash", "studies": 0}


def prepared(*changes):
    """Return the run of a study for each of these changes."""
    recovery = [STUDY | change for change in changes or [{}]]
    return run_of(write_study(Path.cwd(), strategies=NAMES, recovery=recovery))


def run_stage(run, name, inputs, outputs, **wildcards):
    job = Job(run, name, wildcards, inputs, outputs, 1, False, Config.from_run, portable_strategy)
    ANALYSIS.stages[name](job)


def recovered(run, cuts=()):
    """Run the jobs that these cuts make, and return their summaries."""
    (key,) = run.workloads["recover"]
    summaries = []
    for first, stop in pairwise([0, *cuts, len(NAMES) * PLAYERS]):
        folder = Path(f"work/recover/{key}_{first}-{stop}")
        outputs = [folder / "pieces.json", folder / "summary.json"]
        for name in ("recover", "reduce"):
            run_stage(run, name, [], outputs, key=key, part=f"{first}-{stop}")
        summaries.append(outputs[1])
    return summaries


def assessed(run, summaries, design=0):
    key = list(run.cases["assess"])[design]
    outputs = [Path("work/assess", key, name) for name in run.tables["recovery"]]
    run_stage(run, "assess", summaries, outputs, key=key)
    return {path.stem: pd.read_parquet(path) for path in outputs}


def stored_column(run, name):
    """Return generators x players x fitted strategies."""
    (workload,) = run.workloads["recover"].values()
    keys = [[fit.key for fit in each.fits if not fit.is_posterior] for each in workload.cohorts]
    columns = [[Series(key).read(range(PLAYERS))[name] for key in row] for row in keys]
    return np.swapaxes(columns, 1, 2)


def assert_is_of_all_players(tables, scores):
    confusion = np.zeros((len(NAMES), len(NAMES)), int)
    for generator, name in enumerate(NAMES):
        uniforms = Streams(0, name, range(PLAYERS)).uniform("ties", 1)[:, 0]
        for row, uniform in zip(scores[generator], uniforms, strict=True):
            tied = np.flatnonzero(row >= row.max() - 1e-9)
            confusion[generator, tied[int(uniform * len(tied))]] += 1
    assert tables["confusion"]["count"].tolist() == confusion.ravel().tolist()
    design = tables["designs"].iloc[0]
    assert design["accuracy"] == np.trace(confusion) / confusion.sum()
    stated = softmax(scores, axis=2).max(axis=2)
    assert design["stated_probability"] == pytest.approx(stated.mean(), rel=1e-13)
    _, counts = np.unique(np.minimum(stated * 10, 9).astype(int), return_counts=True)
    assert tables["calibration"]["players"].tolist() == counts.tolist()


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_tables_count_every_player_however_they_are_cut_and_need_only_the_first_fits():
    run = prepared()
    # Within the first players and at their end, around a single later one, and between generators.
    summaries = recovered(run, [700, POOL_PLAYERS, 2100, 2101, PLAYERS, PLAYERS + 2250])
    whole = assessed(run, recovered(run))
    assert_is_of_all_players(whole, stored_column(run, "log_evidence"))
    assert whole["designs"]["largest_error"].item() == stored_column(run, "error").max()

    later = [path for path in stored_fits(Path()) if int(path.stem.split("-")[0]) >= POOL_PLAYERS]
    assert later
    for path in later:
        path.unlink()
    for name, table in assessed(run, summaries).items():
        pd.testing.assert_frame_equal(table, whole[name], check_exact=True)


def test_another_way_of_judging_refits_nothing_and_studies_of_the_same_players_share_jobs():
    recovered(prepared())
    before = stored_fits(Path())
    run = prepared({"name": "usual"}, {"evidence": "max_likelihood"})
    summaries = recovered(run, [3000])
    assert stored_fits(Path()) == before
    for design, column in enumerate(["log_evidence", "max_log_likelihood"]):
        assert_is_of_all_players(assessed(run, summaries, design), stored_column(run, column))


def test_jobs_run_again_only_if_their_counts_could_change(monkeypatch):
    def jobs(**change):
        return set(prepared(change).workloads["recover"])

    renamed = [{"strategy": name, "name": name.upper()} for name in NAMES]
    large, small = jobs(), jobs(players=POOL_PLAYERS)
    assert jobs(studies=3, subjects=12, name="other") == large
    for change in ({"evidence": "bic"}, {"generators": renamed}):
        assert jobs(**change) != large
        assert jobs(**change, players=POOL_PLAYERS) == small
    monkeypatch.setattr(preparing, "package_fingerprint", lambda: "edited")
    assert jobs() != large
    assert jobs(players=POOL_PLAYERS) == small


def test_reading_stored_players_is_shared_out_too_and_adds_no_job_to_a_first_run():
    (workload,) = (run := prepared()).workloads["recover"].values()
    unread = workload.model_copy(update={"reading": 0})
    assert AbsentRounds(workload, Path()).cut(5000) == AbsentRounds(unread, Path()).cut(5000)
    recovered(run)
    assert len(AbsentRounds(unread, Path()).cut(5000)) == 1
    assert len(AbsentRounds(workload, Path()).cut(5000)) > 1
