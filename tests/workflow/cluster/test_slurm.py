"""Both ways to use a real Slurm with accounting, as an ordinary user.

The site has MaxArraySize=0, and the user's home cannot be written.
cases_outside_ci.py has more.
"""

import re
import shutil
import stat

import pandas as pd
import pytest
from distributed import Client
from distributed.comm.core import CommClosedError
from gated import (
    Gate,
    assert_same_fits,
    copy_without_simulations,
    ending_of,
    wait_for,
    write_gated_study,
)
from one_node_slurm import ACCOUNT, snakemakes_log, submissions
from studies import assert_same_tables, in_process, stored_fits

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("slurm")]


def test_the_site_keeps_accounts_allows_no_arrays_and_listens_on_loopback(slurm):
    settings = slurm.do("scontrol", "show", "config")
    assert re.search(r"AccountingStorageType += accounting_storage/slurmdbd", settings)
    assert re.search(r"MaxArraySize += 0\n", settings)
    assert slurm.listening_addresses() == {"127.0.0.1"}


def test_jobs_of_a_killed_run_are_not_doubled_and_a_cancelled_one_returns_with_more(
    slurm, user, undisturbed
):
    user.write_profile("settings/snakemake/slurm")
    user.variables["XDG_CONFIG_HOME"] = str(user.folder / "settings")
    execution = {"partition": "other", "job_cores": 2, "max_memory_mb": 2000}
    config, gate = write_gated_study(user.folder, execution=execution), Gate(user.folder)
    out = user.folder / "my results"
    line = "run", config, "--out", out, "--profile", "slurm"
    with user.started(*line, gate=gate) as run:
        orphans = gate.reached_by(2, run)
    left, fits = slurm.queue(), stored_fits(out)
    assert list(left.values()) == [("other", "2", "6:00", "1201M")] * 2

    with user.started(*line, gate=gate) as run:
        waiting = gate.reached_by(2, run, but=orphans)
        jobs = slurm.queue()
        assert len(jobs) == 2
        assert not jobs.keys() & left.keys()
        slurm.do("scancel", min(jobs))
        gate.reached_by(1, run, but=orphans | waiting)
        (retry,) = slurm.queue().keys() - jobs.keys()
        assert slurm.queue()[retry] == ("other", "2", "11:00", "2000M")
        gate.open()
        assert ending_of(run)[0] == 0
    assert_same_tables(undisturbed, out)
    assert fits
    assert fits.items() <= stored_fits(out).items()
    assert len(submissions(out)) == 3
    assert (out / "work" / "cache").is_dir()
    assert "Nothing would run" in user.command("run", config, "--out", out, "--dry-run")


def test_neither_a_limit_on_submitted_jobs_nor_preemption_uses_up_a_retry(slurm, user, undisturbed):
    slurm.limit_submitted_jobs(1)
    config = write_gated_study(user.folder, execution={"account": ACCOUNT})
    gate, out, profile = Gate(user.folder), user.folder / "out", user.write_profile(retries=0)
    with user.started("run", config, "--out", out, "--profile", profile, gate=gate) as run:
        first = gate.reached_by(1, run)
        assert list(slurm.queue().values()) == [("debug", "1", "6:00", "1101M")]
        with slurm.node_taken():
            wait_for(lambda: "1 queued (Resources)" in snakemakes_log(out))
        gate.reached_by(1, run, but=first)
        gate.open()
        status, printed = ending_of(run)
    assert status == 0, printed
    assert "1 queued (Resources), 0 running, 1 not yet submitted (AssocMaxSubmitJob" in printed
    assert "0 queued, 1 running" in printed
    jobs = submissions(out)
    wait_for(lambda: slurm.endings(jobs) == ["PREEMPTED", "COMPLETED", "COMPLETED"])
    asked = slurm.do("sacct", "-Xn", f"--jobs={','.join(jobs)}", "--format=Timelimit,ReqMem")
    assert asked.split() == ["00:06:00", "1101M"] * 3
    assert_same_tables(undisturbed, out)


