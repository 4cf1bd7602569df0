"""Start a run's Dask cluster, print its address, and serve until ended.

python -m tomfit.workflow.cluster.dask_host CORES    in the output folder
"""

import os
import sys
import threading
from pathlib import Path
from typing import Any

import dask
from distributed import LocalCluster
from distributed.deploy import SpecCluster

from tomfit.errors import TomfitError
from tomfit.files import read_record
from tomfit.store.run import RUN, Run
from tomfit.workflow.cluster.slurm import SLURM_LOGS, job_name, queued_jobs

_WORKER_JOBS = 4
_WORKER_MINUTES = 60
_MEGABYTES_A_CORE = 2000
_POLL_SECONDS = 3
# Without an address of its own, a switched-off dashboard still listens on every interface.
_NO_DASHBOARD = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}


def _local_cluster(cores: int) -> SpecCluster:
    # A process for each core, since users' strategies hold Python's lock.
    return LocalCluster(
        n_workers=cores,
        threads_per_worker=1,
        host="127.0.0.1",
        scheduler_kwargs=_NO_DASHBOARD,
        dashboard_address="127.0.0.1:0",
    )


def _slurm_cluster(execution: dict[str, Any]) -> SpecCluster:
    from dask_jobqueue import SLURMCluster

    def theirs(key: str) -> Any:
        """Return a setting of Dask's own config, which holds what is particular to a site."""
        return dask.config.get(f"jobqueue.slurm.{key}", None)

    cores, minutes, megabytes = map(execution.get, ("job_cores", "max_minutes", "max_memory_mb"))
    jobs = execution["max_jobs"] or _WORKER_JOBS
    cluster = SLURMCluster(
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
        scheduler_options=_NO_DASHBOARD | (theirs("scheduler-options") or {}),
        worker_extra_args=[
            *("--no-dashboard", "--dashboard-address 127.0.0.1:0"),
            *(theirs("worker-extra-args") or []),
        ],
        job_extra_directives=[f"-o {SLURM_LOGS}/%j.log", *(theirs("job-extra-directives") or [])],
        job_script_prologue=["export PYTHONSAFEPATH=1", *(theirs("job-script-prologue") or [])],
        n_workers=jobs,
    )
    # This replaces the workers that are lost or reach their time limit.
    cluster.adapt(minimum_jobs=jobs, maximum_jobs=jobs)
    while True:
        try:
            cluster.wait_for_workers(1, timeout=_POLL_SECONDS)
        except TimeoutError:
            if not queued_jobs(Path.cwd()):
                raise TomfitError(
                    "Dask's workers ended before they reached the scheduler.\n"
                    f"See their logs in {Path.cwd() / SLURM_LOGS}."
                ) from None
        else:
            return cluster


def main(cores: str) -> None:
    # The pipe is for the address alone. What workers print goes to the log.
    pipe = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    execution = Run.model_validate(read_record(RUN)).execution
    is_local = execution["dask"] == "local"
    cluster = _local_cluster(int(cores)) if is_local else _slurm_cluster(execution)
    print(cluster.scheduler_address, file=pipe, flush=True)
    threading.Event().wait()


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except TomfitError as error:
        print(error, file=sys.stderr, flush=True)
        # At once: a half-made cluster fails again on the way out, which would bury the cause.
        os._exit(1)
