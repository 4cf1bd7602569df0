"""A small study whose jobs wait at a gate, so that a test can act while they surely run."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import pandas as pd
import psutil
from making import PENNIES, ROOT, random_trials
from studies import stored_fits, write_study

_PATIENCE_SECONDS = 400
_WAITING = """lanes):
    import os, pathlib, sys, time

    # Jobs and workers wait. The checks of the strategy, in tomfit or in Snakemake, go through.
    if "GATE" in os.environ and "TOMFIT_OWNER" in os.environ and "snakemake" not in sys.modules:
        gate = pathlib.Path(os.environ["GATE"])
        logs = pathlib.Path("work/logs").glob("*/*.log")
        rules = [log.parent.name for log in logs if os.path.samestat(log.stat(), os.fstat(1))]
        while any(os.path.exists(gate / f"closed to {one}") for one in ["all", *rules]):
            (gate / f"{os.getpid()}.waits").touch()
            time.sleep(0.1)"""


def write_gated_study(folder, **settings):
    """It has one job of recorded and one of simulated players, and neither needs the other."""
    recovery = {"players": 4, "studies": 2, "rounds": 20, "opponent": "nash", "generators": "tom0"}
    usual = {"strategies": ["other_regarding", "tom1", "gated.py"], "recovery": recovery}
    config = write_study(folder, random_trials(PENNIES, 0), game=PENNIES, **usual | settings)
    example = (ROOT / "config" / "examples" / "regret_matching.py").read_text()
    (folder / "gated.py").write_text(example.replace("lanes):", _WAITING))
    return config


def copy_without_simulations(results, out):
    """Leave a run one job to do, which spares a test the seconds of all the others."""
    shutil.copytree(results, out)
    for fit in out.glob("work/store/*/0-4.parquet"):
        fit.unlink()


def assert_same_fits(results, out):
    for fit in stored_fits(results):
        again = pd.read_parquet(out / fit.relative_to(results))
        pd.testing.assert_frame_equal(again, pd.read_parquet(fit), check_exact=True)


def wait_for(condition):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline, "what the test waits for never came"
        time.sleep(0.1)
    return found


def is_alive(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


class Gate:
    def __init__(self, folder, stage="all"):
        self.folder = folder / "gate"
        self.folder.mkdir()
        self.variables = {"GATE": str(self.folder)}
        self._closed = self.folder / f"closed to {stage}"
        self._closed.touch()

    def open(self):
        self._closed.unlink()

    def reached_by(self, count, run, but=()):
        """Wait until so many live processes stand at the gate, and return their ids."""

        def waiting():
            assert run.poll() is None, run.communicate()[0]
            pids = {int(path.stem) for path in self.folder.glob("*.waits")} - set(but)
            return len(found := set(filter(is_alive, pids))) >= count and found

        return wait_for(waiting)

    @contextmanager
    def started(self, *arguments, **options):
        with started(*arguments, env=os.environ | self.variables, **options) as run:
            yield run


@contextmanager
def started(*arguments, module="tomfit", python=sys.executable, **options):
    with subprocess.Popen(
        [python, "-m", module, *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        process_group=0,
        **options,
    ) as run:
        try:
            yield run
        finally:
            run.kill()


def ending_of(run):
    """Return a started command's exit status, and what it printed."""
    printed = run.communicate(timeout=_PATIENCE_SECONDS)[0]
    assert "Traceback" not in printed, printed
    return run.returncode, printed
