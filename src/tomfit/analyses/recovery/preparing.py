"""Key each design's simulated players, and each design's assessment."""

from collections.abc import Mapping
from dataclasses import astuple
from typing import Any

from tomfit.analyses.analysis import Inputs, Work
from tomfit.analyses.recovery.schemas import table_names
from tomfit.analyses.recovery.settings import RecoverySettings
from tomfit.analyses.recovery.simulation.designs import Design, Generator, SwitchingGenerator
from tomfit.analyses.recovery.simulation.recorded import distinct_schedules
from tomfit.analyses.recovery.simulation.samples import POOL_PLAYERS, Sample, needs_fits, samples_of
from tomfit.analyses.recovery.simulation.sweeps import FITTED
from tomfit.analyses.switching import switching_causes, switching_megabytes
from tomfit.fingerprints import fingerprint, package_fingerprint, source_fingerprint
from tomfit.inference.evidence.grid import ROUNDS_OF_OVERHEAD
from tomfit.store.keys import CODE, fit_causes, hashed, play_causes
from tomfit.store.model_code import model_fingerprint
from tomfit.store.run import Case
from tomfit.store.workloads import SWITCHING_MODEL, Causes, Cohort, Fit, Workload
from tomfit.strategies.tom import OpponentConfidence

# Beside the model code.
SIMULATION_CODE = "analyses/recovery/simulation"
_REDUCING_CODE = "analyses/recovery/reducing.py"
_SUBJECTS_WITHOUT_DATA = 30
# Reading and scoring a stored player takes no longer than fitting so many rounds.
_ROUNDS_OF_READING = 5


def prepare(inputs: Inputs) -> Work:
    config, data = inputs.config, _taken_from_data(inputs)
    # As text, since labels follow the order in which parameters are written.
    settings = config.model_dump_json(include=RecoverySettings.model_fields.keys() - {"data"})
    cases: dict[str, dict[str, Case]] = {"describe": {}, "recover": {}, "assess": {}}
    workloads = _workloads(config, data)
    for index, (design, workload) in enumerate(zip(config.designs, workloads, strict=True)):
        if needs_fits(design):
            cases["describe"][data["fits"]] = {}
        reduced_for = cases["recover"].get(workload.key, {}).get("reduced_for", {})
        if scoring := _scoring(design):
            reduced_for[scoring] = index
        cases["recover"][workload.key] = {
            "design": index,
            "fitted_players": [data["fits"]] if needs_fits(design) else [],
            "schedules": data["schedules"] if design.uses_data else None,
            "reduced_for": reduced_for,
        }
        case = {
            "design": index,
            "workload": workload.key,
            "scoring": scoring,
            "subjects": design.study.subjects or [data["subjects"]],
        }
        key = fingerprint(
            package_fingerprint(),
            case,
            settings,
            design.study.model_dump_json(),
            design.names,
            [*config.families.items()],
        )
        cases["assess"][key] = case
    by_key = {workload.key: workload for workload in workloads}
    results = [f"{name}.parquet" for name in table_names(config.designs)]
    return Work(list(cases["assess"]), cases, {"recover": by_key}, results)


def _scoring(design: Design) -> str | None:
    """Hash what the jobs' scorecards depend on besides the fits, if the design needs any."""
    if design.study.players <= POOL_PLAYERS:
        return None
    return fingerprint(
        package_fingerprint(), design.judgements(), design.labels, design.models.names
    )


def _workloads(config: RecoverySettings, data: dict[str, Any]) -> list[Workload]:
    """Return each design's. Those that need the same fits share their jobs, which score for all."""
    workloads = [_workload(config, design, data) for design in config.designs]
    shared: dict[str, Workload] = {}
    for design, own in zip(config.designs, workloads, strict=True):
        workload = shared.setdefault(own.fits_key, own)
        if (scoring := _scoring(design)) and scoring not in workload.summary_causes:
            workload.summary_causes.append(scoring)
            workload.reading += _ROUNDS_OF_READING * len(design.judgements())
    return [shared[own.fits_key] for own in workloads]


