"""More of what happens on a cluster. Only scripts/test_clusters.sh runs these.

CI has no time for them, so the file's name keeps pytest from collecting them, even with --slow.

As in test_slurm.py, the user is not root and cannot write to a home folder.
"""

import re
import shutil
from contextlib import contextmanager
from pathlib import Path

import psutil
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
from one_node_slurm import free_ports, snakemakes_log, submissions
from studies import assert_same_tables

import tomfit

NO_ACCOUNTING = {"accounting": False}
FORGETFUL = {"MinJobAge": 2}
# The usual site, but one that remembers no jobs of other tests.
UNUSED = {"accounting": True}


@pytest.fixture
def out(user, undisturbed):
    """Results that lack one job."""
    copy_without_simulations(undisturbed, user.folder / "out")
    return user.folder / "out"


def run_line(user, profile=(), **execution):
    config = write_gated_study(user.folder, execution=execution)
    options = [] if "dask" in execution else ["--profile", user.write_profile(**dict(profile))]
    return "run", config, "--out", user.folder / "out", *options


@contextmanager
def paused(run):
    """Keep the run's Snakemake from looking at the queue."""
    (snakemake,) = psutil.Process(run.pid).children()
    snakemake.suspend()
    try:
        yield
    finally:
        snakemake.resume()


def assert_finishes(run, gate, undisturbed, out):
    """Open the gate, and return what the run printed."""
    gate.open()
    status, printed = ending_of(run)
    assert status == 0, printed
    assert_same_fits(undisturbed, out)
    assert_same_tables(undisturbed, out)
    return printed


def test_twelve_jobs_take_turns_where_two_may_be_submitted(slurm, user):
    slurm.limit_submitted_jobs(2)
    recovery = {"players": 44, "studies": 2, "rounds": 20, "opponent": "nash", "generators": "tom0"}
    config = write_gated_study(user.folder, recovery=recovery, execution={"job_rounds": 240})
    user.command("run", config, "--out", "here")
    printed = user.command(
        "run", config, "--out", "out", "--profile", user.write_profile(retries=0)
    )
    assert "not yet submitted (AssocMaxSubmitJobLimit)" in printed
    jobs = submissions(user.folder / "out")
    assert len(jobs) >= 12
    wait_for(lambda: set(slurm.endings(jobs)) == {"COMPLETED"})
    assert_same_tables(user.folder / "here", user.folder / "out")


@pytest.mark.parametrize("slurm", [UNUSED], indirect=True, ids=["unused"])
def test_a_limit_of_the_qos_is_waited_at_too(slurm, user, undisturbed):
    slurm.do("sacctmgr", "-i", "modify", "qos", "normal", "set", "MaxSubmitJobsPerUser=1")
    printed = user.command(*run_line(user, {"retries": 0}))
    assert "1 not yet submitted (QOSMaxSubmitJobPerUserLimit)" in printed
    assert_same_tables(undisturbed, user.folder / "out")


@pytest.mark.parametrize("slurm", [UNUSED], indirect=True, ids=["unused"])
@pytest.mark.parametrize("execution", [{}, {"dask": "slurm"}], ids=["jobs", "dask"])
def test_an_account_that_may_submit_nothing_is_told_so(execution, slurm, user, out):
    slurm.limit_submitted_jobs(0)
    assert "AssocMaxSubmitJobLimit" in user.command(*run_line(user, **execution), succeeds=False)


@pytest.mark.parametrize("execution", [{}, {"dask": "slurm"}], ids=["jobs", "dask"])
def test_an_account_that_slurm_does_not_know_is_named(execution, user, out):
    printed = user.command(*run_line(user, account="absent", **execution), succeeds=False)
    assert re.search(
        "Slurm refused .*(account absent appears to be invalid|Invalid account)", printed
    )
    assert "Error" not in printed


def test_a_job_out_of_time_is_named_with_its_log_and_the_same_command_finishes(
    slurm, user, out, undisturbed
):
    profile = {"retries": 0, "default-resources": {"slurm_partition": "other"}}
    line, gate = run_line(user, profile), Gate(user.folder)
    with user.started(*line, gate=gate) as run:
        gate.reached_by(1, run)
        ((job, asked),) = slurm.queue().items()
        assert asked[0] == "other"
        slurm.do("scontrol", "update", f"JobId={job}", "EndTime=now+1")
        status, printed = ending_of(run)
    assert status == 1
    assert f"Slurm job {job} ran out of time" in printed
    assert "DUE TO TIME LIMIT" in Path(re.search(r"\(log: (.*)\)", printed)[1]).read_text()
    with user.started(*line) as run:
        assert_finishes(run, gate, undisturbed, out)


