"""Decide a run's jobs, and give each a key that changes when its result could."""

import math
from dataclasses import asdict
from importlib.metadata import version
from itertools import pairwise
from pathlib import Path
from platform import python_version
from typing import Any

from tomfit.data.overview import overview
from tomfit.data.units import units_of
from tomfit.fingerprints import file_sha256, fingerprint, source_fingerprint
from tomfit.inference.evidence.tasks import ROUNDS_OF_OVERHEAD
from tomfit.pipeline.config import Config
from tomfit.pipeline.folder import FORMAT_VERSION, PRODUCTS, PUBLISHED_STAGES, Plan
from tomfit.pipeline.keys import recorded_key, simulated_keys
from tomfit.pipeline.recovery.recorded import distinct_schedules
from tomfit.pipeline.shards import cut_into_shards
from tomfit.pipeline.study import Study, load_study
from tomfit.validation.worlds import recorded_schedules

_LIBRARIES = ["tomfit", "numpy", "scipy", "numba", "pandas", "dask", "snakemake"]
_SUBJECTS_WITHOUT_DATA = 30

Needs = list[tuple[str, str]]


class _Jobs:
    def __init__(self) -> None:
        self.by_stage: dict[str, dict[str, Any]] = {stage: {} for stage in PRODUCTS}

    def add(self, stage: str, needs: Needs, inputs: object = None, **details: object) -> Needs:
        """Add a job. Its key covers the jobs it needs, its details and its other inputs."""
        # A job is cheap when the store has its fits, so each simply follows any change to tomfit.
        key = fingerprint(source_fingerprint("."), needs, inputs, details)
        self.by_stage[stage][key] = {"needs": needs, **details}
        return [(stage, key)]

    def of(self, *stages: str) -> Needs:
        return [(stage, key) for stage in stages for key in self.by_stage[stage]]


def make_plan(config_path: Path, config: Config) -> Plan:
    """Check the trials, and lay out the jobs. Nothing is written."""
    config.check_own_strategies()
    study = load_study(config_path, config) if config.data else None
    sources = study.sources if study else []
    provenance = {
        "config": config.model_dump(mode="json"),
        "inputs": {source.name: file_sha256(Path(source.path)) for source in sources},
        "strategy_sources": config.strategy_sources,
        "seed": config.seed,
        "versions": {"python": python_version()} | {name: version(name) for name in _LIBRARIES},
    }
    jobs = _Jobs()
    data = _add_analysis(jobs, study) if study else None
    designs = [_add_design(jobs, config, index, data) for index in range(len(config.designs))]
    if designs:
        jobs.add("collect", jobs.of("assess"))
    jobs.add("report", jobs.of("combine", "compare", "collect"), (provenance, data))
    jobs.add("publish", jobs.of(*PUBLISHED_STAGES))
    return {
        "format_version": FORMAT_VERSION,
        "config": config.model_dump(mode="json", exclude_unset=True),
        "sources": [asdict(source) for source in sources],
        "data": data,
        "designs": designs,
        "provenance": provenance,
        "jobs": jobs.by_stage,
    }


def _add_analysis(jobs: _Jobs, study: Study) -> dict[str, Any]:
    """Add the jobs on recorded trials, and return what other jobs need to know of them."""
    config, trials, game = study.config, study.trials.frame, study.config.built_game
    wants_fits = any(design.uses_fits for design in config.designs)
    players = ["subject", "opponent"] if wants_fits else study.data.players
    shards = cut_into_shards(trials, config.execution.shard_rounds)
    for shard in sorted(shards):
        jobs.by_stage["check_trials"][shard] = {"needs": []}
        fits = {
            player: [recorded_key(config, shard, player, one) for one in config.built_strategies]
            for player in players
        }
        jobs.add("fit", [("check_trials", shard)], fits=fits, rounds=len(shards[shard]))
    jobs.add("combine", jobs.of("fit"), study.data.players, wants_fits=wants_fits)
    jobs.add(
        "compare", jobs.of("combine"), (config.bms.prior, [*config.families.items()], config.seed)
    )
    (units,) = units_of(trials, game, study.data.players[:1])
    return {
        "notes": study.trials.notes,
        "overview": overview(trials, game).to_dict("list"),
        "schedules": distinct_schedules(recorded_schedules(units.histories)),
        "subjects": int(units.names.value_counts(["group", "condition"]).median()),
        # What was fitted, however it was cut into shards.
        "fits": fingerprint(
            list(cut_into_shards(trials, len(trials))),
            sorted(
                recorded_key(config, "", study.data.players[0], one)
                for one in config.built_strategies
            ),
        ),
    }


def _add_design(
    jobs: _Jobs, config: Config, index: int, data: dict[str, Any] | None
) -> dict[str, Any]:
    design = config.designs[index]
    study, taken = design.study, None
    rounds = (design.rounds or 0) * study.blocks
    if data and design.uses_data:
        taken = data["fits" if design.uses_fits else "schedules"]
        rounds = rounds or max(sum(block[1] for block in one) for one, _ in data["schedules"])
    keys = [simulated_keys(config, design, generator, taken) for generator in design.generators]

    # Players are taken in one line, generator after generator, and the line is cut into jobs.
    total, simulations = len(keys) * study.players, []
    count = math.ceil(total * (rounds + ROUNDS_OF_OVERHEAD) / config.execution.shard_rounds)
    # Equal jobs, in fours, leave no core of a laptop idle while the last one runs.
    count = 1 if count == 1 else min(4 * math.ceil(count / 4), total)
    for first, stop in pairwise(total * job // count for job in range(count + 1)):
        parts = [
            (generator, max(first - start, 0), min(stop - start, study.players))
            for generator, start in enumerate(range(0, total, study.players))
            if first < start + study.players and start < stop
        ]
        needs = jobs.of("combine") if design.uses_data else []
        simulations += jobs.add("recover", needs, keys, design=index, parts=parts)
    settings = config.model_dump(mode="json", include={"bms", "recovery", "plan", "strategies"})
    subjects = study.subjects or [data["subjects"] if data else _SUBJECTS_WITHOUT_DATA]
    jobs.add("assess", simulations, (settings, [*config.families]), design=index, subjects=subjects)
    return {"keys": keys, "rounds": rounds}
