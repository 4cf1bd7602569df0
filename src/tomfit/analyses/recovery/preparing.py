"""Key each design's simulated players, and each design's assessment."""

from collections.abc import Mapping
from typing import Any

from tomfit.analyses.analysis import Inputs, Work
from tomfit.analyses.recovery.settings import RecoverySettings
from tomfit.analyses.recovery.simulation.designs import Design, Generator
from tomfit.analyses.recovery.simulation.recorded import distinct_schedules
from tomfit.analyses.recovery.simulation.samples import POOL_PLAYERS, Sample, needs_fits, samples_of
from tomfit.analyses.recovery.simulation.sweeps import FITTED
from tomfit.fingerprints import fingerprint, package_fingerprint
from tomfit.inference.evidence.grid import ROUNDS_OF_OVERHEAD
from tomfit.store.keys import CODE, fit_causes, hashed, play_causes
from tomfit.store.model_code import model_fingerprint
from tomfit.store.run import Case
from tomfit.store.workloads import Causes, Cohort, Fit, Workload
from tomfit.strategies.tom import OpponentConfidence

# Beside the model code.
SIMULATION_CODE = "analyses/recovery/simulation"
_SUBJECTS_WITHOUT_DATA = 30


def prepare(inputs: Inputs) -> Work:
    config, data = inputs.config, _taken_from_data(inputs)
    # As text, since labels follow the order in which parameters are written.
    settings = config.model_dump_json(include=RecoverySettings.model_fields.keys() - {"data"})
    cases: dict[str, dict[str, Case]] = {"describe": {}, "recover": {}, "assess": {}}
    workloads = {}
    for index, design in enumerate(config.designs):
        workload = _workload(config, design, data)
        workloads[workload.key] = workload
        if needs_fits(design):
            cases["describe"][data["fits"]] = {}
        cases["recover"][workload.key] = {
            "design": index,
            "fitted_players": [data["fits"]] if needs_fits(design) else [],
            "schedules": data["schedules"] if design.uses_data else None,
        }
        case = {
            "design": index,
            "workload": workload.key,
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
    return Work(list(cases["assess"]), cases=cases, workloads={"recover": workloads})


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
    first = design.confidences[0]
    return Workload(
        is_simulated=True,
        cohorts=[_cohort(config, sample, causes, data) for sample in samples],
        causes={name: of_fit for (name, reading), of_fit in causes.items() if reading == first},
        overhead=ROUNDS_OF_OVERHEAD,
    )


def _cohort(
    config: RecoverySettings,
    sample: Sample,
    causes: Mapping[tuple[str, OpponentConfidence], Causes],
    data: dict[str, Any],
) -> Cohort:
    design, strategy, taken = sample.design, sample.generator.strategy, None
    rounds = (design.rounds or 0) * design.study.blocks
    if design.uses_data:
        taken = data["fits" if design.uses_fits else "schedules"]
        lengths = [sum(block[1] for block in schedule) for schedule, _ in data["schedules"]]
        rounds = rounds or max(lengths)
    world = _world_causes(config, design, sample.generator, taken)
    fits = [
        Fit(fingerprint(world, of_fit), fitted, confidence, sample.players)
        for (fitted, confidence), of_fit in causes.items()
        if sample.is_checked or fitted in config.names
    ]
    if sample.purpose == "design" and strategy.parameters and strategy.name in config.names:
        pooled = min(sample.players, POOL_PLAYERS)
        fits += [
            fit._replace(key=fingerprint(fit.key, "posteriors"), size=pooled, is_posterior=True)
            for fit in fits
            if fit.strategy == strategy.name
        ]
    return Cohort(name=strategy.name, size=sample.players, rounds=rounds, fits=fits, causes=world)


def _world_causes(
    config: RecoverySettings, design: Design, generator: Generator, taken: object
) -> Causes:
    """Return what a generator's players depend on. `taken` stands for what comes from the data."""
    opponents = [
        FITTED if entry == FITTED else (play_causes(config.strategy(entry), config), fixed)
        for entry, fixed in design.opponent.entries
    ]
    return hashed(
        {
            "the seed": config.seed,
            "their lengths or roles": (design.rounds, design.study.blocks, design.study.role),
            "their game": config.built_game.identity,
            "their noise": design.noise,
            "their strategy": play_causes(generator.strategy, config),
            "their parameters": (generator.fixed, design.parameters == FITTED),
            "their opponent": opponents,
            "what they take from the data": taken,
            CODE: model_fingerprint(config.built_game, SIMULATION_CODE),
        }
    )
