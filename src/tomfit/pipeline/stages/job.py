"""One job's view of the plan. Paths are relative to the output folder, in which jobs run."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from tomfit.pipeline.config import Config
from tomfit.pipeline.folder import DONE, Plan, job_folder, needed_files
from tomfit.pipeline.tables import read_table, write_table


@dataclass(frozen=True)
class Job:
    plan: Plan
    stage: str
    key: str
    cores: int

    @property
    def details(self) -> dict[str, Any]:
        return self.plan["jobs"][self.stage][self.key]

    @property
    def folder(self) -> Path:
        return job_folder(self.stage, self.key)

    @property
    def inputs(self) -> list[Path]:
        return [Path(path) for path in needed_files(self.plan, self.stage, self.key)]

    @cached_property
    def config(self) -> Config:
        return Config.from_plan(self.plan)

    def read(self, name: str) -> Iterator[pd.DataFrame]:
        """Read the table of this name from each job that this one needs."""
        return (read_table(path) for path in self.inputs if path.name == f"{name}.parquet")

    def mark_done(self) -> None:
        """End a job whose results are in the store."""
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / DONE).touch()

    def write(self, name: str, table: pd.DataFrame) -> None:
        write_table(table, name, self.folder / f"{name}.parquet")
