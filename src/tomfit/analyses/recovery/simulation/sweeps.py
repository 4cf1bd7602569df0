"""The `recovery` section of the config. A list of values is a sweep."""

from typing import Annotated, ClassVar, Literal, Self, TypeVar

from pydantic import BeforeValidator, Field, model_validator

from tomfit.settings.faults import SettingError
from tomfit.settings.fields import ROLE_OR_CONTEXT, Count, Section, Text, as_list
from tomfit.strategies.tom import OpponentConfidence

Value = TypeVar("Value")
Sweep = Annotated[list[Value], BeforeValidator(as_list), Field(min_length=1)]
Share = Annotated[float, Field(ge=0, le=1, strict=True)]
EvidenceKind = Literal["marginal", "bic", "aic", "max_likelihood"]

# In place of a strategy or of parameters: whatever was fitted to the recorded players.
FITTED = "fitted"


class Actor(Section):
    """Simulated players: a strategy, perhaps with some parameters fixed, or an even mix of such."""

    strategy: Annotated[str, Field(min_length=1)] | None = None
    parameters: dict[str, float] = {}
    mix: "Sweep[Actor] | None" = None
    name: Text | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: object) -> object:
        if isinstance(value, dict) and {"switch_at", "switch_rate"} & set(value):
            raise ValueError("Only a recovery study's switchers can switch. List these there.")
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
        return [(part.strategy, part.parameters) for part in self.mix or [self] if part.strategy]


class Switcher(Section):
    strategy: Sweep[Actor] | None = None
    """The actors between which she switches. One may come twice. By default, `strategies`."""
    switch_at: Sweep[Annotated[int, Field(ge=2, strict=True)]] | None = None
    """The first round of each actor but the first, counted through her blocks."""
    switch_rate: Share | None = None
    """In place of that: the probability, before each round, that she draws an actor and its
    parameters afresh."""
    name: Text | None = None
    """What the results call these players."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if (self.switch_at is None) == (self.switch_rate is None):
            raise ValueError("Give either switch_at, such as 31, or switch_rate, such as 0.01.")
        if any(
            actor.mix or actor.name or actor.strategy == FITTED for actor in self.strategy or []
        ):
            raise SettingError(("strategy",), "List plain strategies here, without names.")
        if self.name == "all":
            raise ValueError('"all" names the total in the results. Choose another name.')
        return self


class Simulation(Section):
    """What a recovery study and the planner share."""

    blocks: Count = 1
    """The blocks that each player has, where `rounds` is given."""
    role: Text | None = Field(default=None, validation_alias=ROLE_OR_CONTEXT)
    """With `rounds`: the simulated players' role, or `context`. By default half take the first and
    half the second. With `fitted`, each takes in turn those of the player whom she copies."""
    parameters: Sweep[Literal["prior", "fitted"] | dict[str, float]] = ["prior"]
    """Sweep: where the simulated players' parameters come from: the `prior`, those `fitted` to your
    players, or values such as `{temperature: 0.2}`."""
    noise: Sweep[Share] = [0.0]
    """Sweep: the probability that a move is replaced by a random one."""


class Recovery(Simulation):
    # The planner draws groups from it, so the challengers are fitted to all its players.
    is_a_pool: ClassVar[bool] = False

    name: Text | None = None
    """Starts the names of the study's designs."""
    players: Count = 200
    """How many players to simulate for each of `generators`."""
    generators: Sweep[Actor] | None = None
    """The [actors](#writing-values) to simulate, who need not be among those fitted. By default,
    `strategies`."""
    switchers: Sweep[Switcher] | None = None
    """Further generators, who [switch](planning.md#players-who-switch)."""
    opponent: Sweep[Actor] | None = None
    """Sweep: whom they face: an [actor](#writing-values), or `fitted` for the models that fit your
    players' opponents. By default `fitted`, or without data `nash`."""
    rounds: Sweep[Count] | None = None
    """Sweep: the length of a block. By default as recorded, or without data 60."""
    evidence: Sweep[EvidenceKind] = ["marginal"]
    """Sweep: the score by which strategies are compared: `marginal` (the evidence), `bic`, `aic` or
    `max_likelihood`."""
    opponent_confidence: Sweep[OpponentConfidence] | None = None
    """Sweep: the `opponent_confidence` of the fitted strategies."""
    subjects: Sweep[Count] | None = None
    """Sweep: the size of simulated groups. By default as recorded, or without data 30."""
    studies: Annotated[int, Field(ge=0, strict=True)] = 100
    """How many groups of mixed strategies to simulate at each size. Ten more come from each
    generator alone; 0 skips both."""
    challengers: Annotated[bool, Field(strict=True)] | None = None
    """Whether to simulate the challengers too, and count how often they pass for theory of mind. By
    default, as `adequacy`."""

    @property
    def actors(self) -> dict[str, list[Actor]]:
        """Those that it names, by their key."""
        return {
            "generators": self.generators or [],
            "switchers": [actor for each in self.switchers or [] for actor in each.strategy or []],
            "opponent": self.opponent or [],
        }

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for key in ("blocks", "role"):
            if key in self.model_fields_set and self.rounds is None:
                raise SettingError((key,), "Recorded designs keep their own. Give rounds as well.")
        if any(actor.mix or actor.strategy == FITTED for actor in self.generators or []):
            raise SettingError(("generators",), "List plain strategies here.")
        return self
