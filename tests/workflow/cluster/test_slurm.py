"""Both ways to use Slurm, against a real one."""

import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

import pytest
from gated import (
    Gate,
    assert_same_fits,
    copy_without_simulations,
    ending_of,
    wait_for,
    write_gated_study,
)
from making import ROOT
from one_node_slurm import running_slurm, why_slurm_cannot_run
from studies import assert_same_tables, command, in_process, stored_fits

import tomfit

pytestmark = pytest.mark.xdist_group("slurm")


@pytest.fixture(scope="module")
def slurm():
    if reason := why_slurm_cannot_run():
        pytest.fail(reason) if os.environ.get("CI") == "true" else pytest.skip(reason)
    # Munge wants a short path that everyone may enter, which pytest's folders are not.
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        Path(folder).chmod(0o755)
        with running_slurm(Path(folder)) as variables:
            yield variables


@pytest.fixture(autouse=True)
def login_node(slurm, monkeypatch, tmp_path):
    for name, value in slurm.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "settings"))
    site = {"scheduler-options": {"host": "127.0.0.1"}, "worker-extra-args": ["--host 127.0.0.1"]}
    (tmp_path / "dask.yaml").write_text(json.dumps({"jobqueue": {"slurm": site}}))
    monkeypatch.setenv("DASK_CONFIG", str(tmp_path / "dask.yaml"))


def write_profile(folder, **settings):
    folder.mkdir(parents=True)
    polls = {"slurm-init-seconds-before-status-checks": 1, "seconds-between-status-checks": 1}
    (folder / "config.yaml").write_text(json.dumps(polls | settings))
    return folder


def queue():
    """Return each job's partition, cores, minutes and memory, by its id."""
    line = ["squeue", "--noheader", "--format=%i %P %C %l %m"]
    rows = map(str.split, subprocess.check_output(line, text=True).splitlines())
    return {job: tuple(asked) for job, *asked in rows}


def test_jobs_of_a_killed_run_are_not_doubled_and_a_cancelled_one_returns_with_more(
    undisturbed, tmp_path
):
    write_profile(tmp_path / "settings" / "snakemake" / "slurm")
    execution = {"partition": "other", "job_cores": 2, "max_memory_mb": 2000}
    config, gate = write_gated_study(tmp_path, execution=execution), Gate(tmp_path)
    out = tmp_path / "my results"
    line = "run", config, "--out", out, "--profile", "slurm"
    with gate.started(*line) as run:
        orphans = gate.reached_by(2, run)
    left, fits = queue(), stored_fits(out)
    assert list(left.values()) == [("other", "2", "6:00", "1201M")] * 2

    with gate.started(*line) as run:
        waiting = gate.reached_by(2, run, but=orphans)
        jobs = queue()
        assert len(jobs) == 2
        assert not jobs.keys() & left.keys()
        subprocess.run(["scancel", min(jobs)], check=True)
        gate.reached_by(1, run, but=orphans | waiting)
        (retry,) = queue().keys() - jobs.keys()
        assert queue()[retry] == ("other", "2", "11:00", "2000M")
        gate.open()
        assert ending_of(run)[0] == 0
    assert_same_tables(undisturbed, out)
    assert fits
    assert fits.items() <= stored_fits(out).items()
    submitted = (out / "work" / "logs" / "snakemake.log").read_text().count("submitted with SLURM")
    assert submitted == 3
    assert "Nothing would run" in in_process("run", config, "--out", out, "--dry-run")


def test_a_job_out_of_time_is_named_with_its_log_and_the_same_command_finishes(
    undisturbed, tmp_path
):
    resources = {"default-resources": {"slurm_partition": "other"}}
    profile = write_profile(tmp_path / "mine", retries=0, **resources)
    config, gate, out = write_gated_study(tmp_path), Gate(tmp_path), tmp_path / "out"
    copy_without_simulations(undisturbed, out)
    line = "run", config, "--out", out, "--profile", profile
    with gate.started(*line) as run:
        gate.reached_by(1, run)
        ((job, asked),) = queue().items()
        assert asked[0] == "other"
        subprocess.run(["scontrol", "update", f"JobId={job}", "EndTime=now+1"], check=True)
        status, printed = ending_of(run)
    assert status == 1
    assert f"Slurm job {job} ran out of time" in printed
    assert "DUE TO TIME LIMIT" in Path(re.search(r"\(log: (.*)\)", printed)[1]).read_text()
    in_process(*line)
    assert_same_fits(undisturbed, out)
    assert_same_tables(undisturbed, out)


