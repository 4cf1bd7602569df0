"""Decide a run's jobs, and give each a key that changes when its result could."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from importlib.metadata import version
from itertools import pairwise
from pathlib import Path
from platform import python_version
from typing import Any

from tomfit.fingerprints import file_sha256, fingerprint, package_fingerprint, source_fingerprint
from tomfit.inference.evidence.tasks import ROUNDS_OF_OVERHEAD
from tomfit.pipeline.config import Config
from tomfit.pipeline.execution.sizing import MOST_JOBS, Cost, Sizing, sampling_cost
from tomfit.pipeline.folder import PRODUCTS, PUBLISHED_STAGES, Plan
from tomfit.pipeline.keys import SAMPLER_LIBRARIES, Keys, simulated_keys
from tomfit.pipeline.model_code import MODEL_CODE
from tomfit.pipeline.recovery.recorded import distinct_schedules
from tomfit.pipeline.shards import batch_shards, cut_into_shards
from tomfit.pipeline.study import Study, load_study
from tomfit.tables import FORMAT_VERSION
from tomfit.tiger.hierarchy.settings import require_sampler
from tomfit.validation.worlds import recorded_schedules

_LIBRARIES = ["tomfit", "numpy", "scipy", "numba", "pandas", "dask", "snakemake"]
_SUBJECTS_WITHOUT_DATA = 30

Needs = list[tuple[str, str]]


class _Jobs:
    def __init__(self) -> None:
        self.by_stage: dict[str, dict[str, Any]] = {stage: {} for stage in PRODUCTS}

    def add(
        self,
        stage: str,
        needs: Needs,
        inputs: object = None,
        *,
        after: Sequence[tuple[str, str]] = (),
        cost: Cost | None = None,
        follows_source: bool = True,
        **details: object,
    ) -> Needs:
        """Add a job. Its key covers the jobs it needs, its details and its other inputs.

        It also waits for the jobs in `after`. These fill the store, so `inputs` must give the keys
        that it reads there: how their work was cut then leaves its own key alone.
        """
        # Most jobs are cheap once the store is full, and simply follow any change to tomfit.
        key = fingerprint(follows_source and package_fingerprint(), needs, inputs, details)
        self.by_stage[stage][key] = {"needs": [*needs, *after], **details}
        if cost:
            self.by_stage[stage][key]["cost"] = asdict(cost)
        return [(stage, key)]

    def of(self, *stages: str) -> Needs:
        return [(stage, key) for stage in stages for key in self.by_stage[stage]]


def make_plan(config_path: Path, config: Config, submits_jobs: bool = False) -> Plan:
    """Check the trials, and lay out the jobs, for this machine or for Slurm. Nothing is written."""
    config.check_own_strategies()
    if config.hierarchy:
        require_sampler()
    libraries = _LIBRARIES + SAMPLER_LIBRARIES * bool(config.hierarchy)
    study = load_study(config_path, config) if config.data else None
    sources = study.sources if study else []
    provenance = {
        "config": config.model_dump(mode="json"),
        "inputs": {source.name: file_sha256(Path(source.path)) for source in sources},
        "strategy_sources": config.strategy_sources,
        "seed": config.seed,
        "versions": {"python": python_version()} | {name: version(name) for name in libraries},
        "source": package_fingerprint(),
    }
    jobs, keys, sizing = _Jobs(), Keys(config), Sizing.of(config, submits_jobs)
    recorded: Plan = {"data": None, "shards": {}, "recorded_causes": {}}
    if study:
        recorded = _add_analysis(jobs, keys, sizing, study)
    data = recorded["data"]
    designs = [
        _add_design(jobs, keys, sizing, config, index, data) for index in range(len(config.designs))
    ]
    if designs:
        jobs.add("collect", jobs.of("assess"))
    results = jobs.of("combine", "compare", "tiger", "collect")
    jobs.add("report", results, (provenance, data), after=jobs.of("check_trials"))
    jobs.add("publish", jobs.of(*PUBLISHED_STAGES))
    return {
        "format_version": FORMAT_VERSION,
        "config": config.model_dump(mode="json", exclude_unset=True),
        "execution": config.execution.model_dump() | {"submits_jobs": submits_jobs},
        "strategies": config.names,
        "sources": [asdict(source) for source in sources],
        **recorded,
        "designs": designs,
        "model_code": source_fingerprint(*MODEL_CODE),
        "provenance": provenance,
        "jobs": jobs.by_stage,
    }


def _add_analysis(jobs: _Jobs, keys: Keys, sizing: Sizing, study: Study) -> Plan:
    """Add the jobs on recorded trials, and return the parts of the plan that describe those."""
    config, trials, game = study.config, study.trials.frame, study.config.built_game
    wants_fits = any(design.uses_fits for design in config.designs)
    # In the Tiger Task, partners are subjects themselves.
    is_tiger = config.game == "tiger"
    players = ["subject", "opponent"] if wants_fits and not is_tiger else study.data.players
    causes = {strategy.name: keys.fit(strategy) for strategy in config.built_strategies}
    rounds = {shard: len(rows) for shard, rows in sorted(cut_into_shards(trials).items())}
    shards = {
        shard: {
            "rounds": rounds[shard],
            "fits": {
                player: [fingerprint(shard, player, one) for one in causes.values()]
                for player in players
            },
        }
        for shard in rounds
    }
    checked = jobs.add("check_trials", [], list(shards))
    for batch in batch_shards(
        rounds, sizing.job_rounds(len(trials) * len(players)) // len(players)
    ):
        sizes = [rounds[shard] for shard in batch]
        cost = sizing.cost(sum(sizes) * len(players), longest=max(sizes))
        inputs = [shards[shard] for shard in batch]
        jobs.add("fit", [], inputs, after=checked, cost=cost, shards=batch)
    inputs_of_all = shards, study.data.players
    jobs.add("combine", checked, inputs_of_all, after=jobs.of("fit"), wants_fits=wants_fits)
    jobs.add(
        "compare", jobs.of("combine"), (config.bms.prior, [*config.families.items()], config.seed)
    )
    if is_tiger:
        _add_tiger(jobs, keys, config, list(shards), len(trials))
    units = game.units(trials, study.data.players[0])
    data = {
        "notes": study.trials.notes,
        "overview": game.overview(trials).to_dict("list"),
        "schedules": distinct_schedules(recorded_schedules(units.histories)),
        "subjects": int(units.names.value_counts(["group", "condition"]).median()),
        "fits": fingerprint(list(shards), study.data.players[0], causes),
    }
    return {"data": data, "shards": shards, "recorded_causes": causes}


def _add_tiger(jobs: _Jobs, keys: Keys, config: Config, shards: list[str], steps: int) -> None:
    checked = jobs.of("check_trials")
    if hierarchy := config.hierarchy:
        cost = sampling_cost(hierarchy, steps)
        for fit in hierarchy.specs():
            inputs = shards, hierarchy.sampling, keys.hierarchy(fit["belief"])
            jobs.add("sample", [], inputs, after=checked, cost=cost, follows_source=False, fit=fit)
    settings = config.bms.prior, config.seed, config.tiger.model_dump()
    jobs.add("tiger", jobs.of("combine", "sample"), settings, after=checked)


def _add_design(
    jobs: _Jobs, keys: Keys, sizing: Sizing, config: Config, index: int, data: Plan | None
) -> Plan:
    design = config.designs[index]
    study, taken = design.study, None
    rounds = (design.rounds or 0) * study.blocks
    if data and design.uses_data:
        taken = data["fits" if design.uses_fits else "schedules"]
        rounds = rounds or max(sum(block[1] for block in one) for one, _ in data["schedules"])
    fit_causes = {
        str(reading): {one.name: keys.fit(one) for one in config.strategies_under(reading)}
        for reading in design.readings
    }
    worlds = [(one.strategy.name, keys.world(design, one, taken)) for one in design.generators]
    series = [
        simulated_keys(world, name if one.strategy.parameters else None, fit_causes)
        for one, (name, world) in zip(design.generators, worlds, strict=True)
    ]

    # Players are taken in one line, generator after generator, and the line is cut into jobs.
    total, simulations = len(series) * study.players, []
    each = (rounds + ROUNDS_OF_OVERHEAD) * len(design.readings)
    count = math.ceil(total * each / sizing.job_rounds(total * each))
    # Equal jobs, in fours, leave no core of a laptop idle while the last one runs.
    count = 1 if count == 1 else min(4 * math.ceil(count / 4), total, MOST_JOBS)
    needs = jobs.of("combine") if design.uses_data else []
    digest = fingerprint(series)
    for first, stop in pairwise(total * job // count for job in range(count + 1)):
        parts = [
            (generator, max(first - start, 0), min(stop - start, study.players))
            for generator, start in enumerate(range(0, total, study.players))
            if first < start + study.players and start < stop
        ]
        cost = sizing.cost((stop - first) * each, longest=rounds)
        simulations += jobs.add("recover", needs, digest, cost=cost, design=index, parts=parts)
    settings = config.model_dump(mode="json", exclude={"data", "execution", "report", "hierarchy"})
    subjects = study.subjects or [data["subjects"] if data else _SUBJECTS_WITHOUT_DATA]
    inputs = digest, settings, [*config.families.items()]
    jobs.add("assess", [], inputs, after=simulations, design=index, subjects=subjects)
    return {
        "keys": series,
        "rounds": rounds,
        "players": study.players,
        "worlds": worlds,
        "fit_causes": fit_causes,
    }
