"""Expand the config's sweeps into designs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from tomfit.analyses.recovery.simulation.sweeps import FITTED, Actor, EvidenceKind, Recovery
from tomfit.play.switchers import Timing
from tomfit.settings.faults import Place, blaming
from tomfit.strategies.strategy import Strategy
from tomfit.strategies.tom import OpponentConfidence
from tomfit.study.models import Models

_ROUNDS_WITHOUT_DATA = 60


@dataclass(frozen=True)
class Generator:
    label: str
    strategy: Strategy
    fixed: dict[str, float]


@dataclass(frozen=True)
class SwitchingGenerator:
    label: str
    stages: list[Generator]
    timing: Timing


@dataclass(frozen=True)
class Design:
    """One set of simulated players. It may be judged in several ways."""

    study: Recovery
    # Of the study, in the config.
    place: Place
    models: Models
    rounds: int | None
    opponent: Actor
    parameters: str | dict[str, float]
    noise: float
    has_challengers: bool
    # Whether its players take the recorded ones' seats even if nothing fitted is copied.
    keeps_seats: bool = False

    @cached_property
    def generators(self) -> list[Generator]:
        return self._generators_of(self.study.generators)

    @cached_property
    def switchers(self) -> list[SwitchingGenerator]:
        found = []
        for index, switcher in enumerate(self.study.switchers or []):
            stages = self._generators_of(switcher.strategy)
            first, *later = labels = [stage.label for stage in stages]
            if switcher.switch_at:
                rounds = self.rounds and self.rounds * self.study.blocks
                with blaming(*self.place, "switchers", index, "switch_at"):
                    timing = Timing.at_rounds(switcher.switch_at, len(stages), rounds)
                parts = (
                    f"{name} from round {at}" for name, at in zip(later, timing.at, strict=True)
                )
                label = ", then ".join([first, *parts])
            else:
                timing = Timing(rate=switcher.switch_rate or 0.0)
                among = " or ".join(labels) if switcher.strategy else "any strategy"
                label = f"{among} at a rate of {timing.rate:g}"
            found.append(SwitchingGenerator(switcher.name or label, stages, timing))
        return found

    @property
    def stages(self) -> list[Generator]:
        """Its generators, and those between which its switchers switch."""
        return self.generators + [stage for each in self.switchers for stage in each.stages]

    @property
    def labels(self) -> list[str]:
        """Those of its generators, and then of its switchers."""
        return [each.label for each in self.generators] + [each.label for each in self.switchers]

    def _generators_of(self, actors: list[Actor] | None) -> list[Generator]:
        shared = self.parameters if isinstance(self.parameters, dict) else {}
        found = []
        for actor in actors or [Actor(strategy=entry) for entry in self.models.strategies]:
            ((entry, own),) = actor.entries
            strategy = self.models.strategy(entry)
            fixed = {key: value for key, value in shared.items() if key in strategy.all_parameters}
            found.append(Generator(self.label_of(actor), strategy, fixed | own))
        return found

    @property
    def strategies(self) -> list[Strategy]:
        """Those of the generators, of the switchers, and of a configured opponent."""
        entries = [entry for entry, _ in self.opponent.entries if entry != FITTED]
        opponents = [self.models.strategy(entry) for entry in entries]
        return [stage.strategy for stage in self.stages] + opponents

    @property
    def confidences(self) -> list[OpponentConfidence]:
        return self.study.opponent_confidence or [self.models.opponent_confidence]

    @property
    def fixes_values(self) -> bool:
        return any(generator.fixed for generator in self.generators)

    @property
    def uses_fits(self) -> bool:
        return self.keeps_seats or FITTED in (self.opponent.strategy, self.parameters)

    @property
    def uses_data(self) -> bool:
        return self.uses_fits or self.rounds is None

    def label_of(self, actor: Actor) -> str:
        if actor.name or actor.strategy == FITTED:
            return actor.name or FITTED
        names = [
            self.models.strategy(entry).name + (f" ({_assigned(fixed)})" if fixed else "")
            for entry, fixed in actor.entries
        ]
        return " + ".join(names)

    def facts(self, confidence: OpponentConfidence, evidence: EvidenceKind) -> dict[str, object]:
        """Return one way of judging this design as a table's columns, under a name of its own."""
        study, opponent = self.study, self.label_of(self.opponent)
        parameters = (
            self.parameters if isinstance(self.parameters, str) else _assigned(self.parameters)
        )
        blocks = f"{study.blocks} x " if study.blocks > 1 else ""
        length = f"{blocks}{self.rounds} rounds"
        parts = {
            study.name: study.name,
            f"{length if self.rounds else 'as recorded'} against {opponent}": True,
            f"parameters {self._swept_parameters}": self._swept_parameters,
            f"noise {self.noise:g}": self.noise,
            evidence: study.evidence != ["marginal"],
            f"Eq. 8 {confidence}": study.opponent_confidence,
        }
        return {
            "design": ", ".join(str(part) for part, is_shown in parts.items() if is_shown),
            "study": study.name,
            "rounds": self.rounds,
            "blocks": study.blocks if self.rounds else None,
            "opponent": opponent,
            "parameters": parameters,
            "noise": self.noise,
            "evidence": evidence,
            "opponent_confidence": confidence,
        }

    @property
    def _swept_parameters(self) -> str:
        """Say what sets these parameters apart from the study's others."""
        if isinstance(self.parameters, str):
            return "" if self.parameters == "prior" else self.parameters
        others = [other if isinstance(other, dict) else {} for other in self.study.parameters]
        differing = {
            name: value
            for name, value in self.parameters.items()
            if any(other.get(name) != value for other in others)
        }
        return _assigned(differing)

    @property
    def names(self) -> list[str]:
        """What the tables call it, for each way in which it is judged."""
        return [str(self.facts(*judgement)["design"]) for judgement in self.judgements()]

    def judgements(self) -> list[tuple[OpponentConfidence, EvidenceKind]]:
        return list(product(self.confidences, self.study.evidence))


def expand(
    study: Recovery, place: Place, models: Models, has_data: bool, checks_adequacy: bool
) -> Iterator[Design]:
    usual = None if has_data else _ROUNDS_WITHOUT_DATA
    lengths: list[int | None] = [*study.rounds] if study.rounds else [usual]
    opponents = study.opponent or [Actor(strategy=FITTED if has_data else "nash")]
    has_challengers = checks_adequacy if study.challengers is None else study.challengers
    for opponent, rounds, parameters, noise in product(
        opponents, lengths, study.parameters, study.noise
    ):
        design = Design(study, place, models, rounds, opponent, parameters, noise, has_challengers)
        if not design.uses_data:
            with blaming(*place):
                models.built_game.check_has_usual_payoffs()
        yield design


def _assigned(values: Mapping[str, float]) -> str:
    return ", ".join(f"{name}={value:g}" for name, value in values.items())
