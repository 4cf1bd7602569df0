"""Fits that outlive their jobs, each under a key of just what it depends on.

A job computes only the pieces that are absent. So a new strategy, or more simulated players, cost
only themselves, and a killed job keeps what it had finished.
"""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from tomfit.errors import TomfitError
from tomfit.pipeline.folder import STORE
from tomfit.tables import read_table, write_arrow

PIECE = re.compile(r"(\d+)-(\d+)\.parquet")
SHARD_FILES = ["trials.parquet", "evidence.parquet", "parameters.parquet"]


def is_whole(path: Path) -> bool:
    """Say whether a Parquet file is there, and has not been cut short."""
    try:
        with path.open("rb") as file:
            file.seek(-8, os.SEEK_END)
            return file.tell() > 0 and file.read().endswith(b"PAR1")
    except OSError:
        return False


def shard_trials(shard: str) -> Path:
    return STORE / shard / "trials.parquet"


def all_trials(shards: Iterable[str]) -> pd.DataFrame:
    """Join the shards again, in the order of the subjects' names."""
    trials = pd.concat([read_table(shard_trials(shard)) for shard in shards])
    return trials.sort_values("subject", kind="stable", ignore_index=True)


def recorded_fit(key: str) -> dict[str, Path]:
    """Return the files of one strategy's fit to one player's side of one shard."""
    return {name: STORE / key / f"{name}.parquet" for name in ("evidence", "parameters")}


def has_recorded_fit(key: str, root: Path = Path()) -> bool:
    return all(is_whole(root / path) for path in recorded_fit(key).values())


def batches(players: range, size: int) -> list[range]:
    return [players[first : first + size] for first in range(0, len(players), size)]


@dataclass(frozen=True)
class Series:
    """A row for each simulated player, in files that hold any ranges of them.

    It lists its files once, and does not see those that others write later.
    """

    key: str
    root: Path = Path()

    def write(self, players: range, columns: Mapping[str, np.ndarray]) -> None:
        path = self.root / STORE / self.key / f"{players.start}-{players.stop}.parquet"
        write_arrow(pa.table(columns), path, {"table": "simulated players"})
        vars(self).pop("_pieces", None)

    def absent(self, players: range) -> list[range]:
        return [part for part, piece in self._cover(players) if piece is None]

    def read(self, players: range) -> dict[str, np.ndarray]:
        tables = []
        for part, piece in self._cover(players):
            if piece is None:
                raise TomfitError(f"{STORE / self.key} lacks players. Run the same command again.")
            with pq.ParquetFile(piece[1]) as file:
                tables.append(file.read(use_threads=False).slice(part.start - piece[0], len(part)))
        table = pa.concat_tables(tables)
        return {name: table[name].to_numpy() for name in table.column_names}

    @cached_property
    def _pieces(self) -> np.ndarray:
        """Return each file's first player and its stop, in order."""
        folder = self.root / STORE / self.key
        names = map(PIECE.fullmatch, os.listdir(folder) if folder.is_dir() else [])  # noqa: PTH208
        pieces = sorted((int(one[1]), int(one[2])) for one in names if one)
        return np.array(pieces, dtype=np.int64).reshape(-1, 2)

    def _cover(self, players: range) -> Iterator[tuple[range, tuple[int, Path] | None]]:
        """Cut the players into parts, each with its file and that file's first player, or None."""
        folder, position = self.root / STORE / self.key, players.start
        overlaps = (self._pieces[:, 0] < players.stop) & (self._pieces[:, 1] > players.start)
        for first, stop in self._pieces[overlaps].tolist():
            name = f"{first}-{stop}.parquet"
            if position < min(stop, players.stop) and is_whole(folder / name):
                if position < first:
                    yield range(position, first), None
                yield range(max(position, first), min(stop, players.stop)), (first, folder / name)
                position = stop
        if position < players.stop:
            yield range(position, players.stop), None
