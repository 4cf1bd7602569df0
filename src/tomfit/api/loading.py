"""`load`."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from tomfit.config.analyses import ANALYSES
from tomfit.errors import TomfitError, listed, suggestion
from tomfit.tables import FORMAT_VERSION, read_table


class Results(Mapping[str, pd.DataFrame]):
    """A run's tables, as `results.evidence` or `results["evidence"]`. Each is read when asked for.

    `provenance` has the config, the inputs' hashes, the seed and the versions that made them.
    """

    def __init__(self, paths: dict[str, Path], provenance: dict[str, Any]) -> None:
        self._paths, self.provenance = paths, provenance

    @property
    def config(self) -> dict[str, Any]:
        return self.provenance["config"]

    def __getitem__(self, name: str) -> pd.DataFrame:
        return read_table(self._paths[name])

    def __getattr__(self, name: str) -> pd.DataFrame:
        known = vars(self).get("_paths", {})
        if name not in known:
            raise AttributeError(f'This run has no table "{name}". {suggestion(name, known)}')
        return self[name]

    def __contains__(self, name: object) -> bool:
        return name in self._paths

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)

    def __dir__(self) -> list[str]:
        return [*self._paths, "config", "provenance"]

    def __repr__(self) -> str:
        return f"Results with the tables {listed(self, 99)}"


def load(folder: str | Path) -> Results:
    """Open the results that `tomfit run` or `tomfit plan` left in a folder."""
    folder = Path(folder).expanduser()
    names = [name for analysis in ANALYSES for name in analysis.schemas]
    paths = {name: folder.absolute() / f"{name}.parquet" for name in names}
    stamps = {name: _stamp(path) for name, path in paths.items() if path.is_file()}
    ours = {name: stamp for name, stamp in stamps.items() if stamp}
    if not ours:
        raise TomfitError(f"{folder} holds no results of tomfit.\nGive the --out folder of a run.")
    (first, provenance), *others = ours.items()
    if provenance["format_version"] > FORMAT_VERSION:
        raise TomfitError(
            f"{folder} is in format {provenance['format_version']}, and this tomfit reads up to "
            f"{FORMAT_VERSION}.\nUpgrade tomfit."
        )
    for name in (name for name, stamp in others if stamp != provenance):
        raise TomfitError(
            f"{folder}: {name} and {first} come from different runs.\n"
            "Finish the run, asking for no single table, or copy the whole folder anew."
        )
    return Results({name: paths[name] for name in ours}, provenance)


def _stamp(path: Path) -> dict[str, Any]:
    try:
        stamp = json.loads((pq.read_schema(path).metadata or {}).get(b"tomfit", "{}"))
    except (pa.ArrowException, OSError, ValueError):
        raise TomfitError(
            f"{path} is damaged.\nCopy it anew, or run the same command again."
        ) from None
    return {key: value for key, value in stamp.items() if key != "table"}
