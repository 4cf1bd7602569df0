"""The `recovery` and `plan` sections of the config. A list of values is a sweep."""

from typing import Annotated, Literal, Self, TypeVar

from pydantic import BeforeValidator, Field, NonNegativeFloat, model_validator

from tomfit.settings.faults import SettingError
from tomfit.settings.fields import ROLE_OR_CONTEXT, Count, Section, Text, as_list
from tomfit.strategies.tom import OpponentConfidence
from tomfit.validation.power import Question

Value = TypeVar("Value")
Sweep = Annotated[list[Value], BeforeValidator(as_list), Field(min_length=1)]
Share = Annotated[float, Field(ge=0, le=1, strict=True)]
EvidenceKind = Literal["marginal", "bic", "aic", "max_likelihood"]

# In place of a strategy or of parameters: whatever was fitted to the recorded players.
FITTED = "fitted"
_POOL_A_SUBJECT = 5


class Actor(Section):
    """Simulated players: a strategy, perhaps with some parameters fixed, or an even mix of such."""

    strategy: Annotated[str, Field(min_length=1)] | None = None
    parameters: dict[str, float] = {}
    mix: "Sweep[Actor] | None" = None
    name: Text | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: object) -> object:
        return {"strategy": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if (self.strategy is None) == (self.mix is None) or (self.mix and self.parameters):
            raise ValueError("Give either a strategy, with its parameters, or a mix.")
        if self.strategy == FITTED and self.parameters:
            raise ValueError(f'"{FITTED}" brings its own parameters. Remove these.')
        if self.name == "all":
            raise ValueError('"all" names the total in the results. Choose another name.')
        if any(part.mix or part.strategy == FITTED for part in self.mix or []):
            raise ValueError("A mix lists plain strategies.")
        return self

    @property
    def entries(self) -> list[tuple[str, dict[str, float]]]:
        return [(one.strategy, one.parameters) for one in self.mix or [self] if one.strategy]


class Simulation(Section):
    """What a recovery study and the planner share."""

    blocks: Count = 1
    """The blocks that each player has, where `rounds` is given."""
    role: Text | None = Field(default=None, validation_alias=ROLE_OR_CONTEXT)
    """With `rounds`: her role or `context`. By default half take each of the first two, or with
    `fitted` the recorded ones take turns."""
    parameters: Sweep[Literal["prior", "fitted"] | dict[str, float]] = ["prior"]
    """Sweep: `prior`, `fitted`, or values to fix, such as `{temperature: 0.2}`."""
    noise: Sweep[Share] = [0.0]
    """Sweep: the probability that a move is replaced by a random one."""


class Recovery(Simulation):
    name: Text | None = None
    """Starts the names of the study's designs."""
    players: Count = 200
    """For each generator."""
    generators: Sweep[Actor] | None = None
    """The actors to simulate, who need not be fitted. By default, `strategies`."""
    opponent: Sweep[Actor] | None = None
    """Sweep: an actor, or `fitted`. By default `fitted`, or without data `nash`."""
    rounds: Sweep[Count] | None = None
    """Sweep: the length of a block. By default as recorded, or without data 60."""
    evidence: Sweep[EvidenceKind] = ["marginal"]
    """Sweep: `marginal`, `bic`, `aic` or `max_likelihood`."""
    opponent_confidence: Sweep[OpponentConfidence] | None = None
    """Sweep: the fitted strategies' reading of Eq. 8."""
    subjects: Sweep[Count] | None = None
    """Sweep: the size of simulated groups. By default as recorded, or without data 30."""
    studies: Annotated[int, Field(ge=0, strict=True)] = 100
    """Mixed groups of each size. Ten more come from each generator alone; 0 skips both."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for key in ("blocks", "role"):
            if key in self.model_fields_set and self.rounds is None:
                raise SettingError((key,), "Recorded designs keep their own. Give rounds as well.")
        if any(one.mix or one.strategy == FITTED for one in self.generators or []):
            raise SettingError(("generators",), "List plain strategies here.")
        return self


class Planning(Simulation):
    question: Sweep[Question]
    """Any of `leader`, `theory_of_mind` and `groups`."""
    population: dict[str, NonNegativeFloat]
    """The expected share of each strategy. They need not sum to 1."""
    other_population: dict[str, NonNegativeFloat] | None = None
    """The second group's, for `groups`."""
    least_share: Share = 0.1
    """Theory of mind counts as present above this share."""
    power: Share = 0.8
    """The least power that a design must have."""
    false_alarm: Share = 0.05
    """The most false alarms that it may have."""
    opponent: Sweep[Actor] = [Actor(strategy="nash")]
    """Sweep: an actor."""
    rounds: Sweep[Count] = [20, 60, 200]
    """Sweep: the length of a block."""
    subjects: Sweep[Count] = [10, 20, 40, 80]
    """Sweep: the size of each group."""
    players: Count = 500
    """The pool of each strategy: at least five times the largest group. Up to 2,000 are used."""
    studies: Count = 200
    """Simulated studies behind each point."""

    @model_validator(mode="after")
    def _can_be_simulated(self) -> Self:
        if FITTED in [*self.parameters, *(actor.strategy for actor in self.opponent)]:
            raise ValueError(f'A plan comes before the data, so nothing in it can be "{FITTED}".')
        # A small pool's luck would be shared by all studies, and no interval would show it.
        if self.players < (least := _POOL_A_SUBJECT * max(self.subjects)):
            raise SettingError(("players",), f"For these groups the pool needs {least} or more.")
        return self

    @property
    def as_recovery(self) -> Recovery:
        shared = [*Simulation.model_fields, "opponent", "rounds", "subjects", "players"]
        return Recovery(name="plan", studies=0, **{key: getattr(self, key) for key in shared})
