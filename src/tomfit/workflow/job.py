"""What every rule runs, in the output folder.

python -m tomfit.workflow.job --files LIST NAME... --wildcards key=KEY

A name is an analysis, one of its further stages, or a stage of the workflow itself.
"""

import gc
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tomfit.errors import TomfitError
from tomfit.files import files_in, read_record
from tomfit.fingerprints import package_fingerprint
from tomfit.store.layout import STORE
from tomfit.store.run import RUN, Run
from tomfit.workflow.failures import explain_os_error
from tomfit.workflow.folder.damage import SIZES, note_sizes
from tomfit.workflow.folder.file_lists import read_file_list
from tomfit.workflow.parent_watch import end_with_owner
from tomfit.workflow.variables import FORCED, SCHEDULER

if TYPE_CHECKING:
    from tomfit.analyses.job import Job
    from tomfit.config.model import Config
    from tomfit.strategies.strategy import Strategy

# The module of each, under workflow/stages.
_OWN_STAGES = {
    "check_trials": "check_trials",
    "report": "report",
    "publish": "publish",
    "publish_table": "publish",
}


def main(options: Namespace) -> None:
    end_with_owner()
    inputs, outputs = read_file_list(options.files)
    run = _current_run(outputs)
    folders = {_folder_of(path) for path in outputs if not path.is_relative_to(STORE)}
    for folder in folders:
        (folder / SIZES).unlink(missing_ok=True)

    # Imports make no garbage, and looking for it takes a fifth of their time.
    gc.disable()
    from tomfit.analyses.job import Job

    stages = {name: _stage(name) for name in options.names}
    gc.freeze()
    gc.enable()

    stored: list[Path] = []
    for name, stage in stages.items():
        job = Job(
            run,
            name,
            wildcards=dict(pair.split("=") for pair in options.wildcards.split(",") if pair),
            inputs=inputs,
            outputs=outputs,
            cores=options.threads,
            is_forced=name in os.environ.get(FORCED, "").split(),
            build_config=_config,
            make_portable=_portable,
            stored=stored,
        )
        with _tasks_sent(name in run.workloads):
            stage(job)
    for folder in folders:
        own = [path for path in outputs if path.is_relative_to(folder)]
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


def _stage(name: str) -> Callable[["Job"], None]:
    if name in _OWN_STAGES:
        return getattr(import_module(f"tomfit.workflow.stages.{_OWN_STAGES[name]}"), name)
    from tomfit.config.analyses import ANALYSES

    further = {rule: stage for analysis in ANALYSES for rule, stage in analysis.stages.items()}
    if name in further:
        return further[name]
    analysis = {analysis.name: analysis for analysis in ANALYSES}[name]
    return lambda job: job.write(analysis.compute(job), analysis.schemas)


# These import only when they are called, so that a job that copies files starts quickly.
def _config(run: Run) -> "Config":
    from tomfit.config.model import Config

    return Config.from_run(run)


def _portable(*arguments: Any) -> "Strategy":
    from tomfit.workflow.cluster.portable import portable_strategy

    return portable_strategy(*arguments)


def _tasks_sent(computes_fits: bool) -> AbstractContextManager[None]:
    if computes_fits and (address := os.environ.get(SCHEDULER)):
        from tomfit.workflow.cluster.dask_client import tasks_sent_to

        return tasks_sent_to(address)
    return nullcontext()


def _options() -> Namespace:
    parser = ArgumentParser()
    parser.add_argument("names", nargs="+")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--wildcards", default="")
    parser.add_argument("--files", type=Path, required=True)
    return parser.parse_args()


if __name__ == "__main__":
    try:
        main(_options())
    except TomfitError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(explain_os_error(error))
