"""Refuse recovery studies that could not run, or could not mean what they say."""

import math
from collections.abc import Sequence

from tomfit.analyses.recovery.simulation.designs import Design, Generator
from tomfit.analyses.recovery.simulation.sweeps import FITTED, Recovery
from tomfit.errors import TomfitError, suggestion
from tomfit.settings import limits
from tomfit.settings.faults import Place, SettingError, blaming
from tomfit.settings.limits import check_limit, check_studies


def check_sizes(studies: Sequence[tuple[Place, Recovery]], strategies: int) -> None:
    """Refuse what is past a limit, before any sweep is expanded."""
    designs = actors = 0
    for place, study in studies:
        check_limit((*place, "players"), study.players, limits.MOST_PLAYERS, "players")
        longest = max(study.rounds or [1])
        larger = "rounds" if longest >= study.blocks else "blocks"
        rounds = longest * study.blocks
        check_limit(
            (*place, larger), rounds, limits.MOST_ROUNDS, "rounds a player (rounds x blocks)"
        )
        check_studies(place, study.studies, study.subjects or [1])

        sweeps: list[Sequence[object] | None] = [
            study.opponent,
            study.rounds,
            study.parameters,
            study.noise,
        ]
        sweeps += [study.evidence, study.opponent_confidence]
        own = math.prod(len(sweep) for sweep in sweeps if sweep)
        designs += own
        check_limit(place, designs, limits.MOST_DESIGNS, "designs (combinations of swept values)")
        generators = len(study.generators) if study.generators else strategies
        opponents = max((len(actor.entries) for actor in study.opponent or []), default=1)
        generators += sum(len(each.strategy or range(strategies)) for each in study.switchers or [])
        actors += own * (generators + opponents)
        check_limit(
            place, actors, limits.MOST_ACTORS, "actors (designs x generators and opponents)"
        )


def check_designs(designs: Sequence[Design], has_data: bool) -> None:
    names: set[str] = set()
    for design in designs:
        place, models = design.place, design.models
        if design.uses_fits and not has_data:
            raise SettingError(place, f'"{FITTED}" needs data. Name a strategy, or add data.')
        with blaming(*place, "role"):
            models.built_game.role_index(design.study.role or models.built_game.roles[0])
        with blaming(*place, "opponent"):
            for entry, fixed in design.opponent.entries:
                if entry != FITTED:
                    models.strategy(entry).checked_values(fixed, 1)
        with blaming(*place, "generators"):
            _check_stages(design, design.generators)
            _check_labels([generator.label for generator in design.generators])
        if design.study.switchers:
            _check_switchers(design)
        if isinstance(design.parameters, dict):
            known = {key for stage in design.stages for key in stage.strategy.all_parameters}
            for key in set(design.parameters) - known:
                problem = f'No generator has a parameter "{key}". {suggestion(key, sorted(known))}'
                raise SettingError((*place, "parameters"), problem)
        for name in design.names:
            if name in names:
                raise SettingError(place, f'"{name}" comes twice. Remove one, or name the studies.')
            names.add(name)


def check_switches_in_time(design: Design, longest: int) -> None:
    """Refuse a switch that none of the recorded players' rounds reach."""
    for index, switcher in enumerate(design.switchers):
        if (last := max(switcher.timing.at, default=0)) > longest:
            raise SettingError(
                (*design.place, "switchers", index, "switch_at"),
                f'"{switcher.label}" switches in round {last}, but no recorded player has more '
                f"than {longest} rounds.\nSwitch earlier, or give the study rounds.",
            )


def _check_switchers(design: Design) -> None:
    with blaming(*design.place, "switchers"):
        design.models.built_game.check_can_switch()
    for index, switcher in enumerate(design.switchers):
        with blaming(*design.place, "switchers", index):
            _check_stages(design, switcher.stages)
    with blaming(*design.place, "switchers"):
        _check_labels(design.labels)


def _check_stages(design: Design, generators: Sequence[Generator]) -> None:
    for generator in generators:
        generator.strategy.checked_values(generator.fixed, 1)
        if design.parameters == FITTED and generator.strategy.name not in design.models.names:
            raise TomfitError(f"{generator.label} has no fitted parameters. Add it to strategies.")


def _check_labels(labels: Sequence[str]) -> None:
    for label in labels:
        if labels.count(label) > 1:
            raise TomfitError(f'"{label}" is listed twice. Remove or rename one.')
