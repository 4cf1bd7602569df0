"""Provide the Dask cluster that the config asks for, for as long as a run lasts."""

import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tomfit.workflow.cluster.slurm import submitting
from tomfit.workflow.failures import RunFailed, last_words
from tomfit.workflow.folder.layout import LOGS
from tomfit.workflow.parent_watch import as_owner, end_with_children, watching_parent
from tomfit.workflow.variables import SCHEDULER

_LOG = LOGS / "dask.log"


@contextmanager
def dask_cluster(place: str, out: Path, cores: int) -> Iterator[dict[str, str]]:
    """Give the variables that send jobs' tasks to the cluster."""
    if place not in ("local", "slurm"):
        yield {SCHEDULER: place}
        return
    with ExitStack() as stack:
        if place == "slurm":
            stack.enter_context(submitting(out))
        (out / LOGS).mkdir(exist_ok=True)
        # In a process of its own, whose noise goes to a log, and which can be ended at once.
        host = subprocess.Popen(
            watching_parent("tomfit.workflow.cluster.dask_host", str(cores)),
            cwd=out,
            env=os.environ | as_owner(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=stack.enter_context((out / _LOG).open("w")),
            text=True,
        )
        stack.enter_context(host)
        stack.callback(end_with_children, host.pid)
        assert host.stdout is not None
        if not (address := host.stdout.readline().strip()):
            host.wait()
            raise _did_not_start(out / _LOG)
        yield {SCHEDULER: address}


def _did_not_start(log: Path) -> RunFailed:
    # dask-jobqueue only logs what sbatch said, and carries on.
    refusal = re.search(r"^sbatch: error: .*", log.read_text(errors="replace"), re.MULTILINE)
    cause = f"{refusal[0]}\nCheck the config's execution section." if refusal else last_words(log)
    return RunFailed(f"Dask's cluster did not start.\n{cause}\n  (log: {log})")
