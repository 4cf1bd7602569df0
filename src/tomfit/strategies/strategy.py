"""What a strategy is: a learner, a choice rule and named parameters.

Everything works on lanes. A lane is one player at one parameter point, and it is the last axis of
every array. A strategy draws no random numbers, knows no role and touches no files.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import numpy as np

from tomfit.arrays import Flags, Floats, Hashes, Integers
from tomfit.citations import Citation
from tomfit.errors import TomfitError, listed
from tomfit.strategies.choice import ChoiceRule
from tomfit.strategies.description import Description
from tomfit.strategies.priors import Fixed, OneOf, Prior

Parameters = Mapping[str, Floats]
State = dict[str, np.ndarray]
# Takes the next rounds' moves (rounds x lanes, negative where missed) and returns the values
# held before each of them (rounds x actions x lanes).
Tracer = Callable[[Integers, Integers], Floats]
# The kind of seat that a learner plays in.
Place = TypeVar("Place")
# From so many free learning parameters on, sampling them is faster than a grid, and more exact.
_FEWEST_SAMPLED = 3


@dataclass(frozen=True)
class Parameter:
    prior: Prior
    # The size of the base grid along this parameter.
    points: int = 100
    limits: tuple[float, float] = (0.0, 1.0)
    # Its only values, if it has just a few.
    options: tuple[float, ...] = ()
    # False where its values only name alternatives, so that their mean would say nothing.
    is_quantity: bool = True
    # Known to hide no peak where a third of its points show a smooth likelihood.
    can_start_coarse: bool = False

    @property
    def possible(self) -> Floats:
        """The options that its prior leaves open."""
        return np.unique(self.prior.quantile((np.arange(self.points) + 0.5) / self.points))

    @property
    def is_free(self) -> bool:
        return not isinstance(self.prior, Fixed)

    def allows(self, prior: Prior) -> bool:
        least, most = prior.quantile(np.array([0.0, 1.0]))
        return bool(least >= self.limits[0] and most - 1e-12 <= self.limits[1])


def one_of(*options: float) -> Parameter:
    """Return a parameter that takes each of these values with the same probability."""
    prior = OneOf(options) if len(options) > 1 else Fixed(options[0])
    return Parameter(prior, len(options), (min(options), max(options)), options, is_quantity=False)


@dataclass(frozen=True)
class Learner(Generic[Place]):
    """How a player's state starts, values her actions (actions x lanes) and takes in a round.

    `learn` may change the state in place. It always gets valid actions: the loops undo what it
    learned in lanes whose round was incomplete. Its last argument is what she observed, which in
    a matrix game is the other's action. A built-in learner may lengthen an array, if it notes
    elsewhere in the state how much of it each lane uses.
    """

    start: Callable[[Place, Parameters, int], State]
    value: Callable[[State, Place, Parameters], Floats]
    learn: Callable[[State, Place, Parameters, Integers, Integers], State]
    # Columns for `predict`.
    describe: Callable[[State, Place], Mapping[str, Floats]] = lambda state, seat: {}
    # A faster replay for the seats that allow one. A test must hold it equal to the three above.
    shortcut: Callable[[Place, Parameters], Tracer | None] = lambda seat, parameters: None
    # For one who models the other: the probability of each of the other's actions, by lane.
    predict_other: Callable[[State, Place, Parameters], Floats] | None = None
    # It makes many calls to NumPy in each round, whose cost is best shared by more lanes.
    is_plain_numpy: bool = False


@dataclass(frozen=True)
class Tally:
    """A likelihood that depends only on counts of outcomes, and so has a closed form.

    Each simplex names the probabilities of its outcomes but the last, and outcomes are numbered
    through all simplexes. `classify(seat, last_action, last_other, action)` gives each round's
    outcome (-1 for none) and the action's share of that outcome's probability. The last moves are
    those of the last complete round, or -1.
    """

    simplexes: tuple[tuple[str, ...], ...]
    classify: Callable[[Any, Integers, Integers, Integers], tuple[Integers, Floats]]
    # Each simplex is one role's, and she is not charged for that of a role that she never played.
    is_by_role: bool = False


@dataclass(frozen=True)
class Lookup:
    """A table of her probabilities in each situation, which has a closed form too.

    `cells(seat, recent, cue, pooled)` gives, for each lane, whether her cue is known and a hash of
    her situation; and as actions x lanes, a hash of each action's cell in the table.
    """

    cells: Callable[[Any, Integers, Integers, Integers], tuple[Flags, Hashes, Hashes]]


@dataclass(frozen=True)
class Strategy:
    name: str
    family: str
    learner: Learner
    choice: ChoiceRule
    parameters: Mapping[str, Parameter]
    tally: Tally | None = None
    lookup: Lookup | None = None
    # Whatever else tells it from another strategy of the same name.
    variant: str = ""
    # Parameters that it has only when they are given a prior or a value.
    optional: Mapping[str, Parameter] = field(default_factory=dict)
    # Whether its results depend on the units in which the payoffs are given.
    uses_payoff_scale: bool = False
    # Facts about a whole block that its learner gets among its parameters.
    covariates: tuple[str, ...] = ()
    # Its learner has no parameters, so each player is replayed once and gets a grid of her own.
    replays_once: bool = False
    # The settings ask for a grid, however many parameters it has.
    keeps_grid: bool = False
    # What the report says of it in brackets, such as "learning the other's habits".
    meaning: str = ""
    citation: Citation | None = None
    # For the manual. A user's strategy has none.
    description: Description | None = None

    @property
    def all_parameters(self) -> dict[str, Parameter]:
        return {**self.optional, **self.parameters}

    @property
    def quantities(self) -> list[str]:
        return [name for name, parameter in self.parameters.items() if parameter.is_quantity]

    @property
    def continuous(self) -> list[str]:
        """The parameters in which players can differ by degrees."""
        return [name for name in self.quantities if self.parameters[name].is_free]

    @property
    def is_sampled(self) -> bool:
        """Whether its evidence comes from importance sampling, and not from a grid."""
        learning = [
            parameter
            for name, parameter in self.parameters.items()
            if parameter.is_free and name not in self.choice.parameters
        ]
        # A grid sums over alternatives exactly, and a tally's strategy may have a closed form.
        suits_grid = self.tally or not all(parameter.is_quantity for parameter in learning)
        return len(learning) >= _FEWEST_SAMPLED and not (self.keeps_grid or suits_grid)

    @property
    def grid_points(self) -> int:
        """The size of its base grid."""
        return math.prod(each.points for each in self.parameters.values() if each.is_free)

    @property
    def has_theory_of_mind(self) -> bool:
        return self.family == "theory_of_mind"

    @property
    def simplexes(self) -> tuple[tuple[str, ...], ...]:
        return self.tally.simplexes if self.tally else ()

    def at_quantiles(self, shares: Parameters) -> dict[str, Floats]:
        """Return the values of the given parameters at these quantiles of their priors."""
        values = {name: self.parameters[name].prior.quantile(shares[name]) for name in shares}
        for simplex in self.simplexes:
            if len(simplex) > 1 and simplex[0] in shares:
                # Breaking a stick gives the flat Dirichlet, of which the priors are the margins.
                left = np.ones_like(shares[simplex[0]])
                for later, name in zip(range(len(simplex), 0, -1), simplex, strict=True):
                    values[name] = left * (1 - (1 - shares[name]) ** (1 / later))
                    left = left - values[name]
        return values

    def checked_values(self, given: Mapping[str, object] | None, count: int) -> dict[str, Floats]:
        """Check values for some of the parameters: one number, or one for each player."""
        values, known = {}, self.all_parameters
        if given is not None and not hasattr(given, "keys"):
            raise TomfitError(f"Give parameters as a dict by name: {listed(known) or 'none'}.")
        for name, value in dict({} if given is None else given).items():
            if name not in known:
                raise TomfitError(
                    f'{self.name} has no parameter "{name}". It has: {listed(known) or "none"}.'
                )
            low, high = known[name].limits
            try:
                values[name] = np.broadcast_to(np.asarray(value, dtype=float), count).copy()
            except (TypeError, ValueError):
                raise TomfitError(f"{name} must be one number, or {count} of them.") from None
            if not (
                np.isfinite(values[name]) & (values[name] >= low) & (values[name] <= high)
            ).all():
                raise TomfitError(f"{name} must lie between {low:g} and {high:g}.")
            if (options := known[name].options) and not np.isin(values[name], options).all():
                raise TomfitError(f"{name} must be one of {listed(options)}.")
        for simplex in self.simplexes:
            parts = [values[name] for name in simplex if name in values]
            if parts and (len(parts) < len(simplex) or (np.sum(parts, axis=0) > 1 + 1e-9).any()):
                raise TomfitError(f"Give all of {listed(simplex)}, with a sum of at most 1.")
        return values
