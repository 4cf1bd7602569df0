"""The strategies without beliefs (de Weerd, Diepgrond & Verbrugge, section 3.1)."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from tomfit.arrays import Flags, Floats, Integers
from tomfit.games.labels import Label
from tomfit.games.matrix import Bimatrix, Seat
from tomfit.strategies.best_reply import best_replies
from tomfit.strategies.choice import DIRECT
from tomfit.strategies.description import Description
from tomfit.strategies.priors import Beta
from tomfit.strategies.strategy import Learner, Parameter, Parameters, State, Strategy, Tally
from tomfit.strategies.tom import DE_WEERD

# Without mass at the ends, a strict rule follower is explained better by a noiseless tom0.
_RATE = Parameter(Beta(1, 1, ends=0.25))
_NASH = Description(
    r"""
She chooses at random, and each action is as likely as any other.

$$
P(j) = \frac{1}{n}
$$

That is the Nash equilibrium of matching pennies and of rock-paper-scissors. She also plays so in a
game whose equilibrium is another.
""",
)
_BIASED = Description(
    r"""
She chooses at random, but favours some actions, and takes no notice of what happens. With two
actions:

$$
P(\text{first}) = \lambda, \qquad P(\text{second}) = 1 - \lambda
$$

With more actions, each but the last has a probability `bias_ACTION`, and all sets of probabilities
are equally likely beforehand (a flat Dirichlet prior). Roles with different actions have their own
biases, `bias_ROLE` or `bias_ROLE_ACTION`.
""",
    {
        "bias": (r"\lambda", "How often she plays the first action."),
    },
)
_OTHER_REGARDING = Description(
    r"""
At some rate, she plays what would have been best against the other's last move. Let $T$ be the set
of the best replies to that move, and $t$ their number.

$$
P(j) = \frac{\lambda}{t} \text{ for } j \in T, \qquad
P(j) = \frac{1 - \lambda}{n - t} \text{ otherwise}
$$

She chooses at random until a round is complete, and whenever every action is a best reply.
""",
    {
        "reply_rate": (r"\lambda", "How often she plays a best reply to the other's last move."),
    },
)
_SELF_REGARDING = Description(
    r"""
At some rate, she repeats her own last move $a$, whatever the other did.

$$
P(a) = \lambda, \qquad P(j) = \frac{1 - \lambda}{n - 1} \text{ for } j \ne a
$$

She chooses at random until a round is complete.
""",
    {
        "repeat_rate": (r"\lambda", "How often she repeats her last move."),
    },
)


def _unchanging(probabilities: Callable[[Seat, Parameters, int], Floats]) -> Learner:
    return Learner(
        start=lambda seat, parameters, lanes: {"play": probabilities(seat, parameters, lanes)},
        value=lambda state, seat, parameters: state["play"],
        learn=lambda state, seat, parameters, action, other: state,
    )


def nash() -> Strategy:
    """Uniform play, whether or not that is the game's equilibrium."""

    def uniform(seat: Seat, parameters: Parameters, lanes: int) -> Floats:
        return np.full((len(seat.actions), lanes), 1 / len(seat.actions))

    def classify(
        seat: Seat, last_action: Integers, last_other: Integers, action: Integers
    ) -> tuple[Integers, Floats]:
        return np.full(len(action), -1), np.full(len(action), 1 / len(seat.actions))

    return Strategy(
        "nash",
        "randomising",
        _unchanging(uniform),
        DIRECT,
        {},
        Tally((), classify),
        meaning="choosing at random",
        citation=DE_WEERD,
        description=_NASH,
    )


