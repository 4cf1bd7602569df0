"""Remove the work that neither the folder's results nor its last run use."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tomfit.errors import TomfitError
from tomfit.files import PARTIAL, read_record
from tomfit.pipeline.execution.claim import LOCK, claimed
from tomfit.pipeline.execution.slurm import SLURM_LOGS
from tomfit.pipeline.folder import LOGS, PLAN, PRODUCTS, RECEIPT, RESULTS, STORE, WORK, Plan
from tomfit.pipeline.manifest import Manifest
from tomfit.pipeline.store import PIECE, SHARD_FILES

_KEY = re.compile(r"[0-9a-f]{20}")


def clean(out: Path) -> tuple[int, int]:
    """Return how many files were removed, and their bytes. Files of other names are left."""
    if not (out / LOCK).exists():
        raise TomfitError(f"{out} is not a folder of tomfit's results.\nGive one with --out.")
    with claimed(out):
        manifest = Manifest(out)
        plans = [plan for plan in (read_record(out / PLAN), manifest.plan) if plan]
        if not plans:
            raise TomfitError(f"{out} has no record of what is in use.\nRun tomfit on it first.")
        folders = {(out / name).parent for name in [*manifest.hashes, *RESULTS]}
        stumps = [path for folder in folders for path in folder.glob(".*")]
        unused = [
            *(
                path
                for path in [*stumps, *(out / WORK).rglob(".*")]
                if PARTIAL.fullmatch(path.name)
            ),
            *_unused_fits(plans, out),
            *_unused_job_files(plans, out),
            *(path for path in (out / SLURM_LOGS).rglob("*.log") if path.stem.isdecimal()),
        ]
        sizes = {path: path.stat().st_size for path in unused if path.is_file()}
        for path in sizes:
            path.unlink()
            with suppress(OSError):  # Up to the first folder that holds anything else.
                for parent in path.parents:
                    parent.rmdir()
        return len(sizes), sum(sizes.values())


def _keyed(folder: Path, ending: str = "") -> list[Path]:
    paths = folder.glob(f"*{ending}")
    return [
        one
        for one in paths
        if _KEY.fullmatch(one.name.removesuffix(ending)) and not one.is_symlink()
    ]


def _unused_fits(plans: list[Plan], out: Path) -> Iterator[Path]:
    shards: set[str] = set()
    players: dict[str, int] = {}
    for plan in plans:
        for name, shard in plan["shards"].items():
            shards.update([name], *shard["fits"].values())
        for design in plan["designs"]:
            for keys in design["keys"]:
                for key in set(keys["posteriors"].values()).union(*keys["fits"].values()):
                    players[key] = max(players.get(key, 0), design["players"])
    for folder in _keyed(out / STORE):
        for path in folder.glob("*.parquet"):
            if piece := PIECE.fullmatch(path.name):
                if int(piece[1]) >= players.get(folder.name, 0):
                    yield path
            elif path.name in SHARD_FILES and folder.name not in shards:
                yield path


def _unused_job_files(plans: list[Plan], out: Path) -> Iterator[Path]:
    for stage, products in PRODUCTS.items():
        used = {key for plan in plans for key in plan["jobs"].get(stage, [])}
        for folder in _keyed(out / WORK / stage):
            if folder.name not in used:
                # The receipt goes last: after a kill it still names the others.
                names = [*products, *(read_record(folder / RECEIPT) or []), RECEIPT]
                # A killed `publish` may have left copies that it had yet to move.
                copies = RESULTS if stage == "publish" else []
                yield from (folder / name for name in [*copies, *names])
        yield from (log for log in _keyed(out / LOGS / stage, ".log") if log.stem not in used)