def _taken_from_data(inputs: Inputs) -> dict[str, Any]:
    config = inputs.config
    if config.data is None:
        return {"subjects": _SUBJECTS_WITHOUT_DATA}
    game, player = config.built_game, config.data.players[0]
    units = game.units(inputs.trials, player)
    causes = {strategy.name: fit_causes(strategy, config) for strategy in config.built_strategies}
    code = model_fingerprint(game, SIMULATION_CODE)
    return {
        "subjects": int(units.names.value_counts(["group", "condition"]).median()),
        "schedules": distinct_schedules(game, units.histories),
        "fits": fingerprint(list(inputs.shards), player, causes, code),
    }


def _workload(config: RecoverySettings, design: Design, data: dict[str, Any]) -> Workload:
    samples = samples_of(design)
    is_checked = any(sample.is_checked for sample in samples)
    challengers = config.challengers if is_checked else []
    causes = {
        (strategy.name, confidence): fit_causes(strategy, config)
        for confidence in design.confidences
        for strategy in config.strategies_under(confidence) + challengers
    }
    for confidence in design.confidences if design.switchers else []:
        causes[SWITCHING_MODEL, confidence] = switching_causes(config)
        if confidence != config.opponent_confidence:
            causes[SWITCHING_MODEL, confidence] |= hashed({"its reading of Eq. 8": confidence})
    first = design.confidences[0]
    cohorts = [_cohort(config, sample, causes, data) for sample in samples]
    megabytes = switching_megabytes(config, cohorts[0].rounds) if design.switchers else 0.0
    return Workload(
        is_simulated=True,
        cohorts=cohorts,
        megabytes_a_thread=megabytes,
        causes={name: of_fit for (name, reading), of_fit in causes.items() if reading == first},
        overhead=ROUNDS_OF_OVERHEAD,
        summary_causes=[source_fingerprint(_REDUCING_CODE)],
    )


def _cohort(
    config: RecoverySettings,
    sample: Sample,
    causes: Mapping[tuple[str, OpponentConfidence], Causes],
    data: dict[str, Any],
) -> Cohort:
    design, strategy, taken = sample.design, sample.own_strategy, None
    rounds = (design.rounds or 0) * design.study.blocks
    if design.uses_data:
        taken = data["fits" if design.uses_fits else "schedules"]
        lengths = [sum(block[1] for block in schedule) for schedule, _ in data["schedules"]]
        rounds = rounds or max(lengths)
    world, names = _world_causes(config, design, sample.generator, taken), config.names
    fits = [
        Fit(fingerprint(world, of_fit), fitted, confidence, sample.players)
        for (fitted, confidence), of_fit in causes.items()
        if (
            sample.is_followed
            if fitted == SWITCHING_MODEL
            else sample.is_checked or fitted in names
        )
    ]
    if sample.purpose == "design" and strategy and strategy.parameters and strategy.name in names:
        pooled = min(sample.players, POOL_PLAYERS)
        fits += [
            fit._replace(key=fingerprint(fit.key, "posteriors"), size=pooled, is_posterior=True)
            for fit in fits
            if fit.strategy == strategy.name
        ]
    name = strategy.name if strategy else "players who switch"
    return Cohort(name=name, size=sample.players, rounds=rounds, fits=fits, causes=world)


def _world_causes(
    config: RecoverySettings,
    design: Design,
    generator: Generator | SwitchingGenerator,
    taken: object,
) -> Causes:
    """Return what a generator's players depend on. `taken` stands for what comes from the data."""
    opponents = [
        FITTED if entry == FITTED else (play_causes(config.strategy(entry), config), fixed)
        for entry, fixed in design.opponent.entries
    ]
    stages = [generator] if isinstance(generator, Generator) else generator.stages
    timing = None if isinstance(generator, Generator) else astuple(generator.timing)
    return hashed(
        {
            "the seed": config.seed,
            "their lengths or roles": (design.rounds, design.study.blocks, design.study.role),
            "their game": config.built_game.identity,
            "their noise": design.noise,
            "their strategy": [play_causes(stage.strategy, config) for stage in stages],
            "their switches": timing,
            "their parameters": ([stage.fixed for stage in stages], design.parameters == FITTED),
            "their opponent": opponents,
            "what they take from the data": taken,
            CODE: model_fingerprint(config.built_game, SIMULATION_CODE),
        }
    )
