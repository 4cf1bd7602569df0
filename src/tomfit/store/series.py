"""Read and write the fits of simulated players."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from tomfit.errors import TomfitError
from tomfit.store.pieces import Pieces
from tomfit.tables import write_arrow


def batches(players: range, size: int) -> list[range]:
    return [players[first : first + size] for first in range(0, len(players), size)]


class Series(Pieces):
    """A row for each simulated player."""

    def write(self, players: range, columns: Mapping[str, np.ndarray]) -> None:
        write_arrow(pa.table(columns), self.path(players), {"table": "simulated players"})
        self.add(players)

    def read(self, players: range) -> dict[str, np.ndarray]:
        tables = []
        for part, piece in self.cover(players):
            if piece is None:
                raise TomfitError(f"{self.folder} lacks players. Run the same command again.")
            with pq.ParquetFile(self.path(piece)) as file:
                rows = file.read(use_threads=False)
            tables.append(rows.slice(part.start - piece.start, len(part)))
        table = pa.concat_tables(tables)
        return {name: table[name].to_numpy() for name in table.column_names}
