"""From a design to the worlds that are simulated."""

import numpy as np

from tomfit.analyses.recovery.simulation.designs import Design, Generator, SwitchingGenerator
from tomfit.analyses.recovery.simulation.recorded import Recorded
from tomfit.analyses.recovery.simulation.sweeps import FITTED
from tomfit.analyses.recovery.simulation.worlds import PlayerSpec, SwitcherSpec, World
from tomfit.play.pairings import Schedule
from tomfit.strategies.challengers.rule import OWNER, Counts, given_counts
from tomfit.strategies.strategy import Strategy


def build_world(
    design: Design, generator: Generator | SwitchingGenerator, recorded: Recorded, seed: int
) -> World:
    models = design.models
    schedules, shares = zip(*_schedules(design, recorded), strict=True)

    def as_fitted(strategy: Strategy, side: str, fixed: dict[str, float]) -> PlayerSpec:
        fit = recorded[side][strategy.name]
        means = {name: np.array(values) for name, values in fit["parameters"].items()}
        if strategy.lookup:
            keys, counts = recorded["counts"][strategy.name]
            strategy = given_counts(strategy, Counts(np.array(keys, np.uint64), np.array(counts)))
            means[OWNER] = np.array(recorded["owners"][side])
        # The floor leaves someone to copy even where the strategy fits no one.
        return PlayerSpec(strategy, {**means, **fixed}, np.array(fit["weights"]) + 1e-300)

    def spec_of(stage: Generator) -> PlayerSpec:
        if design.parameters == FITTED:
            return as_fitted(stage.strategy, "own", stage.fixed)
        return PlayerSpec(stage.strategy, stage.fixed, np.array(shares))

    subjects: PlayerSpec | SwitcherSpec
    if isinstance(generator, Generator):
        subjects, topic = spec_of(generator), generator.strategy.name
    else:
        stages = [*map(spec_of, generator.stages)]
        subjects = SwitcherSpec(stages, generator.timing, np.array(shares))
        topic = f"switching between {[stage.strategy.name for stage in stages]}"
    if design.opponent.strategy == FITTED:
        by_name = sorted(models.built_strategies, key=lambda strategy: strategy.name)
        opponents = [as_fitted(strategy, "other", {}) for strategy in by_name]
    else:
        even = np.ones(len(schedules))
        opponents = [
            PlayerSpec(models.strategy(entry), fixed, even)
            for entry, fixed in design.opponent.entries
        ]
    return World(models.built_game, schedules, subjects, opponents, design.noise, seed, topic)


def _schedules(design: Design, recorded: Recorded) -> list[tuple[Schedule, float]]:
    study, game = design.study, design.models.built_game

    def configured(seats: list[int], turn: int = 0) -> Schedule:
        assert design.rounds is not None
        seats = [game.with_role(seat, study.role) for seat in seats] if study.role else seats
        return [
            (seats[(turn + block) % len(seats)], design.rounds) for block in range(study.blocks)
        ]

    if design.uses_fits:
        # One for each recorded unit, to go with what was fitted to it. Her seats take turns.
        return [
            (configured([seat for seat, *_ in blocks], turn) if design.rounds else blocks, 1.0)
            for turn, blocks in enumerate(recorded["schedules"])
        ]
    if design.rounds:
        return [(configured([0]), 0.5), (configured([1]), 0.5)]
    return recorded["distinct"]
