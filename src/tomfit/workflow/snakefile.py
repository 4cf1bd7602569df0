"""What the Snakefile asks of tomfit. For a run that has been started it imports nothing heavy."""

import atexit
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from snakemake_interface_common.exceptions import WorkflowError
from snakemake_interface_executor_plugins.registry import ExecutorPluginRegistry

from tomfit.errors import TomfitError, listed
from tomfit.files import read_record
from tomfit.store.run import RUN, Run
from tomfit.workflow.cluster.resources import Cost
from tomfit.workflow.compile_notice import COMPILE_NOTICE
from tomfit.workflow.failures import explain_encoding_error, explain_os_error
from tomfit.workflow.folder.claim import check_is_ours, claimed
from tomfit.workflow.folder.damage import remove_damaged
from tomfit.workflow.folder.limits import check_leaves_room
from tomfit.workflow.folder.stand_in import stand_in_for
from tomfit.workflow.parent_watch import as_owner
from tomfit.workflow.runners import Runners
from tomfit.workflow.sizing import Sizing
from tomfit.workflow.starting import check_one_cluster, started
from tomfit.workflow.variables import FORCED, STARTED


class Launch:
    """The run that `tomfit run` recorded or, under plain `snakemake`, the one that it was given."""

    def __init__(self, workflow: Any) -> None:
        self._workflow = workflow
        # Also on a compute node, where Snakemake reads the rules again.
        self._is_started = STARTED in os.environ
        self._until_exit = ExitStack()
        self._refusal: TomfitError | None = None
        atexit.register(self._until_exit.close)
        # Jobs end with the Snakemake that started them, here or on a compute node.
        os.environ.update(as_owner())
        _mend_slurm_executor()
        with _plain_errors():
            if self._is_started:
                self.out = Path(os.environ[STARTED])
                self.run = Run.model_validate(read_record(self.out / RUN))
            else:
                out, self.run = self._from_arguments()
                self.out = self._working_folder(out.absolute())
        self._runners = Runners(on_compiling=cache(lambda: _log(COMPILE_NOTICE)))
        self._until_exit.callback(self._runners.close)

    def start(self) -> None:
        if self._is_started:
            return
        with _plain_errors():
            if self._refusal:
                raise self._refusal
            submits_jobs = self._submits_jobs
            if submits_jobs and self._workflow.executor_plugin.name != "slurm":
                raise TomfitError("tomfit's jobs run on this machine or on Slurm.\nChoose one.")
            check_one_cluster(self._config_path, self.run.execution["dask"], submits_jobs)
            run = self.run.model_copy(update={"submits_jobs": submits_jobs})
            context = started(run, Path.cwd(), self._cores, _log, bool(self._forced))
            os.environ.update(self._until_exit.enter_context(context))
            os.environ[FORCED] = " ".join(self._forced)

    def run_job(
        self,
        names: list[str],
        inputs: Iterable[str],
        outputs: Iterable[str],
        logs: Sequence[str],
        wildcards: Mapping[str, str],
        threads: int,
    ) -> None:
        """Run these analyses or stages, in another process."""
        job = {
            "names": names,
            "inputs": [*inputs],
            "outputs": [*outputs],
            "wildcards": dict(wildcards.items()),
            "threads": threads,
        }
        if (code := self._runners.run(logs[0], job)) is not None:
            raise WorkflowError(f"The job failed with exit code {code}. See {logs[0]}.")

    @cached_property
    def sizing(self) -> Sizing:
        run = self.run.model_copy(update={"submits_jobs": self._submits_jobs})
        return Sizing(run, Path.cwd(), self._cores, self._forced)

    def slurm_resources(self, rule: str) -> dict[str, Any]:
        execution = self.run.execution

        def cost(wildcards: Any) -> Cost:
            # Only the Snakemake that submits the jobs pays for timing the strategies.
            is_submitting = self._submits_jobs and not self._workflow.remote_exec
            return self.sizing.cost(rule, wildcards) if is_submitting else Cost(0, 0)

        def runtime(wildcards: Any, threads: int, attempt: int) -> int:
            return cost(wildcards).minutes(execution, threads, attempt)

        def mem_mb(wildcards: Any, threads: int, attempt: int) -> int:
            return cost(wildcards).memory(execution, threads, attempt)

        # Those that the config leaves out may come from the user's profile.
        given = {key: execution[key] for key in ("account", "partition") if execution[key]}
        names = {f"slurm_{key}": name for key, name in given.items()}
        return {"runtime": runtime, "mem_mb": mem_mb, **names}

    def _from_arguments(self) -> tuple[Path, Run]:
        from tomfit.config.file import load_config
        from tomfit.workflow.preparing import prepare

        files = self._workflow.overwrite_configfiles
        if len(files) > 1:
            # Paths in a config are relative to its file.
            raise TomfitError(
                f"Put all settings in one config file; {listed(files[1:])} cannot be added."
            )
        default = Path(self._workflow.basedir, "config", "config.yaml")
        self._config_path = Path(files[0]) if files else default
        # As they were typed: Snakemake's own reading would turn a subject 007 into 7.
        out, overrides = "results", []
        for argument in self._workflow.config_settings.config_args or []:
            if argument.startswith("out="):
                out = argument.removeprefix("out=")
            else:
                overrides.append(argument)
        if self._workflow.overwrite_workdir:
            out = "."  # Snakemake is in its --directory, and stays there.
        config = load_config(self._config_path, overrides=overrides)
        return Path(out), prepare(self._config_path, config)

    def _working_folder(self, out: Path) -> Path:
        """Do what `tomfit run` does before Snakemake looks at the folder."""
        check_is_ours(out, self.run)
        if not self._workflow.output_settings.dryrun:
            try:
                self._until_exit.enter_context(claimed(out))
            except TomfitError as error:
                # One may still look at a folder that is in use, as with --dag or --summary.
                self._refusal = error
            else:
                check_leaves_room(out)
                remove_damaged(self.run, out)
                return out
        return self._until_exit.enter_context(stand_in_for(out, self.run))

    @property
    def _cores(self) -> int:
        return self._workflow.resource_settings.cores or 1

    @cached_property
    def _forced(self) -> set[str]:
        settings = self._workflow.dag_settings
        return {
            rule for rule in self.run.workloads if settings.forceall or rule in settings.forcerun
        }

    @cached_property
    def _submits_jobs(self) -> bool:
        if self._is_started:
            return self.run.submits_jobs
        return not self._workflow.local_exec


def _mend_slurm_executor() -> None:
    plugins = ExecutorPluginRegistry()
    if plugins.is_installed("slurm"):  # It is not, on Windows.
        from tomfit.workflow.cluster.executor import Executor

        plugins.get_plugin("slurm").executor = Executor


def _log(line: str) -> None:
    # In one piece, since other threads write there too.
    print(f"{line}\n", end="", file=sys.stderr, flush=True)


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except TomfitError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(explain_os_error(error))
    except UnicodeEncodeError as error:
        sys.exit(explain_encoding_error(error))
