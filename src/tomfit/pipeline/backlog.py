"""What a run still has to do."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from tomfit.files import read_record, write_record
from tomfit.pipeline.folder import STORING_STAGES, Plan, job_folder, receipt
from tomfit.pipeline.manifest import Manifest
from tomfit.pipeline.recovery.assessment import POOL_PLAYERS
from tomfit.pipeline.store import Series, has_recorded_fit, is_whole, shard_trials

# Measured on results of matching pennies: a fit's row in Parquet, and a file's own size.
_BYTES_A_SIMULATED_FIT = 26
_BYTES_A_RECORDED_ROUND = 4
_BYTES_A_FILE = 4096


@dataclass
class Backlog:
    # By the name of the fitted strategy.
    recorded_rounds: Counter[str] = field(default_factory=Counter)
    simulated_players: Counter[str] = field(default_factory=Counter)
    simulated_rounds: Counter[str] = field(default_factory=Counter)
    # What is absent under each key of the store: the players, or for a shard's fit nothing.
    absent: dict[str, list[range]] = field(default_factory=lambda: defaultdict(list))
    files: int = 0
    # The keys of the jobs that must run, by stage.
    jobs: dict[str, list[str]] = field(default_factory=dict)

    @property
    def has_fits(self) -> bool:
        return self.files > 0

    @property
    def disk_bytes(self) -> int:
        simulated = _BYTES_A_SIMULATED_FIT * self.simulated_players.total()
        recorded = _BYTES_A_RECORDED_ROUND * self.recorded_rounds.total()
        return simulated + recorded + _BYTES_A_FILE * self.files


def find_backlog(plan: Plan, out: Path) -> Backlog:
    backlog, series = Backlog(), cache(lambda key: Series(key, out))

    def must_run(stage: str, key: str) -> bool:
        match stage:
            case "check_trials":
                return not all(is_whole(out / shard_trials(shard)) for shard in plan["shards"])
            case "fit":
                return _add_recorded(backlog, plan, key, out)
            case "recover":
                return _add_simulated(backlog, plan, key, series)
            case "publish" if not Manifest(out).shows(plan):
                return True
        return not _has_whole_files(stage, key, out)

    for stage, jobs in plan["jobs"].items():
        backlog.jobs[stage] = [key for key in jobs if must_run(stage, key)]
    return backlog


def settle_receipts(plan: Plan, backlog: Backlog, out: Path) -> None:
    """Leave a receipt for just the jobs that need not run, which is how Snakemake can tell."""
    for stage, jobs in plan["jobs"].items():
        pending = set(backlog.jobs[stage])
        for key in jobs:
            path = out / receipt(stage, key)
            if key in pending:
                path.unlink(missing_ok=True)
            elif stage in STORING_STAGES and read_record(path) is None:
                write_record(path, {})


def _has_whole_files(stage: str, key: str, out: Path) -> bool:
    sizes, folder = read_record(out / receipt(stage, key)), out / job_folder(stage, key)
    return sizes is not None and all(
        (folder / name).is_file() and (folder / name).stat().st_size == size
        for name, size in sizes.items()
    )


def _add_recorded(backlog: Backlog, plan: Plan, job: str, out: Path) -> bool:
    files = backlog.files
    for shard in (plan["shards"][one] for one in plan["jobs"]["fit"][job]["shards"]):
        for keys in shard["fits"].values():
            for name, key in zip(plan["strategies"], keys, strict=True):
                if not has_recorded_fit(key, out):
                    backlog.absent[key] = []
                    backlog.recorded_rounds[name] += shard["rounds"]
                    backlog.files += 2
    return backlog.files > files


def _add_simulated(backlog: Backlog, plan: Plan, job: str, series: Callable[[str], Series]) -> bool:
    details, files = plan["jobs"]["recover"][job], backlog.files
    design = plan["designs"][details["design"]]
    for generator, first, stop in details["parts"]:
        keys = design["keys"][generator]
        names = {
            key: name
            for fits in keys["fits"].values()
            for name, key in zip(plan["strategies"], fits, strict=True)
        }
        for key, name in names.items():
            for players in series(key).absent(range(first, stop)):
                backlog.absent[key].append(players)
                backlog.simulated_players[name] += len(players)
                backlog.simulated_rounds[name] += len(players) * design["rounds"]
                backlog.files += 1
        for key in filter(None, keys["posteriors"].values()):
            backlog.files += len(series(key).absent(range(first, min(stop, POOL_PLAYERS))))
    return backlog.files > files
