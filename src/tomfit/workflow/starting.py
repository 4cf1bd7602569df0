"""What happens just before a run's first job, under `tomfit run` and under plain `snakemake`."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tomfit.errors import TomfitError
from tomfit.files import write_record
from tomfit.store.run import RUN, Run
from tomfit.workflow.cluster.dask_cluster import dask_cluster
from tomfit.workflow.cluster.slurm import submitting
from tomfit.workflow.variables import STARTED


def check_one_cluster(config_path: Path, dask: str | None, submits_jobs: bool) -> None:
    if dask and submits_jobs:
        raise TomfitError(
            f"{config_path}, execution.dask: tasks cannot go to a Dask cluster while --profile "
            "sends jobs to Slurm.\nLeave out one of the two."
        )


@contextmanager
def started(
    run: Run, out: Path, cores: int, on_queue: Callable[[str], None], is_forced: bool = False
) -> Iterator[dict[str, str]]:
    """Record the run and provide its cluster. Give the variables that its jobs need."""
    write_record(out / RUN, run.model_dump(mode="json"))
    # Compute nodes may lack a link that this machine has. But on Windows, resolving turns a
    # mapped drive into //server/share, where cmd.exe cannot stand.
    variables = {STARTED: str(out.resolve() if run.submits_jobs else out.absolute())}
    with ExitStack() as stack:
        if run.submits_jobs:
            stack.enter_context(submitting(out))
        elif (place := run.execution["dask"]) and (is_forced or _lacks_fits(run, out)):
            variables |= stack.enter_context(dask_cluster(place, out, cores, on_queue))
        yield variables


def _lacks_fits(run: Run, out: Path) -> bool:
    return any(
        workload.absent(cohort, out)
        for workload in run.all_workloads
        for cohort in workload.cohorts
    )
