"""Refuse recovery studies and plans that could not run, or could not mean what they say."""

from collections import Counter
from collections.abc import Sequence

from tomfit.errors import TomfitError, suggestion
from tomfit.pipeline.recovery.designs import Design
from tomfit.pipeline.recovery.settings import FITTED, Planning
from tomfit.settings.faults import SettingError, blaming
from tomfit.study.models import Models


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
            known = {key for one in design.generators for key in one.strategy.all_parameters}
            for key in set(design.parameters) - known:
                problem = f'No generator has a parameter "{key}". {suggestion(key, sorted(known))}'
                raise SettingError((*place, "parameters"), problem)
        names.update(design.facts(*judgement)["design"] for judgement in design.judgements())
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


def check_planning(plan: Planning, models: Models) -> None:
    for key in ("population", "other_population"):
        shares = getattr(plan, key)
        for name in set(shares or []) - set(models.names):
            problem = f'"{name}" is not among the strategies. {suggestion(name, models.names)}'
            raise SettingError(("plan", key, name), problem)
        if shares is not None and not sum(shares.values()):
            raise SettingError(("plan", key), "Give at least one strategy a share above 0.")
    first, second = [*sorted(plan.population.values(), reverse=True), 0][:2]
    of_mind = [one.name for one in models.built_strategies if one.has_theory_of_mind]
    share = sum(_shares(plan.population).get(name, 0) for name in of_mind)
    faults = {
        "leader": (first == second or len(models.names) < 2, "one of several strategies to lead"),
        "theory_of_mind": (
            share <= plan.least_share or of_mind == models.names,
            "a population with more theory of mind than least_share, and a strategy without it",
        ),
        "groups": (
            _shares(plan.other_population or plan.population) == _shares(plan.population),
            "an other_population that differs from the population",
        ),
    }
    for question in plan.question:
        if faults[question][0]:
            raise SettingError(("plan", "question"), f"{question} needs {faults[question][1]}.")


def _shares(population: dict[str, float]) -> dict[str, float]:
    total = sum(population.values())
    return {name: round(share / total, 9) for name, share in population.items() if share}