@pytest.mark.parametrize("dask", [None, "slurm"])
def test_a_partition_that_slurm_refuses_is_named(dask, user, undisturbed):
    options = [] if dask else ["--profile", user.write_profile(retries=0)]
    config = write_gated_study(user.folder, execution={"partition": "absent", "dask": dask})
    copy_without_simulations(undisturbed, user.folder / "out")
    line = "run", config, "--out", "out", *options
    assert "invalid partition specified: absent" in user.command(*line, succeeds=False)


def test_a_folder_whose_name_a_shell_would_expand_is_refused(user):
    line = "run", write_gated_study(user.folder), "--out", "$HOME", "--profile", "slurm"
    assert "cannot use a path with '$'" in user.command(*line, succeeds=False)


def test_dask_workers_wait_at_a_limit_return_when_cancelled_and_keep_their_key_private(
    slurm, user, undisturbed
):
    slurm.limit_submitted_jobs(1)
    execution = {"dask": "slurm", "max_jobs": 2, "partition": "other", "max_minutes": 30}
    config, gate = write_gated_study(user.folder, execution=execution), Gate(user.folder)
    out = user.folder / "my results"
    copy_without_simulations(undisturbed, out)
    with user.started("run", config, "--out", out, gate=gate) as run:
        gate.reached_by(1, run)
        ((job, asked),) = slurm.queue().items()
        assert asked[:3] == ("other", "1", "30:00")
        script = slurm.do("scontrol", "write", "batch_script", job, "-")
        with pytest.raises(CommClosedError):
            Client(re.search(r"tls://(127\.0\.0\.1:\d+)", script)[1], set_as_default=False)
        credentials = out / "work" / "credentials"
        modes = [
            stat.S_IMODE(path.stat().st_mode) for path in [credentials, *credentials.glob("*.pem")]
        ]
        assert modes == [0o700, 0o600, 0o600]
        slurm.do("scancel", job)
        wait_for(lambda: job not in slurm.queue())
        gate.open()
        status, printed = ending_of(run)
    assert status == 0, printed
    assert "1 running, 1 not yet submitted (AssocMaxSubmitJobLimit)" in printed
    assert_same_fits(undisturbed, out)
    assert_same_tables(undisturbed, out)
    assert not slurm.queue()
    assert not credentials.exists()


def test_plain_snakemake_submits_the_jobs(slurm, user, undisturbed):
    # Snakemake opens its cache before it reads the Snakefile.
    user.variables["XDG_CACHE_HOME"] = str(user.folder / "cache")
    config = write_gated_study(user.folder, execution={"partition": "other"})
    gate, out = Gate(user.folder), user.folder / "out"
    copy_without_simulations(undisturbed, out)
    line = [
        *("--snakefile", user.installation / "Snakefile", "--executor", "slurm", "--jobs", 2),
        *("--seconds-between-status-checks", 1, "--slurm-init-seconds-before-status-checks", 1),
        *("--configfile", config, "--config", f"out={out}"),
    ]
    with user.started(*line, module="snakemake", gate=gate) as run:
        gate.reached_by(1, run)
        assert list(slurm.queue().values()) == [("other", "1", "6:00", "1101M")]
        gate.open()
        status, printed = ending_of(run)
    assert status == 0, printed
    assert_same_fits(undisturbed, out)
    assert_same_tables(undisturbed, out)


def test_switching_is_submitted_with_the_memory_for_its_table(slurm, user):
    config = write_gated_study(user.folder, switching=True, recovery=False)
    here, out = user.folder / "here", user.folder / "out"
    in_process("run", config, "--out", here)
    shutil.copytree(here, out)
    (stored,) = out.glob("work/store/*/switching_rounds.parquet")
    stored.unlink()
    user.command("run", config, "--out", out, "--profile", user.write_profile(retries=0))
    (job,) = submissions(out)
    # The table of rounds x cells takes up to 96 MB.
    assert slurm.do("sacct", "-Xn", f"--jobs={job}", "--format=ReqMem").split() == ["1197M"]
    assert pd.read_parquet(stored).equals(pd.read_parquet(here / stored.relative_to(out)))
    assert_same_tables(here, out)
