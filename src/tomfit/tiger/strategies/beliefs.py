"""The three belief models of Kumar et al. A belief is the probability that the tiger is left."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from tomfit.arrays import Floats, Integers
from tomfit.settings.fields import Section
from tomfit.strategies.description import Description
from tomfit.strategies.strategy import Learner, Parameters, State, Strategy
from tomfit.tiger.citations import KUMAR
from tomfit.tiger.planners.lone import count_beliefs
from tomfit.tiger.rules import LEFT, LISTEN, RIGHT, SILENCE, UNKNOWN, Context, Step, unpacked
from tomfit.tiger.strategies.ordered_logit import ORDERED_LOGIT, PARAMETERS

_MEANINGS = {
    "beta": "counting growls",
    "bayes": "weighing growls",
    "social": "weighing growls and creaks",
}
BELIEF_MODELS = tuple(_MEANINGS)
# The covariate that holds the share of steps in which her partner opened a door.
PARTNER_OPENS = "partner_opens"
_DESCRIPTION = Description(
    r"""
She holds a belief $b$, the probability that the tiger is behind the left door. She listens while
she is unsure, and opens the other door once she is sure enough of the tiger's side. The three
differ only in how they come by the belief. It starts at 0.5, and returns there when she opens a
door. A missing growl changes nothing.

**`beta`** counts the $L$ growls from the left and the $R$ from the right since then. Her belief is
the mode of a beta distribution. $\alpha$ is `tiger.beliefs.beta_prior`, by default 2; the paper
names no prior.

$$
b = \frac{L + \alpha - 1}{L + R + 2 \alpha - 2}
$$

**`bayes`** applies Bayes' rule to each growl (the paper's Eq. 1). If growls are right with
probability $g$, then $y$ is $g$ after one from the left, and $1 - g$ after one from the right.

$$
b' = \frac{y \, b}{y \, b + (1 - y) \, (1 - b)}
$$

**`social`** does the same, and then allows that her partner may have opened a door, which places
the tiger anew (Eq. 2, which as printed lacks brackets). The partner opens at a rate $r$, and creaks
are right with probability $c$. Then $z$ is $c$ after a creak, $1 - c$ after silence, and 1/2 if the
sound is missing.

$$
q = \frac{z \, r}{z \, r + (1 - z) \, (1 - r)}, \qquad b'' = \frac{q}{2} + (1 - q) \, b'
$$

