"""What the Snakefile needs to know. With a finished plan it imports nothing heavy."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from tomfit.errors import TomfitError, listed
from tomfit.pipeline.folder import PLAN_VARIABLE, Plan, check_is_ours, claim, read_plan


class Launch:
    """The plan, from `tomfit run` or, under plain `snakemake`, from the config it was given."""

    def __init__(
        self, default: Path, config_files: Sequence[Path], overrides: Mapping[str, object]
    ) -> None:
        self.out = str(overrides.get("out", "results"))
        self._is_prepared = PLAN_VARIABLE in os.environ
        self._lock: IO[str] | None = None
        if self._is_prepared:
            self.plan: Plan = read_plan(Path(os.environ[PLAN_VARIABLE]))
            return
        from tomfit.pipeline.config_file import load_config
        from tomfit.pipeline.plan import make_plan

        with _plain_errors():
            # Snakemake would merge these deeply, lists included.
            if len(config_files) > 1 or set(overrides) - {"out"}:
                given = listed([*config_files[1:], *(set(overrides) - {"out"})])
                raise TomfitError(f"Put all settings in one config file; {given} cannot be added.")
            path = Path(config_files[0]) if config_files else default
            self.plan = make_plan(path, load_config(path))

    def check_folder(self) -> None:
        if not self._is_prepared:
            from tomfit.pipeline.backlog import reopen_damaged_jobs

            with _plain_errors():
                check_is_ours(Path.cwd())
            reopen_damaged_jobs(self.plan, Path.cwd())

    def start(self) -> None:
        if not self._is_prepared:
            with _plain_errors():
                self._lock = claim(Path.cwd(), self.plan)


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except TomfitError as error:
        sys.exit(str(error))
