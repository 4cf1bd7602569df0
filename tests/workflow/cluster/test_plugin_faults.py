"""The faults of Snakemake's Slurm plugin that cluster/executor.py mends, shown without tomfit.

A test that fails after an upgrade is good news: remove it, and its mend.
"""

import re
import time

import pytest
from gated import wait_for

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("slurm")]

SNAKEFILE = """\
rule all:
    input: "a", "b", "c"

rule sleep:
    output: "{name}"
    resources: runtime=5, mem_mb=500
    shell: "sleep 1000"
"""
POLL = "Status query returned"


def snakemake_line(user):
    (user.folder / "Snakefile").write_text(SNAKEFILE)
    user.variables["XDG_CACHE_HOME"] = str(user.folder / "cache")
    options = {"executor": "slurm", "jobs": 3, "keep-going": True, "scheduler": "greedy"}
    return "--profile", user.write_profile(**options), "--verbose"


def test_the_plugin_still_refuses_a_site_without_job_arrays(user):
    with user.started(*snakemake_line(user), module="snakemake") as run:
        assert "Array job submission is effectively disabled" in run.communicate(timeout=100)[0]


@pytest.mark.parametrize("slurm", [{"MaxArraySize": 1001}], indirect=True, ids=["arrays"])
def test_the_plugin_still_fails_a_job_at_a_limit_and_waits_for_jobs_that_have_ended(slurm, user):
    def log():
        return "".join(path.read_text() for path in user.folder.glob(".snakemake/log/*"))

    slurm.limit_submitted_jobs(2)
    with user.started(*snakemake_line(user), module="snakemake") as run:
        wait_for(lambda: "AssocMaxSubmitJobLimit" in log())
        wait_for(lambda: slurm.do("squeue", "--noheader", "--format=%T").split() == ["RUNNING"] * 2)
        cancelled, preempted = sorted(slurm.queue())
        slurm.do("scancel", cancelled)
        wait_for(lambda: cancelled not in slurm.queue())
        with slurm.node_taken():
            wait_for(lambda: slurm.endings([cancelled, preempted]) == ["CANCELLED", "PREEMPTED"])
        polls = log().count(POLL)
        wait_for(lambda: run.poll() is not None or log().count(POLL) > polls)
        time.sleep(2)  # For it to act on the answer, if it would.

    assert re.search(r"Error in rule sleep:\n.*sbatch failed", log()), "it waits at a limit"
    assert f"SLURM-job '{cancelled}' failed" not in log(), "it sees a cancelled job"
    assert "We leave it to SLURM to resume" in log(), "it sees a pre-empted job"
