"""What a run still has to fit."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from tomfit.pipeline.config import Config
from tomfit.pipeline.folder import Plan, products
from tomfit.pipeline.recovery.assessment import POOL_PLAYERS
from tomfit.pipeline.store import Series, is_whole, recorded_fit

# Measured on results of matching pennies: a fit's row in Parquet, and a file's own size.
_BYTES_A_SIMULATED_FIT = 26
_BYTES_A_RECORDED_ROUND = 4
_BYTES_A_FILE = 4096


@dataclass
class Backlog:
    """By the name of the fitted strategy."""

    recorded_rounds: Counter[str] = field(default_factory=Counter)
    simulated_players: Counter[str] = field(default_factory=Counter)
    simulated_rounds: Counter[str] = field(default_factory=Counter)
    files: int = 0
    # The (stage, key) of each job that has fits to make.
    jobs: set[tuple[str, str]] = field(default_factory=set)

    @property
    def disk_bytes(self) -> int:
        simulated = _BYTES_A_SIMULATED_FIT * self.simulated_players.total()
        recorded = _BYTES_A_RECORDED_ROUND * self.recorded_rounds.total()
        return simulated + recorded + _BYTES_A_FILE * self.files


def find_backlog(plan: Plan, config: Config, out: Path) -> Backlog:
    backlog = Backlog()
    for key, job in plan["jobs"]["fit"].items():
        for fits in job["fits"].values():
            for name, fit in zip(config.names, fits, strict=True):
                if not all(is_whole(out / path) for path in recorded_fit(fit).values()):
                    backlog.recorded_rounds[name] += job["rounds"]
                    backlog.files += 2
                    backlog.jobs.add(("fit", key))
    for key, job in plan["jobs"]["recover"].items():
        design = plan["designs"][job["design"]]
        for generator, first, stop in job["parts"]:
            keys = design["keys"][generator]
            names = {
                fit: name
                for fits in keys["fits"].values()
                for name, fit in zip(config.names, fits, strict=True)
            }
            for fit, name in names.items():
                for players in Series(fit, out).absent(range(first, stop)):
                    backlog.simulated_players[name] += len(players)
                    backlog.simulated_rounds[name] += len(players) * design["rounds"]
                    backlog.files += 1
                    backlog.jobs.add(("recover", key))
            pooled = range(first, min(stop, POOL_PLAYERS))
            if any(Series(one, out).absent(pooled) for one in keys["posteriors"].values() if one):
                backlog.jobs.add(("recover", key))
    return backlog


def reopen_damaged_jobs(plan: Plan, out: Path) -> None:
    """Remove what would let Snakemake take a job for done when its files are lost or cut short."""
    unfinished = find_backlog(plan, Config.from_plan(plan), out).jobs
    for stage, jobs in plan["jobs"].items():
        for key in jobs:
            for path in (out / name for name in products(stage, key)):
                if (stage, key) in unfinished or (path.suffix == ".parquet" and not is_whole(path)):
                    path.unlink(missing_ok=True)
