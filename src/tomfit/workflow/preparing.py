"""Check a config's trials, and work out the keys that name a run's files. Nothing is written."""

from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from platform import python_version
from typing import Any

import pandas as pd

from tomfit.analyses.analysis import Analysis, Inputs, Work
from tomfit.config.analyses import ANALYSES
from tomfit.config.model import Config
from tomfit.config.study import load_study
from tomfit.data.block_order import order_in_words
from tomfit.data.paths import Source
from tomfit.data.units import first_rows
from tomfit.fingerprints import file_sha256, fingerprint, package_fingerprint
from tomfit.store.model_code import model_fingerprint
from tomfit.store.run import Run
from tomfit.store.shards import cut_into_shards

_LIBRARIES = ["tomfit", "numpy", "scipy", "numba", "pandas", "dask", "snakemake"]


def prepare(config_path: Path, config: Config, submits_jobs: bool = False) -> Run:
    config.check_own_strategies()
    sources: list[Source] = []
    notes: list[str] = []
    block_order: list[str] = []
    shards: dict[str, int] = {}
    pairs: dict[str, int] = {}
    trials = overview = values = pd.DataFrame()
    if config.data:
        study = load_study(config_path, config)
        sources, trials, notes = study.sources, study.trials.frame, study.trials.notes
        pairs, values = study.trials.pairs, study.trials.covariates
        block_order = order_in_words(study.trials)
        overview = config.built_game.overview(trials)
        shards = {shard: len(rows) for shard, rows in sorted(cut_into_shards(trials).items())}

    work: dict[str, Work] = {}
    keys: dict[str, str] = {}
    # JSON has no NaN.
    covariates = values.astype(object).where(values.notna(), None).to_dict("tight")
    inputs = Inputs(config, trials, shards, pairs, covariates, work, keys)
    results = {}
    for analysis in config.analyses:
        own = analysis.prepare(inputs)
        keys[analysis.name] = _key(analysis, own, inputs)
        work[analysis.name] = own
        results[analysis.name] = _table_files(analysis) if own.results is None else own.results

    provenance = _provenance(
        config, sources, [name for own in work.values() for name in own.libraries]
    )
    return Run(
        config=config.model_dump(mode="json", exclude_unset=True),
        provenance=provenance,
        model_code=model_fingerprint(config.built_game),
        submits_jobs=submits_jobs,
        sources=[asdict(source) for source in sources],
        notes=notes,
        overview=overview.to_dict("list"),
        shards=shards,
        units=len(first_rows(trials)) if config.data else 0,
        block_order=block_order,
        pairs=pairs,
        covariates=covariates,
        keys=keys | {"report": fingerprint(provenance, notes, overview.to_dict("list"), keys)},
        results=results,
        for_report={name: own.for_report for name, own in work.items()},
        tables={analysis.name: _table_files(analysis) for analysis in ANALYSES},
        cases={rule: dict(cases) for own in work.values() for rule, cases in own.cases.items()},
        workloads={
            rule: dict(by_key) for own in work.values() for rule, by_key in own.workloads.items()
        },
    )


def _table_files(analysis: Analysis) -> list[str]:
    return [f"{name}.parquet" for name in analysis.schemas]


def _key(analysis: Analysis, work: Work, inputs: Inputs) -> str:
    """An analysis is cheap once the store is full, and simply follows any change to tomfit."""
    depends_on = work.depends_on
    if depends_on is None:
        # As text, since the order of a mapping may count.
        settings = inputs.config.model_dump_json(exclude={"execution"})
        data = inputs.shards, inputs.pairs, inputs.covariates
        depends_on = settings, inputs.config.strategy_sources, data, inputs.keys
    cases = {rule: list(by_key) for rule, by_key in work.cases.items()}
    return fingerprint(package_fingerprint(), analysis.name, depends_on, cases)


def _provenance(config: Config, sources: list[Source], libraries: list[str]) -> dict[str, Any]:
    versions = {name: version(name) for name in [*_LIBRARIES, *libraries]}
    return {
        "config": config.model_dump(mode="json"),
        "inputs": {source.name: file_sha256(Path(source.path)) for source in sources},
        "strategy_sources": config.strategy_sources,
        "seed": config.seed,
        "versions": {"python": python_version()} | versions,
        "source": package_fingerprint(),
    }
