"""Where the store keeps trials and fits, relative to the output folder.

A job computes only the fits that are absent. So a new strategy, or more simulated players, cost
only themselves, and a killed job keeps what it had finished.
"""

import os
from pathlib import Path

STORE = Path("work", "store")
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


def recorded_fit(key: str) -> dict[str, Path]:
    """Return the files of one strategy's fit to one player's side of one shard."""
    return {name: STORE / key / f"{name}.parquet" for name in ("evidence", "parameters")}


def has_recorded_fit(key: str, root: Path = Path()) -> bool:
    return all(is_whole(root / path) for path in recorded_fit(key).values())
