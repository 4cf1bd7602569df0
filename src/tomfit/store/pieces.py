"""Which simulated players the store has. This reads no table, and so starts quickly."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from tomfit.store.layout import STORE, is_whole

PIECE = re.compile(r"(\d+)-(\d+)\.parquet")


class Pieces:
    """The files under one key, each of which holds a range of players. Ranges may overlap.

    Unless the files are named, they are listed once: those that others write later are not seen.
    """

    def __init__(self, key: str, root: Path = Path(), names: Iterable[str] | None = None) -> None:
        self.folder = root / STORE / key
        if names is None:
            names = (path.name for path in self.folder.glob("*.parquet"))
        matches = filter(None, map(PIECE.fullmatch, names))
        self._ranges = _in_order([(int(match[1]), int(match[2])) for match in matches])

    def path(self, players: range) -> Path:
        return self.folder / f"{players.start}-{players.stop}.parquet"

    def add(self, players: range) -> None:
        self._ranges = _in_order([*self._ranges.tolist(), (players.start, players.stop)])

    def absent(self, players: range) -> list[range]:
        return [part for part, piece in self.cover(players) if piece is None]

    def holding(self, players: range) -> list[Path]:
        return [self.path(piece) for _, piece in self.cover(players) if piece]

    def cover(self, players: range) -> Iterator[tuple[range, range | None]]:
        """Cut the players into parts, each with the piece that holds it, or None."""
        if not players:
            return
        position = players.start
        overlaps = (self._ranges[:, 0] < players.stop) & (self._ranges[:, 1] > players.start)
        for first, stop in self._ranges[overlaps].tolist():
            piece = range(first, stop)
            if position < min(stop, players.stop) and is_whole(self.path(piece)):
                if position < first:
                    yield range(position, first), None
                yield range(max(position, first), min(stop, players.stop)), piece
                position = stop
        if position < players.stop:
            yield range(position, players.stop), None


def _in_order(ranges: list[tuple[int, int]]) -> np.ndarray:
    return np.array(sorted(map(tuple, ranges)), dtype=np.int64).reshape(-1, 2)
