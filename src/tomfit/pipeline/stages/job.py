"""One job's view of the plan. Paths are relative to the output folder, in which jobs run."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from tomfit.errors import TomfitError
from tomfit.files import read_record, replacing, write_record
from tomfit.pipeline.folder import Plan, job_folder, receipt
from tomfit.pipeline.schemas import SCHEMAS
from tomfit.tables import read_table, write_table

if TYPE_CHECKING:
    from tomfit.pipeline.config import Config


@dataclass(frozen=True)
class Job:
    plan: Plan
    stage: str
    key: str
    cores: int
    _written: list[str] = field(default_factory=list)

    @property
    def details(self) -> dict[str, Any]:
        return self.plan["jobs"][self.stage][self.key]

    @property
    def folder(self) -> Path:
        return job_folder(self.stage, self.key)

    @cached_property
    def config(self) -> "Config":
        # It brings Numba and SciPy, without which the stages that only copy start twice as fast.
        from tomfit.pipeline.config import Config

        return Config.from_plan(self.plan)

    @property
    def inputs(self) -> list[Path]:
        return [path for _, path in self.named_inputs()]

    def named_inputs(self) -> Iterator[tuple[str, Path]]:
        """Give each file of each job that this one needs, after its name in that job's folder."""
        for need in self.details["needs"]:
            if (names := read_record(receipt(*need))) is None:
                raise TomfitError(f"{receipt(*need)} is lost. Run the same command again.")
            yield from ((name, job_folder(*need) / name) for name in names)

    def input(self, name: str) -> Path:
        return dict(self.named_inputs())[name]

    def read(self, name: str) -> Iterator[pd.DataFrame]:
        """Read the table of this name from each job that this one needs."""
        return (read_table(path) for one, path in self.named_inputs() if one == f"{name}.parquet")

    def write(self, name: str, table: pd.DataFrame) -> None:
        write_table(table, SCHEMAS[name], self.folder / f"{name}.parquet")
        self._written.append(f"{name}.parquet")

    @contextmanager
    def writing(self, name: str) -> Iterator[Path]:
        """Give a path at which to write a file of this job's, such as "figures/fits.svg".

        The path has another ending than the name, so tell the writer the format.
        """
        with replacing(self.folder / name) as partial:
            yield partial
        self._written.append(name)

    def note_written(self, names: Iterable[str]) -> None:
        """Take in files that were written to the job's folder in another way."""
        self._written.extend(names)

    def write_receipt(self) -> None:
        sizes = {name: (self.folder / name).stat().st_size for name in self._written}
        write_record(receipt(self.stage, self.key), sizes)
