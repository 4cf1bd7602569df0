"""`load`."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from tomfit.config.analyses import ANALYSES
from tomfit.errors import TomfitError, listed, suggestion
from tomfit.files import read_record
from tomfit.report.display import html_of
from tomfit.report.figure_files import INDEX, read_drawing
from tomfit.tables import FORMAT_VERSION, read_table, row_count

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Figures(Mapping[str, "Figure"]):
    """The report's figures by name. Each is drawn anew from its CSV file when asked for."""

    def __init__(self, folder: Path) -> None:
        index = read_record(folder / INDEX)
        if index is None:
            raise TomfitError(
                f"{folder / INDEX} is missing or damaged, so the figures cannot be drawn. Results "
                "from an earlier tomfit lack it.\n"
                "Copy the folder figures with the tables, or run the same command again."
            )
        self._folder, self._index = folder, index

    def __getitem__(self, name: str) -> "Figure":
        if name not in self._index:
            raise KeyError(f'This run has no figure "{name}". {suggestion(name, self)}')
        modules = [analysis.helpers().get("figures") for analysis in ANALYSES]
        functions = {
            key: getattr(module, key)
            for module in modules
            for key in dir(module)
            if key.startswith("draw_")
        }
        return read_drawing(self._folder, name, self._index[name], functions).figure()

    def __contains__(self, name: object) -> bool:
        return name in self._index

    def __iter__(self) -> Iterator[str]:
        return iter(self._index)

    def __len__(self) -> int:
        return len(self._index)

    def __repr__(self) -> str:
        return f"Figures with the names {listed(self, 99)}"

    def _ipython_key_completions_(self) -> list[str]:
        return [*self]


class Results(Mapping[str, pd.DataFrame]):
    """A run's tables, as `results.evidence` or `results["evidence"]`. Each is read when asked for.

    Attributes
    ----------
    figures : mapping of str to matplotlib.figure.Figure
        The report's figures, by the names of their files without the ending. Each access draws a
        new one, so keep it in a variable to edit and save it.
    config : dict
        The run's settings, with every default.
    provenance : dict
        The config, the inputs' hashes, the seed and the versions that made the results.
    """

    def __init__(self, paths: dict[str, Path], provenance: dict[str, Any]) -> None:
        self._paths, self.provenance = paths, provenance
        self._folder = next(iter(paths.values())).parent

    @property
    def figures(self) -> Figures:
        return Figures(self._folder / "figures")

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
        return [*self._paths, "config", "figures", "provenance"]

    def __repr__(self) -> str:
        return f"Results with the tables {listed(self, 99)}"

    def _repr_html_(self) -> str:
        tables = [f"{name} ({row_count(path):,})" for name, path in self._paths.items()]
        parts = [f"Results in {self._folder}", f"Tables, with their rows: {listed(tables, 99)}"]
        if figures := read_record(self._folder / "figures" / INDEX):
            parts.append(f"In .figures: {listed(figures, 40)}")
        return html_of(*parts)


def load(folder: str | Path) -> Results:
    """Open the results that `tomfit run` or `tomfit plan` left in a folder.

    Parameters
    ----------
    folder : str or pathlib.Path
        The run's `--out` folder, or a copy of it. The copy does not need `work/`.

    Returns
    -------
    Results
        A mapping from the tables' names to pandas tables, which are attributes too. `.figures`
        maps the figures' names to Matplotlib figures. `.config` and `.provenance` say what made
        them.

    Raises
    ------
    TomfitError
        If the folder has no results, or they are damaged, of a later format or of several runs.

    Examples
    --------
    After `tomfit run config.yaml --out results`:

    >>> import tomfit
    >>> results = tomfit.load("results")  # doctest: +SKIP
    >>> results.prevalence[["strategy", "frequency", "lower", "upper"]]  # doctest: +SKIP
    >>> figure = results.figures["strategy_frequencies_subject"]  # doctest: +SKIP
    >>> figure.savefig("figure_1.pdf")  # doctest: +SKIP

    References
    ----------
    docs/outputs.md lists the tables and the figures.
    """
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
