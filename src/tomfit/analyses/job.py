"""One job of a rule, as an analysis sees it. Jobs run in the output folder."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from tomfit.files import replacing
from tomfit.store.run import Case, Run
from tomfit.store.workloads import Workload
from tomfit.tables import Tables, read_table, write_table

if TYPE_CHECKING:
    import pyarrow as pa

    from tomfit.data.section import Player
    from tomfit.strategies.strategy import Strategy
    from tomfit.study.likelihood import Likelihood


def name_of(path: Path) -> str:
    """Return a file's name within its job's folder.

    >>> name_of(Path("work/report/KEY/figures/fits.svg"))
    'figures/fits.svg'
    """
    return Path(*path.parts[3:]).as_posix()


@dataclass(frozen=True)
class Job:
    run: Run
    rule: str
    wildcards: Mapping[str, str]
    inputs: list[Path]
    outputs: list[Path]
    cores: int
    # With --forcerun, what the store holds is not to be used.
    is_forced: bool
    # The layers above lend these.
    build_config: Callable[[Run], Any]
    make_portable: Callable[..., "Strategy"]
    # The files of the store that its outputs stand for. If one is lost, the job is redone.
    stored: list[Path] = field(default_factory=list)

    @cached_property
    def config(self) -> Any:
        """The whole config, which is an instance of every analysis's settings."""
        return self.build_config(self.run)

    @property
    def case(self) -> Case:
        return self.run.cases[self.rule][self.wildcards["key"]]

    @property
    def workload(self) -> Workload:
        return self.run.workloads[self.rule][self.wildcards["key"]]

    @property
    def part(self) -> range:
        """Its items of the workload."""
        return range(*map(int, self.wildcards["part"].split("-")))

    def inputs_named(self, name: str) -> list[Path]:
        return [path for path in self.inputs if name_of(path) == name]

    def tables(self, name: str) -> Iterator[pd.DataFrame]:
        """Read each input table of this name. Those named "trials" are the shards."""
        paths = self.inputs_named(f"{name}.parquet")
        assert paths, f"The rule {self.rule} has no input named {name}.parquet."
        return map(read_table, paths)

    def table(self, name: str) -> pd.DataFrame:
        return pd.concat(self.tables(name), ignore_index=True)

    def trials(self) -> pd.DataFrame:
        """Join the shards again, in the order of the subjects' names."""
        return self.table("trials").sort_values("subject", kind="stable", ignore_index=True)

    def covariates(self) -> pd.DataFrame:
        """Return the further columns that the config names, by subject and condition."""
        return pd.DataFrame.from_dict(self.run.covariates, orient="tight")

    def likelihood(self, strategy: "Strategy", player: "Player" = "subject") -> "Likelihood":
        """Offer the likelihood of the trials among the inputs, on a grid or round by round."""
        from tomfit.study.likelihood import Likelihood

        return Likelihood(self.config.built_game.units(self.trials(), player), strategy)

    def strategy(self, name: str, confidence: str | None = None) -> "Strategy":
        """Return a fitted strategy or a challenger, in a form that can go to Dask's workers."""
        return self.make_portable(self.run, self.config, name, confidence)

    def output(self, name: str) -> Path:
        paths = [path for path in self.outputs if name_of(path) == name]
        assert paths, f"The rule {self.rule} has no output named {name}."
        return paths[0]

    def writing(self, name: str) -> AbstractContextManager[Path]:
        """Give a path at which to write an output. Its ending differs, so name the format."""
        return replacing(self.output(name))

    def write(self, tables: Tables, schemas: Mapping[str, "pa.Schema | None"]) -> None:
        for name, table in tables.items():
            write_table(table, schemas.get(name), self.output(f"{name}.parquet"))