@pytest.mark.parametrize("slurm", [{}, NO_ACCOUNTING], indirect=True, ids=["accounting", "none"])
def test_a_job_that_is_cancelled_every_time_ends_the_run(slurm, user, out):
    gate, seen = Gate(user.folder), set()
    with user.started(*run_line(user), gate=gate) as run:
        for minutes in ["6:00", "11:00", "21:00"]:
            seen |= gate.reached_by(1, run, but=seen)
            ((job, asked),) = slurm.queue().items()
            assert asked[2] == minutes
            slurm.do("scancel", job)
        status, printed = ending_of(run)
    assert status == 1
    assert f"Slurm job {job} was cancelled" in printed


@pytest.mark.parametrize(("partition", "submitted"), [("grace", 2), ("requeue", 1)])
def test_every_kind_of_preemption_leaves_time_memory_and_retries(
    partition, submitted, slurm, user, out, undisturbed
):
    gate = Gate(user.folder)
    with user.started(*run_line(user, {"retries": 0}, partition=partition), gate=gate) as run:
        first = gate.reached_by(1, run)
        (asked,) = slurm.queue().values()
        with slurm.node_taken():
            wait_for(lambda: "1 queued (" in snakemakes_log(out).partition("1 running")[2])
        (job,) = slurm.queue()
        slurm.do("scontrol", "update", f"JobId={job}", "StartTime=now")  # Requeued, it must rest.
        gate.reached_by(1, run, but=first)
        assert list(slurm.queue().values()) == [asked]
        assert_finishes(run, gate, undisturbed, out)
    assert len(submissions(out)) == submitted


@pytest.mark.parametrize(
    "slurm", [FORGETFUL, FORGETFUL | NO_ACCOUNTING], indirect=True, ids=["accounting", "none"]
)
def test_jobs_that_slurm_forgets_between_two_looks_are_not_waited_for(
    slurm, user, out, undisturbed
):
    def is_forgotten():
        return not slurm.do("squeue", "--noheader", "--states=all")

    gate = Gate(user.folder)
    with user.started(*run_line(user), gate=gate) as run:
        first = gate.reached_by(1, run)
        with paused(run):
            slurm.cancel_all()
            wait_for(is_forgotten)
        gate.reached_by(1, run, but=first)
        with paused(run):
            gate.open()
            wait_for(is_forgotten)
        status, printed = ending_of(run)
    assert status == 0, printed
    assert len(submissions(out)) == 2
    assert_same_fits(undisturbed, out)


def test_jobs_run_on_while_the_controller_restarts(slurm, user, out, undisturbed):
    gate = Gate(user.folder)
    with user.started(*run_line(user, {"retries": 0}), gate=gate) as run:
        gate.reached_by(1, run)
        with slurm.controller_stopped():
            wait_for(lambda: "waiting for an answer" in snakemakes_log(out))
        printed = assert_finishes(run, gate, undisturbed, out)
    assert "Slurm did not answer squeue" in printed
    assert len(submissions(out)) == 1


@pytest.mark.parametrize("slurm", [{"MessageTimeout": 3}], indirect=True, ids=["impatient"])
@pytest.mark.parametrize("execution", [{}, {"dask": "slurm", "max_jobs": 1}], ids=["jobs", "dask"])
def test_a_job_that_a_busy_controller_takes_too_late_is_not_doubled(
    execution, slurm, user, out, undisturbed
):
    # The real sbatch, held back until the controller is busy.
    sbatch = user.folder / "sbatch"
    sbatch.write_text(
        "#!/bin/sh\n"
        f'(cd "{user.folder}"; touch called; until [ -e go ]; do sleep 0.1; done)\n'
        f'{shutil.which("sbatch")} "$@" || {{ touch "{user.folder}/failed"; exit 1; }}\n'
    )
    sbatch.chmod(0o755)
    user.variables["PATH"] = f"{user.folder}:{user.variables['PATH']}"
    gate = Gate(user.folder)
    with user.started(*run_line(user, {"retries": 0}, **execution), gate=gate) as run:
        wait_for((user.folder / "called").exists)
        with slurm.controller_busy():
            (user.folder / "go").touch()
            wait_for((user.folder / "failed").exists)
        if not execution:
            wait_for(lambda: submissions(out))
        gate.reached_by(1, run)
        assert len(slurm.queue()) == 1
        assert_finishes(run, gate, undisturbed, out)
    states = slurm.do("squeue", "--noheader", "--states=all", "--sort=i", "--format=%T").split()
    assert states == (["CANCELLED"] if execution else ["CANCELLED", "COMPLETED"])


@pytest.mark.parametrize("slurm", [UNUSED], indirect=True, ids=["unused"])
@pytest.mark.parametrize("way", ["resource", "extra", "dask"])
def test_jobs_on_another_cluster_are_followed_and_cancelled(way, slurm, user, out):
    def states():
        return slurm.do("squeue", "--clusters=far", "-h", "--states=all", "--format=%T").split()

    slurm.add_cluster("far")
    if way == "dask":
        user.variables["SBATCH_CLUSTERS"] = "far"
        line = run_line(user, dask="slurm", max_jobs=1)
    else:
        resources = {"slurm_cluster": "far"} if way == "resource" else {"slurm_extra": "'-M far'"}
        line = run_line(user, {"default-resources": resources})
    with user.started(*line) as run:
        next(line for line in run.stdout if "1 queued (" in line)  # With the reason of squeue.
        run.terminate()
        ending_of(run)
    assert states()[-1:] == ["CANCELLED"]
    assert "PENDING" not in states()