By default $r$ is the rate observed in that pair and condition, and for a lone player it is 0.
[`tiger.beliefs`](config.md#tigerbeliefs) has the options.

**Choosing.** All three choose by an ordered logit, in which $\sigma$ is the logistic function. She
listens with the probability that is left.

$$
P(\text{open left}) = \sigma(s \, (m - h - b)), \qquad
P(\text{open right}) = \sigma(s \, (b - m - h))
$$
""",
    {
        "slope": ("s", "How sharply her choice follows her belief."),
        "centre": ("m", "The belief at which she favours neither door."),
        "half_width": ("h", "How far from the centre her belief must be before she tends to open."),
    },
)


class BeliefOptions(Section):
    beta_prior: Annotated[float, Field(ge=1)] = 2.0
    """Both counts of the beta distribution, before any growl."""
    partner_opens: Annotated[float, Field(ge=0, le=1)] | None = None
    """How often the partner opens a door. By default, her observed rate."""
    updates_on: Literal["every_sound", "creaks"] = "every_sound"
    """What `social` learns from: `every_sound`, which includes silence, or only `creaks`."""
    first: Literal["growl", "creak"] = "growl"
    """Whether the `growl` or the `creak` is taken in first."""


def belief_strategy(name: str, options: BeliefOptions) -> Strategy:
    learners = {"beta": _beta(options.beta_prior), "bayes": _bayes(), "social": _social(options)}
    used = {"beta": {"beta_prior"}, "bayes": set()}.get(
        name, {PARTNER_OPENS, "updates_on", "first"}
    )
    return Strategy(
        name,
        "belief_threshold",
        learners[name],
        ORDERED_LOGIT,
        PARAMETERS,
        variant=options.model_dump_json(include=used),
        covariates=(PARTNER_OPENS,) if name == "social" and options.partner_opens is None else (),
        replays_once=True,
        meaning=_MEANINGS[name],
        citation=KUMAR,
        description=_DESCRIPTION,
    )


def _beta(prior: float) -> Learner:
    """The mode of a beta distribution that counts the growls."""

    def mode(state: State) -> Floats:
        left, right = state["growls"] + prior - 1
        return np.divide(left, left + right, out=np.full(len(left), 0.5), where=left + right > 0)

    def learn(
        state: State, context: Context, parameters: Parameters, action: Integers, packed: Integers
    ) -> State:
        step = unpacked(packed)
        heard = np.array([step.growl == LEFT, step.growl == RIGHT])
        return {"growls": (state["growls"] + heard) * (step.action == LISTEN)}

    return Learner(
        lambda context, parameters, lanes: {"growls": np.zeros((2, lanes))},
        lambda state, context, parameters: mode(state)[None],
        learn,
        lambda state, context: {"belief": mode(state)},
    )


def _bayes() -> Learner:
    """Eq. 1. It counts left growls less right ones: a product would round to certainty for good."""

    def belief(state: State, context: Context) -> Floats:
        return count_beliefs(context.rules.growl, state["lead"])

    def learn(
        state: State, context: Context, parameters: Parameters, action: Integers, packed: Integers
    ) -> State:
        step = unpacked(packed)
        lead = state["lead"] + (step.growl == LEFT) - (step.growl == RIGHT)
        return {"lead": lead * (step.action == LISTEN)}

    return Learner(
        lambda context, parameters, lanes: {"lead": np.zeros(lanes)},
        lambda state, context, parameters: belief(state, context)[None],
        learn,
        lambda state, context: {"belief": belief(state, context)},
    )


def _social(options: BeliefOptions) -> Learner:
    """Eq. 1 and Eq. 2. It holds both sides' probabilities, so that neither rounds to certainty."""

    def after_growl(sides: Floats, step: Step, context: Context) -> Floats:
        right = context.rules.growl
        heard = np.array([step.growl == LEFT, step.growl == RIGHT])
        joint = sides * np.where(step.growl == UNKNOWN, 1.0, np.where(heard, right, 1 - right))
        return joint / joint.sum(axis=0)

    def after_creak(sides: Floats, step: Step, context: Context, opens: Floats | float) -> Floats:
        is_silent = step.creak == SILENCE
        if_opened = np.where(is_silent, 1 - context.rules.creak, context.rules.creak)
        if_opened = np.where(step.creak == UNKNOWN, 0.5, if_opened)
        moved = if_opened * opens / (if_opened * opens + (1 - if_opened) * (1 - opens))
        if options.updates_on == "creaks":
            moved = np.where(is_silent | (step.creak == UNKNOWN), 0.0, moved)
        return moved / 2 + (1 - moved) * sides

    def learn(
        state: State, context: Context, parameters: Parameters, action: Integers, packed: Integers
    ) -> State:
        step, sides = unpacked(packed), state["sides"]
        opens = 0.0 if context.is_alone else parameters.get(PARTNER_OPENS, options.partner_opens)
        assert opens is not None
        if options.first == "growl":
            sides = after_creak(after_growl(sides, step, context), step, context, opens)
        else:
            sides = after_growl(after_creak(sides, step, context, opens), step, context)
        return {"sides": np.where(step.action == LISTEN, sides, 0.5)}

    return Learner(
        lambda context, parameters, lanes: {"sides": np.full((2, lanes), 0.5)},
        lambda state, context, parameters: state["sides"][:1],
        learn,
        lambda state, context: {"belief": state["sides"][0]},
    )
