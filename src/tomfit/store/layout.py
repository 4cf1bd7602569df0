"""Where the store keeps trials and fits, relative to the output folder.

A job computes only the fits that are absent. So a new strategy, or more simulated players, cost
only themselves, and a killed job keeps what it had finished.
"""

import os
from collections.abc import Iterable
from pathlib import Path

STORE = Path("work", "store")
# What a key holds for one player's side of one shard: of a strategy, or of the model of switching.
FIT_TABLES = ("evidence", "parameters")
SWITCHING_TABLES = ("switching", "switching_rounds")
SHARD_FILES = [f"{name}.parquet" for name in ("trials", *FIT_TABLES, *SWITCHING_TABLES)]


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


def recorded_fit(key: str, tables: Iterable[str] = FIT_TABLES) -> dict[str, Path]:
    """Return the files of one fit to one player's side of one shard."""
    return {name: STORE / key / f"{name}.parquet" for name in tables}


def has_recorded_fit(key: str, tables: Iterable[str] = FIT_TABLES, root: Path = Path()) -> bool:
    return all(is_whole(root / path) for path in recorded_fit(key, tables).values())