def test_a_job_that_the_site_renames_is_still_followed(slurm, user, out, undisturbed):
    gate = Gate(user.folder)
    with user.started(*run_line(user, {"retries": 0}), gate=gate) as run:
        (job,) = wait_for(slurm.queue)
        slurm.do("scontrol", "update", f"JobId={job}", "JobName=renamed")
        gate.reached_by(1, run)
        assert_finishes(run, gate, undisturbed, out)


def test_jobs_do_not_need_the_link_by_which_the_folder_was_named(slurm, user, out, undisturbed):
    (link := user.folder / "Zoe's $link").symlink_to(out)
    gate = Gate(user.folder)
    with user.started(*run_line(user, {"retries": 0}), "--out", link, gate=gate) as run:
        (job,) = gate.reached_by(1, run)
        assert "$link" not in str(psutil.Process(job).environ())
        assert_finishes(run, gate, undisturbed, out)


def test_workers_use_the_sites_contact_address(slurm, user, out, undisturbed):
    (port,) = free_ports(1)
    user.set_dask_site(
        {"scheduler-options": {"host": f"127.0.0.1:{port}", "contact_address": f"localhost:{port}"}}
    )
    gate = Gate(user.folder)
    with user.started(*run_line(user, dask="slurm", max_jobs=1), gate=gate) as run:
        gate.reached_by(1, run)
        (job,) = slurm.queue()
        assert f"tls://localhost:{port}" in slurm.do("scontrol", "write", "batch_script", job, "-")
        assert_finishes(run, gate, undisturbed, out)


def test_a_cluster_may_be_named(slurm, user, out, undisturbed):
    profile = {"default-resources": {"slurm_cluster": "local"}}
    gate = Gate(user.folder)
    with user.started(*run_line(user, profile), gate=gate) as run:
        gate.reached_by(1, run)
        wait_for(lambda: "1 running" in snakemakes_log(out))
        assert_finishes(run, gate, undisturbed, out)
    assert len(submissions(out)) == 1


@pytest.mark.parametrize("execution", [{}, {"dask": "slurm"}], ids=["jobs", "dask"])
def test_a_first_run_without_a_home_keeps_its_caches_with_the_results(execution, user, undisturbed):
    del user.variables["NUMBA_CACHE_DIR"], user.variables["MPLCONFIGDIR"]
    printed = user.command(*run_line(user, **execution))
    out = user.folder / "out"
    assert not re.search("warning|not a writable|denied", printed, re.IGNORECASE)
    assert list(out.glob("work/cache/tomfit/kernels/*"))
    assert_same_tables(undisturbed, out)


def test_dask_workers_that_never_start_end_the_run(user, out):
    user.set_dask_site({"job-script-prologue": ["exit 1"]})
    printed = user.command(*run_line(user, dask="slurm", max_jobs=1), succeeds=False)
    assert "workers keep ending before they reach the scheduler" in printed


def test_a_preempted_dask_worker_is_replaced(slurm, user, out, undisturbed):
    gate = Gate(user.folder)
    with user.started(*run_line(user, dask="slurm", max_jobs=1), gate=gate) as run:
        gate.reached_by(1, run)
        (first,) = slurm.queue()
        with slurm.node_taken():
            wait_for(lambda: slurm.queue().keys() - {first})
        assert_finishes(run, gate, undisturbed, out)


def test_the_tiger_tasks_sampling_goes_to_slurm(user):
    stored = shutil.copytree(ROOT / "tests/stored/format_1/tiger", user.folder / "tiger")
    user.command("run", stored / "config.yaml", "--out", "out", "--profile", user.write_profile())
    rules = re.findall(r"submitted with SLURM.*rule_(\w+)/", snakemakes_log(user.folder / "out"))
    assert sorted(rules) == ["fit", "sample"]
    found, expected = (
        tomfit.load(one).evidence for one in (user.folder / "out", stored / "results")
    )
    assert found["log_evidence"].tolist() == pytest.approx(expected["log_evidence"], abs=0.1)


def test_plain_snakemake_takes_a_sites_profile(slurm, user, out, undisturbed):
    user.variables["XDG_CACHE_HOME"] = str(user.folder / "cache")
    site = {"executor": "slurm", "jobs": 2, "set-resources": {"recover": {"runtime": 17}}}
    config, gate = write_gated_study(user.folder), Gate(user.folder)
    line = [
        *("--snakefile", user.installation / "Snakefile", "--profile", user.write_profile(**site)),
        *("--configfile", config, "--config", f"out={out}"),
    ]
    with user.started(*line, module="snakemake", gate=gate) as run:
        gate.reached_by(1, run)
        assert list(slurm.queue().values()) == [("debug", "1", "17:00", "1101M")]
        assert_finishes(run, gate, undisturbed, out)
