"""Refuse recovery studies that could not run, or could not mean what they say."""

from collections import Counter
from collections.abc import Sequence

from tomfit.analyses.recovery.simulation.designs import Design
from tomfit.analyses.recovery.simulation.sweeps import FITTED
from tomfit.errors import TomfitError, suggestion
from tomfit.settings.faults import SettingError, blaming


def check_designs(designs: Sequence[Design], has_data: bool) -> None:
    names: Counter[object] = Counter()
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
            _check_generators(design)
        if isinstance(design.parameters, dict):
            known = {
                key for generator in design.generators for key in generator.strategy.all_parameters
            }
            for key in set(design.parameters) - known:
                problem = f'No generator has a parameter "{key}". {suggestion(key, sorted(known))}'
                raise SettingError((*place, "parameters"), problem)
        names.update(design.names)
        for name in (name for name, times in names.items() if times > 1):
            raise SettingError(place, f'"{name}" comes twice. Remove one, or name the studies.')


def _check_generators(design: Design) -> None:
    labels = [generator.label for generator in design.generators]
    for generator in design.generators:
        generator.strategy.checked_values(generator.fixed, 1)
        if labels.count(generator.label) > 1:
            raise TomfitError(f'"{generator.label}" is listed twice. Remove or rename one.')
        if design.parameters == FITTED and generator.strategy.name not in design.models.names:
            raise TomfitError(f"{generator.label} has no fitted parameters. Add it to strategies.")
