"""The `plan` section of the config."""

from typing import Annotated, Self

from pydantic import Field, NonNegativeFloat, model_validator

from tomfit.analyses.adequacy import OF_MIND, families_of_mind
from tomfit.analyses.power.expected_effect import ExpectedEffect
from tomfit.analyses.power.questions import Question
from tomfit.analyses.recovery import (
    FITTED,
    Actor,
    Recovery,
    RecoverySettings,
    Share,
    Simulation,
    Sweep,
)
from tomfit.errors import suggestion
from tomfit.settings.faults import Place, SettingError
from tomfit.settings.fields import Count
from tomfit.settings.limits import check_studies
from tomfit.study.models import Models

PLAN: Place = ("plan",)
_POOL_A_SUBJECT = 5


class _Pool(Recovery):
    is_a_pool = True


class Planning(Simulation):
    question: Sweep[Question]
    """[What the study is to show](planning.md#the-questions): any of `leader`, `theory_of_mind`,
    `groups`, `theory_of_mind_effect` and `parameter_effect`."""
    population: dict[str, NonNegativeFloat] | None = None
    """The expected share of each strategy. They need not sum to 1. Only `parameter_effect` does
    without."""
    other_population: dict[str, NonNegativeFloat] | None = None
    """The second group's, for `groups` and `theory_of_mind_effect`."""
    effect: ExpectedEffect | None = None
    """The difference between two groups that `parameter_effect` is to find."""
    least_share: Share = 0.1
    """Theory of mind counts as present above this share."""
    power: Share = 0.8
    """The least [power](glossary.md#power) that a design must have."""
    false_alarm: Share = 0.05
    """The highest rate of [false alarms](glossary.md#false-alarm) that it may have."""
    opponent: Sweep[Actor] = [Actor(strategy="nash")]
    """Sweep: whom the subjects face, as an [actor](#writing-values)."""
    rounds: Sweep[Count] = [20, 60, 200]
    """Sweep: the length of a block."""
    subjects: Sweep[Count] = [10, 20, 40, 80]
    """Sweep: the size of each group."""
    players: Count = 500
    """How many players of each strategy to simulate, from whom the studies are drawn: at least five
    times the largest group. Up to 2,000 are used."""
    studies: Count = 200
    """How many studies to simulate for each design and size."""
    challengers: Annotated[bool, Field(strict=True)] = False
    """For `theory_of_mind`: count
    [challengers](planning.md#allowing-for-habits-that-mimic-theory-of-mind) among the false
    alarms."""

    @model_validator(mode="after")
    def _has_what_its_questions_need(self) -> Self:
        if self.population is None and set(self.question) != {"parameter_effect"}:
            raise SettingError(("population",), "this setting is required. Add it.")
        if "parameter_effect" in self.question and not self.effect:
            raise SettingError(("effect",), "parameter_effect needs this setting. Add it.")
        if self.effect and "parameter_effect" not in self.question:
            problem = "This bears only on the question parameter_effect. Ask that, or remove this."
            raise SettingError(("effect",), problem)
        fixed = {name for values in self.parameters if isinstance(values, dict) for name in values}
        if self.effect and self.effect.parameter in fixed:
            problem = f"The effect gives {self.effect.parameter} its values. Take it out of these."
            raise SettingError(("parameters",), problem)
        return self

    @model_validator(mode="after")
    def _can_be_simulated(self) -> Self:
        if FITTED in [*self.parameters, *(actor.strategy for actor in self.opponent)]:
            raise ValueError(f'A plan comes before the data, so nothing in it can be "{FITTED}".')
        check_studies((), self.studies, self.subjects)
        # A small pool's error would be shared by all studies, and no interval would show it.
        if self.players < (least := _POOL_A_SUBJECT * max(self.subjects)):
            raise SettingError(("players",), f"For these groups the pool needs {least} or more.")
        return self

    @property
    def as_recovery(self) -> Recovery:
        shared = [*Simulation.model_fields, "opponent", "rounds", "subjects", "players"]
        shared.append("challengers")
        return _Pool(name="plan", studies=0, **{key: getattr(self, key) for key in shared})


class PowerSettings(RecoverySettings):
    plan: Planning | None = None
    """A [question for the planner](planning.md#the-planner), which finds how many subjects and
    rounds it takes."""

    def studies(self) -> list[tuple[Place, Recovery]]:
        return super().studies() + ([(PLAN, self.plan.as_recovery)] if self.plan else [])

    @model_validator(mode="after")
    def _plan_can_be_answered(self) -> Self:
        if self.plan:
            _check_populations(self.plan, self.names)
            _check_questions(self.plan, self)
            _check_challengers(self.plan, self)
            if self.plan.effect:
                self.plan.effect.check(self, (*PLAN, "effect"))
        return self


def _check_populations(plan: Planning, names: list[str]) -> None:
    for key in ("population", "other_population"):
        shares = getattr(plan, key)
        for name in shares or []:
            if name not in names:
                problem = f'"{name}" is not among the strategies. {suggestion(name, names)}'
                raise SettingError((*PLAN, key, name), problem)
        if shares is not None and not sum(shares.values()):
            raise SettingError((*PLAN, key), "Give at least one strategy a share above 0.")


def _check_questions(plan: Planning, models: RecoverySettings) -> None:
    if plan.population is None:
        return
    first, second = [*sorted(plan.population.values(), reverse=True), 0][:2]
    of_mind = [strategy.name for strategy in models.built_strategies if strategy.has_theory_of_mind]
    shares = _shares(plan.population)
    lacks = {}
    if first == second or len(models.names) < 2:
        lacks["leader"] = "one of several strategies to lead"
    if sum(shares.get(name, 0) for name in of_mind) <= plan.least_share or of_mind == models.names:
        lacks["theory_of_mind"] = (
            "a population with more theory of mind than least_share, and a strategy without it"
        )
    if _shares(plan.other_population or plan.population) == shares:
        lacks["groups"] = "an other_population that differs from the population"
    counted = families_of_mind(models).get(OF_MIND, [])
    other = _shares(plan.other_population or plan.population)
    if abs(sum(shares.get(name, 0) - other.get(name, 0) for name in counted)) < 1e-6:
        lacks["theory_of_mind_effect"] = "an other_population with another share of theory of mind"
    for question in plan.question:
        if question in lacks:
            raise SettingError((*PLAN, "question"), f"{question} needs {lacks[question]}.")


def _check_challengers(plan: Planning, models: Models) -> None:
    if plan.challengers and "theory_of_mind" not in plan.question:
        problem = "This bears only on the question theory_of_mind. Ask that, or remove this."
        raise SettingError((*PLAN, "challengers"), problem)
    if plan.challengers and not models.challengers:
        problem = "This game has no challengers beyond the strategies. Remove this."
        raise SettingError((*PLAN, "challengers"), problem)


def _shares(population: dict[str, float]) -> dict[str, float]:
    total = sum(population.values())
    return {name: round(share / total, 9) for name, share in population.items() if share}
