"""Runs that are stopped, killed or starved, and folders that hold other people's files."""

import os
import re
import resource
import shutil
import signal

import pandas as pd
import pytest
from gated import Gate, ending_of, is_alive, wait_for, write_gated_study
from making import ROOT
from studies import assert_same_tables, command, in_process, stored_fits

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("faults")]


@pytest.fixture
def copy(undisturbed, tmp_path):
    shutil.copytree(undisturbed, tmp_path / "out")
    return write_gated_study(tmp_path), tmp_path / "out"


def test_ctrl_c_and_kill_end_the_jobs_and_the_same_command_keeps_their_work(undisturbed, tmp_path):
    config, gate, out = write_gated_study(tmp_path), Gate(tmp_path, "fit"), tmp_path / "out"
    line = "run", config, "--out", out, "--cores", 2
    with gate.started(*line) as run:
        jobs = gate.reached_by(1, run)
        for second in (line, ("clean", "--out", out)):
            assert "Another run is writing" in in_process(*second, succeeds=False)
        os.killpg(run.pid, signal.SIGINT)
        status, printed = ending_of(run)
    assert (status, printed.splitlines()[-1]) == (
        130,
        "Stopped. The same command carries on from here.",
    )
    wait_for(lambda: not any(map(is_alive, jobs)))
    fits = stored_fits(out)
    assert sum(path.stem == "evidence" for path in fits) == 2

    with gate.started(*line) as run:
        orphans = gate.reached_by(1, run)
        run.kill()
    assert "were not finished" in in_process(*line, "--dry-run")
    in_process(*line)
    assert not any(map(is_alive, orphans))
    assert_same_tables(undisturbed, out)
    assert fits.items() <= stored_fits(out).items()


def test_plain_snakemake_needs_no_unlocking_after_a_kill(undisturbed, tmp_path):
    config, gate, out = write_gated_study(tmp_path), Gate(tmp_path, "fit"), tmp_path / "out"
    line = "--cores", 2, "--configfile", config, "--config", f"out={out}"
    with gate.started(*line, module="snakemake", cwd=ROOT) as run:
        orphans = gate.reached_by(1, run)
        assert "Another run" in in_process("run", config, "--out", out, succeeds=False)
        run.kill()
    fits = stored_fits(out)
    command(*line, module="snakemake", cwd=ROOT)
    assert not any(map(is_alive, orphans))
    assert_same_tables(undisturbed, out)
    assert fits.items() <= stored_fits(out).items()


def test_a_full_disk_is_named_and_costs_no_earlier_result(undisturbed, copy):
    config, out = copy
    report = (out / "report.html").read_bytes()
    write_gated_study(config.parent, execution={"job_rounds": 10**6})

    def leave_no_room_for_the_report():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(report) // 2,) * 2)

    line = "run", config, "--out", out
    failed = command(*line, succeeds=False, preexec_fn=leave_no_room_for_the_report)
    assert re.search(r"The disk is full.*work/logs/report\.log", failed.stderr, re.DOTALL)
    assert (out / "report.html").read_bytes() == report
    in_process(*line)
    assert_same_tables(undisturbed, out)


def test_files_that_were_cut_short_or_lost_are_made_again_and_no_others(undisturbed, copy):
    config, out = copy
    before = stored_fits(out)
    shard, series = (next(out.glob(f"work/store/*/{name}.parquet")) for name in ("evidence", "0-4"))
    others = ["store/*/trials.parquet", "group/*/families.parquet", "report/*/report.html"]
    damaged = {path: path.stat().st_size for one in others for path in out.glob(f"work/{one}")}
    for path in [shard, series, *damaged]:
        path.write_bytes(path.read_bytes()[:-20])
    (out / "confusion.parquet").unlink()
    assert "are damaged" in in_process("run", config, "--out", out, "--dry-run")
    assert "11 of 11 jobs done" in in_process("run", config, "--out", out)
    assert_same_tables(undisturbed, out)
    assert {path.parent for path, _ in stored_fits(out).items() - before.items()} == {
        shard.parent,
        series.parent,
    }
    assert len(pd.read_parquet(shard)) == 3
    assert all(path.stat().st_size > size - 20 for path, size in damaged.items())


def test_a_failed_job_names_its_cause_and_log_and_leaves_the_earlier_results(undisturbed, copy):
    config, out = copy
    # It passes the contract's few lanes, and fails on a real grid.
    source = config.with_name("gated.py")
    source.write_text(source.read_text().replace("lanes):", "lanes):\n    assert lanes < 50"))
    message = in_process("run", config, "--out", out, succeeds=False)
    found = re.search(r"gated.py, line 10: AssertionError.*?\(log: (.*?)\)", message, re.DOTALL)
    assert "AssertionError" in (out / found[1]).read_text()
    assert_same_tables(undisturbed, out)

    # Cleaning keeps the fits behind the results, though the last run did not use them.
    fits = stored_fits(out)
    in_process("clean", "--out", out)
    assert stored_fits(out) == fits


def test_a_users_file_under_a_results_name_is_neither_overwritten_nor_deleted(copy):
    config, out = copy
    (out / "confusion.parquet").write_text("mine")
    refusal = in_process("run", config, "--out", out, succeeds=False)
    assert "holds confusion.parquet, which tomfit did not write" in refusal
    write_gated_study(config.parent, recovery=False)
    in_process("run", config, "--out", out)
    assert not (out / "calibration.parquet").exists()
    assert (out / "confusion.parquet").read_text() == "mine"


def test_a_work_folder_that_is_not_tomfits_is_refused(tmp_path):
    config, notes = write_gated_study(tmp_path), tmp_path / "work" / "plan.json"
    notes.parent.mkdir()
    notes.write_text("mine")
    assert "already holds work" in in_process("run", config, "--out", tmp_path, succeeds=False)
    assert "not a folder of tomfit's" in in_process("clean", "--out", tmp_path, succeeds=False)
    assert list(notes.parent.iterdir()) == [notes]
    assert notes.read_text() == "mine"


def test_cleaning_makes_no_file_since_the_quota_may_be_reached(copy):
    _, out = copy
    in_process("clean", "--out", out)
    folders = [path for path in (out, *out.rglob("*")) if path.is_dir()]
    for folder in folders:
        os.utime(folder, (0, 0))
    in_process("clean", "--out", out)
    assert [folder for folder in folders if folder.stat().st_mtime] == []


def test_snakemake_is_spared_only_while_all_is_as_it_left_it(copy):
    config, out = copy
    log = out / "work" / "logs" / "snakemake.log"

    def rerun(*options):
        """Return the summary, and the rules that ran or None if Snakemake was not started."""
        log.unlink(missing_ok=True)
        printed = in_process("run", config, "--out", out, *options)
        rules = re.findall(r"^localrule (\w+):", log.read_text(), re.M) if log.exists() else None
        return re.sub(r".* jobs done\n", "", printed), rules

    summary, _ = rerun()
    assert "Among the 3 subjects" in summary
    assert rerun() == (summary, None)
    assert "Nothing to be done" in rerun("--verbose")[0]

    (out / "tables" / "evidence.csv").unlink()
    assert rerun() == (summary, ["publish", "all"])
    next(out.glob("work/report/*/report.html")).touch()
    assert rerun() == (summary, ["publish", "all"])
    shutil.rmtree(out / "work" / "fit")
    assert "fit" in rerun()[1]
    next(out.glob("work/store/*/trials.parquet")).unlink()
    assert "check_trials" in rerun()[1]
    assert rerun() == (summary, None)
