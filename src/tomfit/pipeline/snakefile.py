"""What the Snakefile needs to know. With a finished plan it imports nothing heavy."""

import atexit
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from tomfit.errors import TomfitError, listed
from tomfit.files import read_record, write_record
from tomfit.pipeline.execution.claim import check_is_ours, claimed
from tomfit.pipeline.execution.dask_cluster import dask_cluster
from tomfit.pipeline.execution.failures import explain_os_error
from tomfit.pipeline.execution.parent_watch import as_owner
from tomfit.pipeline.execution.variables import PLANNED
from tomfit.pipeline.folder import PLAN, Plan, needed_files, receipt


class Launch:
    """The plan, from `tomfit run` or, under plain `snakemake`, from the config it was given."""

    def __init__(self, workflow: Any) -> None:
        overrides, files = workflow.config_settings.config, workflow.overwrite_configfiles
        self.out = Path(os.environ.get(PLANNED) or str(overrides.get("out", "results")))
        self._workflow, self._is_prepared = workflow, PLANNED in os.environ
        self._until_exit = ExitStack()
        atexit.register(self._until_exit.close)
        # Jobs end with the Snakemake that started them, here or on a compute node.
        os.environ.update(as_owner())
        if self._is_prepared:
            self.plan: Plan = read_record(self.out / PLAN) or {}
            return
        from tomfit.pipeline.config_file import load_config
        from tomfit.pipeline.plan import make_plan

        with _plain_errors():
            # Snakemake would merge these deeply, lists included.
            if len(files) > 1 or set(overrides) - {"out"}:
                given = listed([*files[1:], *(set(overrides) - {"out"})])
                raise TomfitError(f"Put all settings in one config file; {given} cannot be added.")
            path = Path(files[0]) if files else Path(workflow.basedir, "config", "config.yaml")
            self.plan = make_plan(path, load_config(path))

    def take_folder(self) -> None:
        """Do in the working folder what `tomfit run` does before Snakemake looks at it."""
        if self._is_prepared:
            return
        from tomfit.pipeline.backlog import find_backlog, settle_receipts

        with _plain_errors():
            check_is_ours(Path.cwd(), self.plan)
            if not self._workflow.output_settings.dryrun:
                self._lock = self._until_exit.enter_context(claimed(Path.cwd()))
                self._backlog = find_backlog(self.plan, Path.cwd())
                settle_receipts(self.plan, self._backlog, Path.cwd())

    def start(self) -> None:
        if self._is_prepared:
            return
        with _plain_errors():
            if self._workflow.non_local_exec:
                raise TomfitError(
                    "Plain snakemake runs tomfit's jobs on this machine only.\n"
                    "Use `tomfit run --profile PROFILE`, which sizes and tracks a cluster's jobs."
                )
            write_record(PLAN, self.plan)
            if (place := self.plan["execution"]["dask"]) and self._backlog.has_fits:
                cluster = dask_cluster(place, Path.cwd(), self._workflow.cores, self._lock)
                os.environ.update(self._until_exit.enter_context(cluster))

    def inputs(self, stage: str, key: str) -> list[str]:
        """Return a job's inputs. A finished job is not redone because one of them is."""
        needed = needed_files(self.plan, stage, key)
        if not receipt(stage, key).exists():
            return needed
        needs = self.plan["jobs"][stage][key]["needs"]
        return [str(receipt(*need)) for need in needs if receipt(*need).exists()]

    def threads(self, stage: str) -> int:
        """Return the cores of a job that can use several."""
        execution = self.plan["execution"]
        if execution["submits_jobs"]:
            return execution["job_cores"]
        if execution["dask"]:
            return 1
        # Jobs fill the cores first; Dask's threads take what they leave.
        pending = sum(not receipt(stage, key).exists() for key in self.plan["jobs"][stage])
        return max(1, (self._workflow.cores or 1) // max(1, pending))


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except TomfitError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(explain_os_error(error))
