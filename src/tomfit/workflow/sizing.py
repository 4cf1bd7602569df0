"""How the rules that fit are cut into jobs, and what each job asks for.

Snakemake knows its executor only after it has read the rules, so all of this is worked out when it
first asks.
"""

from functools import cached_property
from pathlib import Path
from typing import Any

from tomfit.store.run import Run
from tomfit.workflow.cluster.resources import Cost, fitting_cost, job_rounds
from tomfit.workflow.cutting import AbsentRounds, finished_parts, part_name, part_named
from tomfit.workflow.folder.damage import SIZES
from tomfit.workflow.folder.layout import WORK

_LOCAL_JOB_ROUNDS = 2_000_000


class Sizing:
    def __init__(self, run: Run, out: Path, cores: int, forced: set[str]) -> None:
        self._run, self._out, self._cores, self._forced = run, out, cores, forced
        self._parts: dict[tuple[str, str], list[str]] = {}
        self._absent: dict[tuple[str, str, bool], AbsentRounds] = {}

    def parts(self, rule: str, key: str) -> list[str]:
        """Return the values of the wildcard `part` for one workload."""
        if (rule, key) not in self._parts:
            workload = self._run.workloads[rule][key]
            # A finished workload keeps its parts, or it would be gone through again.
            parts = (
                [] if rule in self._forced else finished_parts(self._out / WORK / rule, workload)
            )
            is_timed = self._run.submits_jobs and not self._run.execution["job_rounds"]
            parts = parts or self._absent_rounds(rule, key, is_timed).cut(self._job_rounds)
            self._parts[rule, key] = [part_name(part) for part in parts]
        return self._parts[rule, key]

    def threads(self, rule: str) -> int:
        if self._run.submits_jobs:
            return self._run.execution["job_cores"]
        if self._run.execution["dask"]:
            return 1
        # Jobs fill the cores first; Dask's threads take what they leave.
        return max(1, self._cores // max(1, self._pending[rule]))

    def cost(self, rule: str, wildcards: Any) -> Cost:
        if rule not in self._run.workloads:
            case = self._run.cases[rule][wildcards.key]
            return Cost(case["cpu_seconds"], case["megabytes"])
        workload, part = self._run.workloads[rule][wildcards.key], part_named(wildcards.part)
        if self._is_done(rule, wildcards.key, wildcards.part):
            return Cost(0, 0)
        longest = max(workload.cohorts[position].rounds for position in workload.within(part))
        rounds = self._absent_rounds(rule, wildcards.key, is_timed=True).within(part)
        further = workload.megabytes_a_thread * self.threads(rule)
        return fitting_cost(rounds, longest, self._seconds_a_round, further)

    @cached_property
    def _pending(self) -> dict[str, int]:
        return {
            rule: sum(
                not self._is_done(rule, key, part)
                for key in by_key
                for part in self.parts(rule, key)
            )
            for rule, by_key in self._run.workloads.items()
        }

    def _is_done(self, rule: str, key: str, part: str) -> bool:
        folder = self._out / WORK / rule / f"{key}_{part}"
        return rule not in self._forced and (folder / SIZES).exists()

    def _absent_rounds(self, rule: str, key: str, is_timed: bool) -> AbsentRounds:
        """Timed, each strategy counts by its cost. Some simulated players need no challengers."""
        if (rule, key, is_timed) not in self._absent:
            seconds = self._seconds if is_timed else {}
            shares = {name: rate / self._seconds_a_round for name, rate in seconds.items()}
            self._absent[rule, key, is_timed] = AbsentRounds(
                self._run.workloads[rule][key], self._out, rule in self._forced, shares
            )
        return self._absent[rule, key, is_timed]

    @cached_property
    def _job_rounds(self) -> int:
        if given := self._run.execution["job_rounds"]:
            return given
        if self._run.submits_jobs:
            return job_rounds(self._run.execution, self._seconds_a_round)
        return _LOCAL_JOB_ROUNDS

    @property
    def _seconds_a_round(self) -> float:
        return sum(self._seconds.values())

    @cached_property
    def _seconds(self) -> dict[str, float]:
        """For a round under each strategy. It is measured only when Slurm must be told."""
        from tomfit.config.model import Config
        from tomfit.workflow.timing import seconds_a_round

        config = Config.from_run(self._run)
        rates = seconds_a_round(config, [*self._run.fit_causes])
        return {name: max(rate, 1e-9) for name, rate in rates.items()}
