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
    # None gives the recorded roles, or else each role to half of the players.
    role: Text | None = Field(default=None, validation_alias=ROLE_OR_CONTEXT)
    parameters: Sweep[Literal["prior", "fitted"] | dict[str, float]] = ["prior"]
    noise: Sweep[Share] = [0.0]


class Recovery(Simulation):
    name: Text | None = None
    players: Count = 200
    # None gives the fitted strategies.
    generators: Sweep[Actor] | None = None
    # None gives the recorded opponents' fitted strategies, or without data a random player.
    opponent: Sweep[Actor] | None = None
    # None gives the recorded blocks.
    rounds: Sweep[Count] | None = None
    evidence: Sweep[EvidenceKind] = ["marginal"]
    opponent_confidence: Sweep[OpponentConfidence] | None = None
    # The sizes of simulated groups. None gives the recorded size, or without data 30.
    subjects: Sweep[Count] | None = None
    studies: Annotated[int, Field(ge=0, strict=True)] = 100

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
    # The expected share of each strategy; they need not sum to 1.
    population: dict[str, NonNegativeFloat]
    other_population: dict[str, NonNegativeFloat] | None = None
    least_share: Share = 0.1
    power: Share = 0.8
    false_alarm: Share = 0.05
    opponent: Sweep[Actor] = [Actor(strategy="nash")]
    rounds: Sweep[Count] = [20, 60, 200]
    subjects: Sweep[Count] = [10, 20, 40, 80]
    players: Count = 500
    studies: Count = 200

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
