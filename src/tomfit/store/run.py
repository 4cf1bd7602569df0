"""The record of a run: its settings, and the keys that name its files.

It holds no jobs and no edges, which are the rules' own. Jobs read it so that all see the same
settings, whatever happens to the config file meanwhile.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ValidationError

from tomfit.store.workloads import Causes, Workload

RUN = Path("work", "run.json")

# What one value of a rule's wildcard `key` stands for, like a row of a sample sheet.
Case = dict[str, Any]


class Run(BaseModel):
    # As it was written. The provenance has it with every default.
    config: dict[str, Any]
    provenance: dict[str, Any]
    model_code: str
    submits_jobs: bool

    # The files of trials, what reading them showed, and each shard's rounds by its hash.
    sources: list[dict[str, Any]]
    notes: list[str]
    overview: dict[str, list[Any]]
    shards: dict[str, int]
    # How many subjects there are, each counted once for each of her conditions.
    units: int
    # A heading and the orders of the blocks, where they were put in order.
    block_order: list[str] = []
    # Which subjects played each other, and the covariates in pandas' "tight" form.
    pairs: dict[str, int] = {}
    covariates: dict[str, Any] = {}

    # By the name of each analysis that applies. The keys have one for the report too.
    keys: dict[str, str]
    results: dict[str, list[str]]
    for_report: dict[str, list[str]]
    # By the name of every analysis.
    tables: dict[str, list[str]]
    # By rule, and then by key.
    cases: dict[str, dict[str, Case]]
    workloads: dict[str, dict[str, Workload]]

    @classmethod
    def of(cls, record: object) -> Self | None:
        """Read a record. One that is absent, damaged or in another release's form gives None."""
        try:
            return cls.model_validate(record)
        except ValidationError:
            return None

    @property
    def execution(self) -> dict[str, Any]:
        return self.provenance["config"]["execution"]

    @property
    def result_names(self) -> list[str]:
        results = [name for names in self.results.values() for name in names]
        return [*results, "report.html", "references.bib"]

    @property
    def all_workloads(self) -> list[Workload]:
        return [workload for by_key in self.workloads.values() for workload in by_key.values()]

    @property
    def fit_causes(self) -> dict[str, Causes]:
        """What the fits depend on besides the players, by strategy or challenger."""
        return {name: causes for each in self.all_workloads for name, causes in each.causes.items()}

    @property
    def job_keys(self) -> set[str]:
        by_rule: list[Mapping[str, object]] = [*self.cases.values(), *self.workloads.values()]
        return {*self.keys.values(), *(key for by_key in by_rule for key in by_key)}
