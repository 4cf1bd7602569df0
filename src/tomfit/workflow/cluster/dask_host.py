"""Start a run's Dask cluster, and serve until ended.

python -m tomfit.workflow.cluster.dask_host CORES CREDENTIALS    in the output folder

It prints the scheduler's address once there is a worker, and each change in Slurm's queue.
"""

import os
import shlex
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import dask
from distributed import LocalCluster, Security

from tomfit.errors import TomfitError
from tomfit.files import read_record
from tomfit.store.run import RUN, Run
from tomfit.workflow.cluster.credentials import security_variables, write_credentials
from tomfit.workflow.cluster.dask_workers import WorkerJobs
from tomfit.workflow.cluster.slurm import SLURM_LOGS, job_name

_WORKER_JOBS = 4
_WORKER_MINUTES = 60
_MEGABYTES_A_CORE = 2000
_SECONDS_BETWEEN_LOOKS_AT_THE_QUEUE = 10
# Without an address of its own, a switched-off dashboard still listens on every interface.
_NO_DASHBOARD = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}


def _serve_locally(cores: int, tell: Callable[[str], None]) -> None:
    # A process for each core, since users' strategies hold Python's lock.
    cluster = LocalCluster(
        n_workers=cores,
        threads_per_worker=1,
        host="127.0.0.1",
        protocol="tls://",
        security=Security(),
        scheduler_kwargs=_NO_DASHBOARD,
        dashboard_address="127.0.0.1:0",
    )
    tell(cluster.scheduler_address)
    threading.Event().wait()


def _serve_on_slurm(
    execution: dict[str, Any], credentials: Path, tell: Callable[[str], None]
) -> None:
    cluster = _slurm_cluster(execution, credentials)
    jobs = WorkerJobs(_worker_script(cluster), execution["max_jobs"] or _WORKER_JOBS)
    told, had_workers, has_begun = "", False, False
    while True:
        if (news := jobs.replenish(had_workers)) != told:
            tell(news)
        told, had_workers = news, False
        for _ in range(_SECONDS_BETWEEN_LOOKS_AT_THE_QUEUE):
            had_workers |= bool(cluster.scheduler.workers)
            if had_workers and not has_begun:
                tell(cluster.scheduler_address)
                has_begun = True
                break
            time.sleep(1)


def _worker_script(cluster: Any) -> str:
    """A site may name another address for workers than the one at which the scheduler listens."""
    address = cluster.scheduler.address
    contact = (cluster.scheduler.contact_address or address).rpartition("://")[2]
    return cluster.job_script().replace(address, f"tls://{contact}")


def _slurm_cluster(execution: dict[str, Any], credentials: Path) -> Any:
    """Return a cluster that has a scheduler and a script for workers, but no workers."""
    from dask_jobqueue import SLURMCluster

    def theirs(key: str) -> Any:
        """Return a setting of Dask's own config, which holds what is particular to a site."""
        return dask.config.get(f"jobqueue.slurm.{key}", None)

    cores, minutes, megabytes = map(execution.get, ("job_cores", "max_minutes", "max_memory_mb"))
    private = {"protocol": "tls://", "security": Security(), "dashboard": False}
    # In the script, since a site may keep the submitting shell's variables from its jobs.
    variables = security_variables(credentials) | {"PYTHONSAFEPATH": "1"}
    exports = [f"export {name}={shlex.quote(value)}" for name, value in variables.items()]
    return SLURMCluster(
        job_name=job_name(Path.cwd()),
        account=execution["account"],
        queue=execution["partition"],
        cores=cores,
        processes=1,
        nanny=False,
        memory=f"{megabytes}MiB"
        if megabytes
        else theirs("memory") or f"{_MEGABYTES_A_CORE * execution['job_cores']}MiB",
        walltime=str(minutes or _WORKER_MINUTES),
        protocol="tls://",
        scheduler_options=_NO_DASHBOARD | (theirs("scheduler-options") or {}) | private,
        worker_extra_args=[
            *("--name $SLURM_JOB_ID", "--no-dashboard", "--dashboard-address 127.0.0.1:0"),
            *(theirs("worker-extra-args") or []),
        ],
        job_extra_directives=[f"-o {SLURM_LOGS}/%j.log", *(theirs("job-extra-directives") or [])],
        job_script_prologue=[*(theirs("job-script-prologue") or []), *exports],
    )


def main(cores: str, credentials: str) -> None:
    # The pipe is for the run alone. What workers print goes to the log.
    tell = partial(print, file=os.fdopen(os.dup(sys.stdout.fileno()), "w"), flush=True)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    execution = Run.model_validate(read_record(RUN)).execution
    write_credentials(Path(credentials))
    if execution["dask"] == "local":
        _serve_locally(int(cores), tell)
    else:
        _serve_on_slurm(execution, Path(credentials), tell)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except TomfitError as error:
        print(error, file=sys.stderr, flush=True)
        # At once: the cluster would log its closing, and so bury the cause.
        os._exit(1)
