"""What every rule runs, in the output folder."""

import os
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module
from pathlib import Path

from tomfit.analyses.job import Job
from tomfit.config.analyses import ANALYSES
from tomfit.config.model import Config
from tomfit.errors import TomfitError
from tomfit.files import files_in, read_record
from tomfit.fingerprints import package_fingerprint
from tomfit.store.layout import STORE
from tomfit.store.run import RUN, Run
from tomfit.workflow.cluster.portable import portable_strategy
from tomfit.workflow.folder.damage import SIZES, note_sizes
from tomfit.workflow.variables import FORCED, SCHEDULER

# The module of each, under workflow/stages.
_OWN_STAGES = {
    "check_trials": "check_trials",
    "report": "report",
    "publish": "publish",
    "publish_table": "publish",
}


def run_job(
    names: list[str],
    inputs: list[str],
    outputs: list[str],
    wildcards: Mapping[str, str],
    threads: int,
) -> None:
    """A name is an analysis, one of its further stages, or a stage of the workflow itself."""
    paths = [*map(Path, outputs)]
    run = _current_run(paths)
    folders = {_folder_of(path) for path in paths if not path.is_relative_to(STORE)}
    for folder in folders:
        (folder / SIZES).unlink(missing_ok=True)

    stored: list[Path] = []
    for name in names:
        job = Job(
            run,
            name,
            wildcards=wildcards,
            inputs=[*map(Path, inputs)],
            outputs=paths,
            cores=threads,
            is_forced=name in os.environ.get(FORCED, "").split(),
            build_config=Config.from_run,
            make_portable=portable_strategy,
            stored=stored,
        )
        with _tasks_sent(name in run.workloads):
            _stage(name)(job)
    for folder in folders:
        own = [path for path in paths if path.is_relative_to(folder)]
        note_sizes(folder, [*files_in(own), *stored])


def _folder_of(output: Path) -> Path:
    return Path(*output.parts[:3])


def _current_run(outputs: list[Path]) -> Run:
    run = Run.of(read_record(RUN))
    keys = {_folder_of(path).name.partition("_")[0] for path in outputs}
    if not run or not keys <= {*run.job_keys, *run.shards}:
        raise TomfitError("This job is not one of the folder's last run.")
    # Its files would pass for the work of the code that their keys stand for.
    if package_fingerprint() != run.provenance["source"]:
        raise TomfitError("tomfit's code changed after the run began.\nRun the same command again.")
    return run


def _stage(name: str) -> Callable[[Job], None]:
    if name in _OWN_STAGES:
        return getattr(import_module(f"tomfit.workflow.stages.{_OWN_STAGES[name]}"), name)
    further = {rule: stage for analysis in ANALYSES for rule, stage in analysis.stages.items()}
    if name in further:
        return further[name]
    analysis = {analysis.name: analysis for analysis in ANALYSES}[name]
    return lambda job: job.write(analysis.compute(job), analysis.schemas)


def _tasks_sent(computes_fits: bool) -> AbstractContextManager[None]:
    if computes_fits and (address := os.environ.get(SCHEDULER)):
        from tomfit.workflow.cluster.dask_client import tasks_sent_to

        return tasks_sent_to(address)
    return nullcontext()
