"""Count the fits that the store lacks, and estimate what a run would cost."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from tomfit.config.model import Config
from tomfit.inference.evidence.grid import ROUNDS_OF_OVERHEAD
from tomfit.store.run import Run
from tomfit.workflow.folder.damage import is_sound
from tomfit.workflow.folder.layout import WORK
from tomfit.workflow.timing import seconds_a_round

# What a run's Pythons and their imports take, and then each job. One on Slurm starts its own.
_START_SECONDS, _JOB_SECONDS, _SUBMITTED_JOB_SECONDS = 4, 0.3, 4
_SUBMITTED_RULES = ("fit", "switch", "recover", "sample")
# Measured on results of matching pennies: a fit's row in Parquet, and a file's own size.
_BYTES_A_SIMULATED_FIT = 26
_BYTES_A_RECORDED_ROUND = 4
_BYTES_A_FILE = 4096


class AbsentFits:
    def __init__(self, run: Run, out: Path) -> None:
        # By the name of the fitted strategy.
        self.recorded_rounds = Counter[str]()
        self.simulated_players = Counter[str]()
        self.simulated_rounds = Counter[str]()
        # By key of the store: the simulated players that it lacks, or range(1) for a shard's fit.
        self.gaps: dict[str, list[range]] = {}
        for workload in run.all_workloads:
            for cohort in workload.cohorts:
                for fit, gaps in workload.absent(cohort, out).items():
                    self.gaps[fit.key] = gaps
                    if not workload.is_simulated:
                        self.recorded_rounds[fit.strategy] += cohort.rounds
                    elif not fit.is_posterior:
                        players = sum(map(len, gaps))
                        self.simulated_players[fit.strategy] += players
                        self.simulated_rounds[fit.strategy] += players * cohort.rounds

    @property
    def disk_bytes(self) -> int:
        simulated = _BYTES_A_SIMULATED_FIT * self.simulated_players.total()
        recorded = _BYTES_A_RECORDED_ROUND * self.recorded_rounds.total()
        return simulated + recorded + _BYTES_A_FILE * sum(map(len, self.gaps.values()))


def analyses_cost(run: Run, config: Config, out: Path) -> tuple[float, float]:
    """Return the seconds and the bytes of the analyses' own jobs that are still to run."""
    costs = [
        analysis.own_cost(config, run)
        for analysis in config.analyses
        if not is_sound(out / WORK / analysis.name / run.keys[analysis.name], out)
    ]
    return sum(seconds for seconds, _ in costs), sum(size for _, size in costs)


def cpu_seconds(
    run: Run, config: Config, out: Path, absent: AbsentFits, jobs: Mapping[str, int]
) -> float:
    cases = [
        estimate(config, case)
        for analysis in config.analyses
        for rule, estimate in analysis.cpu_seconds.items()
        for key, case in run.cases[rule].items()
        if not is_sound(out / WORK / rule / key, out)
    ]
    fitting = _fitting_seconds(run, config, absent) if absent.gaps else 0
    submitted = sum(jobs.get(rule, 0) for rule in _SUBMITTED_RULES) if run.submits_jobs else 0
    overhead = _JOB_SECONDS * sum(jobs.values()) + _SUBMITTED_JOB_SECONDS * submitted
    return _START_SECONDS + overhead + sum(cases) + fitting


def _fitting_seconds(run: Run, config: Config, absent: AbsentFits) -> float:
    rounds = _typical_rounds(run)
    work = {
        name: absent.recorded_rounds[name] * (1 + ROUNDS_OF_OVERHEAD / rounds)
        + absent.simulated_rounds[name]
        + ROUNDS_OF_OVERHEAD * absent.simulated_players[name]
        for name in run.fit_causes
    }
    lacking = [name for name in work if work[name]]
    rates = seconds_a_round(config, lacking, rounds)
    return sum(rate * work[name] for name, rate in rates.items())


def _typical_rounds(run: Run) -> int:
    """Return about how many rounds a player has."""
    lengths: list[float] = [
        workload.cohorts[0].rounds for workload in run.all_workloads if workload.is_simulated
    ]
    if run.units:
        lengths.append(sum(run.shards.values()) / run.units)
    return max(1, round(float(np.mean(lengths))))
