"""The record of an analysis: all that the config, the workflow and the report need of it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from tomfit.analyses.findings import Findings, Verdict
from tomfit.analyses.job import Job
from tomfit.analyses.settings import StudySettings
from tomfit.citations import Citation
from tomfit.store.run import Case, Run
from tomfit.store.workloads import Workload
from tomfit.tables import Tables


@dataclass(frozen=True)
class Work:
    """What an analysis has to do in one run."""

    # All that its tables depend on, in a form that JSON holds. Its key covers this, its cases and
    # tomfit's source. None is always safe: it stands for the whole config and the trials.
    depends_on: object = None
    # For its further rules, by rule and key: what the key stands for, or the fits to be stored.
    cases: Mapping[str, Mapping[str, Case]] = field(default_factory=dict)
    workloads: Mapping[str, Mapping[str, Workload]] = field(default_factory=dict)
    # The files that are published. None stands for all its tables.
    results: list[str] | None = None
    # Tables that only the report reads.
    for_report: list[str] = field(default_factory=list)
    # Further libraries whose versions belong in the provenance.
    libraries: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Inputs:
    """What is known before any job runs."""

    # The whole config, which is an instance of every analysis's settings.
    config: Any
    # The checked trials, empty without data, and each shard's rounds by its hash.
    trials: pd.DataFrame
    shards: Mapping[str, int]
    # What the shards lack. A job finds both in its run, so a key must cover those that it uses.
    pairs: Mapping[str, int]
    covariates: Mapping[str, Any]
    # Of the analyses that come earlier in the registry.
    work: Mapping[str, Work]
    keys: Mapping[str, str]


def _nothing(findings: Findings) -> Iterable[Any]:
    return ()


@dataclass(frozen=True)
class Analysis:
    name: str
    # A table without a schema keeps whatever columns it has.
    schemas: Mapping[str, pa.Schema | None]
    # Makes its tables from the inputs that its rule names.
    compute: Callable[[Job], Tables]

    # Those that may not fit in memory. No sentence or figure is made from them.
    large_tables: tuple[str, ...] = ()

    settings: type[StudySettings] = StudySettings
    # Whether `tomfit plan` heeds the keys that those settings add.
    is_used_in_planning: bool = False
    applies: Callable[[Any], bool] = lambda config: config.data is not None
    prepare: Callable[[Inputs], Work] = lambda inputs: Work()
    # What its further rules run, by the name that a rule gives to `run_job`.
    stages: Mapping[str, Callable[[Job], None]] = field(default_factory=dict)
    # For `--dry-run`, by rule: what a case costs under a config.
    cpu_seconds: Mapping[str, Callable[[Any, Case], float]] = field(default_factory=dict)
    # And what its own job costs, in seconds of CPU time and bytes of disk, where that is much.
    own_cost: Callable[[Any, Run], tuple[float, float]] = lambda config, run: (0, 0)

    # Its sentences in the short answer, which opens the report and ends the terminal: doubts that
    # must come first, what it found, by paragraph, and how far to trust that. They must be few,
    # however large the study.
    opening: Callable[[Findings], Iterable[str]] = _nothing
    answer: Callable[[Findings], Iterable[Iterable[str]]] = _nothing
    closing: Callable[[Findings], Iterable[str]] = _nothing
    # By population: how far the answer about the fitted strategies can be believed.
    verdicts: Callable[[Findings], Mapping[tuple[str, ...], Verdict]] = lambda findings: {}
    caveats: Callable[[Findings], Iterable[str]] = _nothing
    # Narrow tables and their captions, printed before the warnings and the answer.
    terminal: Callable[[Findings], Iterable[str | pd.DataFrame]] = _nothing
    methods: Callable[[Findings], Iterable[str]] = _nothing
    # The sources of what it uses under a config. Its methods must cite each.
    references: Callable[[Any], Iterable[Citation]] = lambda config: ()
    # Jinja, or its file. Each macro fills the slot of its name: `section` and others.
    template: str | Path = ""
    # The modules that the template calls. Only the report's job pays for importing Matplotlib.
    helpers: Callable[[], Mapping[str, object]] = dict
    # For strategies and other names that its figures show.
    colours: Mapping[str, str] = field(default_factory=dict)
    # Sections and answers with lower positions come first.
    position: int = 50