def biased(game: Bimatrix) -> Strategy:
    """Fixed probabilities. Roles share them where they share their actions."""
    simplexes: dict[frozenset[Label], tuple[str, ...]] = {}
    outcomes: dict[frozenset[Label], dict[Label, int]] = {}
    shared = set(game.seats[0].actions) == set(game.seats[1].actions)
    for role, seat in list(zip(game.roles, game.seats[:2], strict=True))[: 1 if shared else 2]:
        stem = "bias" if shared else f"bias_{role}"
        names = [f"{stem}_{action}" for action in seat.actions[:-1]]
        first = sum(map(len, outcomes.values()))
        simplexes[frozenset(seat.actions)] = tuple(names) if len(names) > 1 else (stem,)
        outcomes[frozenset(seat.actions)] = {
            action: first + index for index, action in enumerate(seat.actions)
        }

    def outcomes_of(seat: Seat) -> Integers:
        return np.array([outcomes[frozenset(seat.actions)][action] for action in seat.actions])

    def probabilities(seat: Seat, parameters: Parameters, lanes: int) -> Floats:
        leading = np.array([parameters[name] for name in simplexes[frozenset(seat.actions)]])
        play = np.vstack([leading, np.maximum(1 - leading.sum(axis=0), 0)])
        return play[outcomes_of(seat) - outcomes_of(seat).min()]

    def classify(
        seat: Seat, last_action: Integers, last_other: Integers, action: Integers
    ) -> tuple[Integers, Floats]:
        return outcomes_of(seat)[action], np.ones(len(action))

    parameters = {
        name: Parameter(Beta(1, len(names))) for names in simplexes.values() for name in names
    }
    tally = Tally(tuple(simplexes.values()), classify, is_by_role=not shared)
    return Strategy(
        "biased",
        "randomising",
        _unchanging(probabilities),
        DIRECT,
        parameters,
        tally,
        meaning="choosing at random, with a favourite",
        citation=DE_WEERD,
        description=_BIASED,
    )


def other_regarding() -> Strategy:
    """With probability `reply_rate`, a best reply to the other's last action."""

    @lru_cache(maxsize=8)
    def targets(seat: Seat) -> Flags:
        return best_replies(seat.scaled_payoffs, np.eye(len(seat.other_actions))) > 0

    return _rule_follower(
        "other_regarding",
        "reacting to the other's last move",
        _OTHER_REGARDING,
        "reply_rate",
        targets,
        lambda own, other: other,
    )


def self_regarding() -> Strategy:
    """With probability `repeat_rate`, her own last action."""

    def targets(seat: Seat) -> Flags:
        return np.eye(len(seat.actions), dtype=bool)

    return _rule_follower(
        "self_regarding",
        "repeating or changing her own last move",
        _SELF_REGARDING,
        "repeat_rate",
        targets,
        lambda own, other: own,
    )


def _rule_follower(
    name: str,
    meaning: str,
    description: Description,
    rate: str,
    targets: Callable[[Seat], Flags],
    cue_of: Callable[[Integers, Integers], Integers],
) -> Strategy:
    """A player who, at some rate, plays one of the targets (actions x cues) of the last cue."""

    @lru_cache(maxsize=8)
    def rule(seat: Seat) -> tuple[Integers, Floats]:
        """Return each action's outcome (0 follows, 1 breaks, -1 no rule) and share, by cue."""
        # The added last column serves the cue -1: before any complete round, nothing is ruled out.
        is_target = np.column_stack([targets(seat), np.ones(len(seat.actions), dtype=bool)])
        alike = np.where(is_target, is_target.sum(axis=0), (~is_target).sum(axis=0))
        return np.where(is_target.all(axis=0), -1, ~is_target), 1 / alike

    def value(state: State, seat: Seat, parameters: Parameters) -> Floats:
        outcomes, shares = rule(seat)
        outcome, follows = outcomes.take(state["cue"], axis=1), parameters[rate]
        return shares.take(state["cue"], axis=1) * np.where(
            outcome < 0, 1.0, np.where(outcome == 0, follows, 1 - follows)
        )

    def classify(
        seat: Seat, last_action: Integers, last_other: Integers, action: Integers
    ) -> tuple[Integers, Floats]:
        outcome, share = rule(seat)
        cue = cue_of(last_action, last_other)
        return outcome[action, cue], share[action, cue]

    learner = Learner(
        start=lambda seat, parameters, lanes: {"cue": np.full(lanes, -1)},
        value=value,
        learn=lambda state, seat, parameters, own, other: {"cue": cue_of(own, other).copy()},
    )
    return Strategy(
        name,
        "behaviour_based",
        learner,
        DIRECT,
        {rate: _RATE},
        Tally(((rate,),), classify),
        meaning=meaning,
        citation=DE_WEERD,
        description=description,
    )
