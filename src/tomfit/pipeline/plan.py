"""Decide a run's jobs, and give each a key that changes when its result could."""

from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from platform import python_version
from typing import Any

import pandas as pd

from tomfit.data.overview import overview
from tomfit.data.units import units_of
from tomfit.fingerprints import file_sha256, fingerprint, source_fingerprint
from tomfit.games.matrix import MatrixGame
from tomfit.pipeline.config import Config
from tomfit.pipeline.folder import FORMAT_VERSION, PRODUCTS, PUBLISHED_STAGES, Plan
from tomfit.pipeline.shards import cut_into_shards
from tomfit.pipeline.study import load_study
from tomfit.validation.recovery import Design, design_like, design_of_length

# Snakemake cannot see a change in imported code, so each stage's key covers the code it runs.
_MODEL_CODE = ("compiled.py", "games", "strategies", "play", "inference/evidence")
_FIT_CODE = (*_MODEL_CODE, "inference/intervals.py", "pipeline/models.py", "pipeline/dask_tasks.py")
_CODE = {
    "fit": (*_FIT_CODE, "data/units.py", "pipeline/fitting.py"),
    "recover": (*_FIT_CODE, "validation"),
}
_LIBRARIES = ["tomfit", "numpy", "scipy", "numba", "pandas", "dask", "snakemake"]


class _Jobs:
    def __init__(self) -> None:
        self.by_stage: dict[str, dict[str, Any]] = {stage: {} for stage in PRODUCTS}

    def add(
        self, stage: str, needs: list[tuple[str, str]], inputs: object = None, **details: object
    ) -> None:
        """Add a job. Its key covers the jobs it needs, its details and its other inputs."""
        # The cheap stages simply follow every change to tomfit.
        code = source_fingerprint(*_CODE.get(stage, (".",)), f"pipeline/stages/{stage}.py")
        key = fingerprint(FORMAT_VERSION, code, needs, inputs, details)
        self.by_stage[stage][key] = {"needs": needs, **details}

    def of(self, *stages: str) -> list[tuple[str, str]]:
        return [(stage, key) for stage in stages for key in self.by_stage[stage]]


def make_plan(config_path: Path) -> Plan:
    """Check the config and its trials, and lay out the jobs. Nothing is written."""
    study = load_study(config_path)
    config, trials = study.config, study.trials.frame
    provenance = {
        "config": config.model_dump(mode="json"),
        "inputs": {source.name: file_sha256(Path(source.path)) for source in study.sources},
        "strategy_sources": config.strategy_sources,
        "seed": config.seed,
        "versions": {"python": python_version()} | {name: version(name) for name in _LIBRARIES},
    }

    read = {
        "notes": study.trials.notes,
        "overview": overview(trials, config.built_game).to_dict("list"),
    }

    jobs = _Jobs()
    for shard in sorted(cut_into_shards(trials, config.execution.shard_rounds)):
        jobs.by_stage["check_trials"][shard] = {"needs": []}
        for name in config.strategies:
            inputs = _fit_inputs(config, name), config.data.players
            jobs.add("fit", [("check_trials", shard)], inputs, strategy=name)
    jobs.add("combine", jobs.of("fit"))
    jobs.add(
        "compare",
        jobs.of("combine"),
        (config.bms.prior, list(config.families.items()), config.seed),
    )
    design = _add_recovery(jobs, config, trials)
    jobs.add("report", jobs.of("combine", "compare", "confusion"), (provenance, read))
    jobs.add("publish", jobs.of(*PUBLISHED_STAGES))
    return {
        "format_version": FORMAT_VERSION,
        "config": config.model_dump(mode="json", exclude_unset=True),
        "sources": [asdict(source) for source in study.sources],
        "data": read,
        "design": asdict(design) if design else None,
        "provenance": provenance,
        "jobs": jobs.by_stage,
    }


def _add_recovery(jobs: _Jobs, config: Config, trials: pd.DataFrame) -> Design | None:
    recovery = config.recovery
    if recovery is None:
        return None
    if recovery.rounds:
        design = design_of_length(recovery.rounds)
    else:
        sides = units_of(trials, config.built_game, config.data.players)
        design = design_like(units.histories for units in sides)
    fitted = [_fit_inputs(config, name) for name in [*config.strategies, recovery.opponent]]
    inputs = fingerprint(fitted, asdict(design), config.seed)
    batch = max(1, config.execution.shard_rounds // (9 * design.most_rounds))
    for generator in config.strategies:
        for first in range(0, recovery.players, batch):
            players = first, min(first + batch, recovery.players)
            jobs.add("recover", [], inputs, generator=generator, players=players)
    jobs.add("confusion", jobs.of("recover"))
    return design


def _fit_inputs(config: Config, name: str) -> object:
    strategy = config.strategy(name)
    game = _describe_game(config.built_game)
    return strategy.name, repr(strategy.parameters), strategy.variant, config.tolerance, game


def _describe_game(game: MatrixGame) -> object:
    return game.roles, [(seat.actions, seat.payoffs.tolist()) for seat in game.seats]
