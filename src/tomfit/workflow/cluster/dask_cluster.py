"""Provide the Dask cluster that the config asks for, for as long as a run lasts."""

import os
import subprocess
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from threading import Thread

from tomfit.workflow.caches import cache_variables
from tomfit.workflow.cluster.credentials import private_folder, security_variables
from tomfit.workflow.cluster.slurm import submitting
from tomfit.workflow.cluster.slurm_queue import QUEUE_NEWS
from tomfit.workflow.failures import RunFailed, last_words
from tomfit.workflow.folder.layout import LOGS
from tomfit.workflow.parent_watch import as_owner, end_with_children, watching_parent
from tomfit.workflow.variables import SCHEDULER

_LOG = LOGS / "dask.log"


@contextmanager
def dask_cluster(
    place: str, out: Path, cores: int, on_queue: Callable[[str], None]
) -> Iterator[dict[str, str]]:
    """Give the variables that send jobs' tasks to the cluster."""
    if place not in ("local", "slurm"):
        yield {SCHEDULER: place}
        return
    with ExitStack() as stack:
        credentials = stack.enter_context(private_folder(out, for_other_nodes=place == "slurm"))
        if place == "slurm":
            stack.enter_context(submitting(out))
        security = security_variables(credentials)
        (out / LOGS).mkdir(exist_ok=True)
        # In a process of its own, whose noise goes to a log, and which can be ended at once.
        host = subprocess.Popen(
            watching_parent("tomfit.workflow.cluster.dask_host", str(cores), str(credentials)),
            cwd=out,
            env=os.environ | security | cache_variables(out) | as_owner(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=stack.enter_context((out / _LOG).open("w")),
            text=True,
        )
        stack.enter_context(host)
        stack.callback(end_with_children, host.pid)
        assert host.stdout is not None
        if not (address := _next_address(host.stdout, on_queue)):
            host.wait()
            raise _failure("did not start", out / _LOG)
        Thread(target=_next_address, args=[host.stdout, on_queue], daemon=True).start()
        try:
            yield {SCHEDULER: address} | security
        except RunFailed:
            # The jobs know only that their scheduler is gone.
            if host.poll() is not None:
                raise _failure("ended before the run", out / _LOG) from None
            raise


def _next_address(lines: Iterable[str], on_queue: Callable[[str], None]) -> str | None:
    """Pass on what the host says of the queue, until it gives its address or ends."""
    for line in lines:
        if not line.startswith(QUEUE_NEWS):
            return line.strip()
        on_queue(line.strip())
    return None


def _failure(what: str, log: Path) -> RunFailed:
    return RunFailed(f"Dask's cluster {what}.\n{last_words(log)}\n  (log: {log})")
