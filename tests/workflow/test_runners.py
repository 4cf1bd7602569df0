"""Jobs that follow each other in one Python."""

import os

import psutil
import pytest
from gated import is_alive, wait_for
from studies import command, copy_of_checkout, run_of, write_study

from tomfit.files import write_record
from tomfit.store.run import RUN
from tomfit.workflow.compile_notice import COMPILE_NOTICE
from tomfit.workflow.runners import Runners

pytestmark = pytest.mark.slow

NOISY_STAGE = """
import os, sys

def check_trials(job):
    print(os.getpid(), repr(sys.stdin.read()), "done")
    os.write(2, b"from a library\\n")
    if job.wildcards:
        raise ValueError("a crash")
"""


@pytest.fixture
def package(tmp_path, monkeypatch):
    """A copy of tomfit with a stage that prints and reads, and a run of it in this folder."""
    package, environment = copy_of_checkout(tmp_path)
    (package / "workflow" / "stages" / "check_trials.py").write_text(NOISY_STAGE)
    asking = "from tomfit.fingerprints import package_fingerprint as f; print(f())"
    (tmp_path / "asking.py").write_text(asking)
    run = run_of(write_study(tmp_path))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", environment["PYTHONPATH"])
    run.provenance["source"] = command(module="asking").stdout.strip()
    write_record(RUN, run.model_dump(mode="json"))
    return package


def test_jobs_share_a_python_until_it_ends_and_each_has_its_own_log(package, tmp_path):
    runners = Runners(on_compiling=pytest.fail)

    def run(log, succeeds=True, **wildcards):
        job = {"names": ["check_trials"], "inputs": [], "outputs": [], "threads": 1}
        assert (runners.run(log, job | {"wildcards": wildcards}) is None) == succeeds
        return (tmp_path / log).read_text()

    def process_of(log):
        (line,) = set(log.splitlines()) - {"from a library"}
        assert "from a library" in log
        assert line.endswith(" '' done")
        return int(line.split()[0])

    first = process_of(run("first.log"))
    assert process_of(run("second.log")) == first
    assert "ValueError: a crash" in run("crash.log", succeeds=False, key="crash")
    assert process_of((tmp_path / "first.log").read_text()) == first

    idle = process_of(run("third.log"))
    psutil.Process(idle).kill()
    wait_for(lambda: not is_alive(idle) and psutil.Process(idle).num_threads() == 1)
    last = process_of(run("fourth.log"))
    assert len({first, idle, last}) == 3

    with (package / "report" / "page.py").open("a") as file:
        file.write("# Edited.\n")
    assert "code changed after the run began" in run("edited.log", succeeds=False)
    assert not is_alive(last)

    (package / "errors.py").write_text("import a_lost_library")
    assert "No module named 'a_lost_library'" in run("unstarted.log", succeeds=False)


def test_a_run_says_once_that_it_compiles_and_only_if_it_does(tmp_path):
    config = write_study(tmp_path, strategies=["nash", "biased"], recovery=False)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    printed = [command("run", config, "--out", tmp_path / out, env=environment) for out in "ab"]
    assert [done.stdout.count(COMPILE_NOTICE) for done in printed] == [1, 0]