@pytest.mark.parametrize("dask", [None, "slurm"])
def test_a_partition_that_slurm_refuses_is_named(dask, undisturbed, tmp_path):
    options = [] if dask else ["--profile", write_profile(tmp_path / "mine", retries=0)]
    config = write_gated_study(tmp_path, execution={"partition": "absent", "dask": dask})
    copy_without_simulations(undisturbed, tmp_path / "out")
    line = "run", config, "--out", tmp_path / "out", *options
    assert "invalid partition specified: absent" in in_process(*line, succeeds=False)


def test_a_folder_whose_name_a_shell_would_expand_is_refused(tmp_path):
    line = "run", write_gated_study(tmp_path), "--out", tmp_path / "$HOME", "--profile", "slurm"
    assert "cannot use a path with '$'" in command(*line, succeeds=False).stderr


def test_dask_workers_in_slurm_jobs_give_the_same_tables_though_one_is_cancelled(
    undisturbed, tmp_path
):
    execution = {"dask": "slurm", "max_jobs": 1, "partition": "other", "max_minutes": 30}
    config, gate = write_gated_study(tmp_path, execution=execution), Gate(tmp_path)
    with gate.started("run", config, "--out", tmp_path / "my results") as run:
        gate.reached_by(1, run)
        ((job, asked),) = queue().items()
        assert asked[:3] == ("other", "1", "30:00")
        subprocess.run(["scancel", job], check=True)
        wait_for(lambda: job not in queue())
        gate.open()
        assert ending_of(run)[0] == 0
    assert_same_tables(undisturbed, tmp_path / "my results")
    assert not queue()


def test_the_tiger_tasks_sampling_goes_to_slurm(tmp_path):
    stored = ROOT / "tests" / "stored" / "format_1" / "tiger"
    out, profile = tmp_path / "out", write_profile(tmp_path / "mine")
    in_process("run", stored / "config.yaml", "--out", out, "--profile", profile)
    log = (out / "work" / "logs" / "snakemake.log").read_text()
    assert sorted(re.findall(r"submitted with SLURM.*rule_(\w+)/", log)) == ["fit", "sample"]
    found, expected = (tomfit.load(one).evidence for one in (out, stored / "results"))
    assert found["log_evidence"].tolist() == pytest.approx(expected["log_evidence"], abs=0.1)


@pytest.mark.parametrize("way", ["executor", "profile"])
def test_plain_snakemake_submits_the_jobs(way, undisturbed, tmp_path):
    if way == "executor":
        options = ["--executor", "slurm", "--jobs", 2, "--seconds-between-status-checks", 1]
        options += ["--slurm-init-seconds-before-status-checks", 1]
    else:
        site = {"executor": "slurm", "jobs": 2, "set-resources": {"recover": {"runtime": 17}}}
        options = ["--profile", write_profile(tmp_path / "site", **site)]
    config = write_gated_study(tmp_path, execution={"partition": "other"})
    gate, out = Gate(tmp_path), tmp_path / "out"
    copy_without_simulations(undisturbed, out)
    line = *options, "--configfile", config, "--config", f"out={out}"
    with gate.started(*line, module="snakemake", cwd=ROOT) as run:
        gate.reached_by(1, run)
        minutes = "6:00" if way == "executor" else "17:00"
        assert list(queue().values()) == [("other", "1", minutes, "1101M")]
        gate.open()
        assert ending_of(run)[0] == 0
    assert_same_fits(undisturbed, out)
    assert_same_tables(undisturbed, out)
