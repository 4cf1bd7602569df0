"""The planners as strategies (Gmytrasiewicz & Doshi 2005; proposed by Kumar et al.)."""

from functools import lru_cache

from tomfit.arrays import Floats, Integers
from tomfit.strategies.choice import SOFTMAX
from tomfit.strategies.description import Description
from tomfit.strategies.priors import LogUniform
from tomfit.strategies.strategy import Learner, Parameter, Parameters, State, Strategy
from tomfit.tiger.citations import GMYTRASIEWICZ
from tomfit.tiger.planners.frame import Frame
from tomfit.tiger.planners.level_0 import Level0
from tomfit.tiger.planners.level_1 import Level1
from tomfit.tiger.planners.level_2 import POOLS, Level2
from tomfit.tiger.planners.limits import check_feasible, check_settings
from tomfit.tiger.rules import Context

# By level.
PLANNERS = ("pomdp", "ipomdp1", "ipomdp2")
_MEANINGS = (
    "planning as if alone",
    "planning around a partner who plans as if alone",
    "planning around a partner who plans around her",
)
# In points of payoff.
TEMPERATURE = Parameter(LogUniform(0.05, 50), points=48, limits=(1e-9, 1e9))
_DESCRIPTION = Description(
    r"""
She plans a few steps ahead, and weighs what listening would teach her against what it costs.
`pomdp`, at level 0, plans as if she were alone. `ipomdp1` plans around a partner of level 0, and
`ipomdp2` around one of level 1. With no partner, all three are `pomdp`. Payoffs $R$ are in points,
and are not scaled.

**Valuing.** With $t$ steps to go and the belief $B$, an action $a$ is worth its expected payoff and
the best that can follow. $z$ is what she then hears or sees, $B^{az}$ her belief after that, and
$Q_0$ is 0.

$$
Q_t(B, a) = R_t(B, a) + \gamma \sum_z P(z \mid B, a) \, \max_j Q_{t-1}(B^{az}, j)
$$

**Level 0** has a belief about the tiger's side $x$ alone. It is that of `bayes`, and she plays for
a lone player's payoffs.

$$
R_t(B, a) = \sum_x B(x) \, R(x, a)
$$

**Levels 1 and 2** have a belief about both $x$ and the partner's belief $y$. At first everyone
finds both sides equally likely. The partner plans in the same way, one level down. She takes the
partner's action $o$ to be a best one, with ties shared, except for a random slip with probability
$\epsilon$. With $t$ steps to go, its probability is $\pi_t(o \mid y)$.

$$
R_t(B, a) = \sum_{x, y, o} B(x, y) \, \pi_t(o \mid y) \, R(x, a, o)
$$

She updates by Bayes' rule, summing over what the partner may have done ($o$) and perceived ($w$).
The partner's belief then becomes $y^{ow}$. The [rules](tiger.md#rules-and-payoffs) give the
probability of the tiger's next side $x'$, and of what both perceive.

$$
B^{az}(x', y') \propto \sum_{x, y, o, w}
B(x, y) \, \pi_t(o \mid y) \, P(x', z, w \mid x, a, o) \, [y' = y^{ow}]
$$

**Choosing.** At each step she plans afresh with the whole horizon $H$, and takes the softmax of
$Q_H$. She takes her partner to plan afresh too, so after a real step she updates with $\pi_H$.
$H$, $\gamma$ and $\epsilon$ are not fitted: they are `horizon`, `discount` and
`partner_noise` under [`tiger.planners`](config.md#tigerplanners). `ipomdp2` pools the partner's
possible beliefs, and so is [not exact](tiger-planners.md#what-is-exact).
""",
    {
        "temperature": (r"\beta", "How noisily she chooses, in points."),
        "prediction_temperature": (
            r"\tau",
            "Only with `tiger.score_predictions`. She names an action of her partner's in "
            "proportion to its probability, raised to the power of 1 over this.",
        ),
    },
)


def planner(
    level: int,
    horizon: int | None = 3,
    discount: float = 0.95,
    partner_noise: float = 0.05,
    pools: int = POOLS,
) -> Strategy:
    """Return the player who plans `horizon` steps ahead, afresh at each step.

    Level 2 tells apart at most `pools` of her partner's possible beliefs: more are slower, and
    closer to exact.
    """
    check_settings(level, horizon, discount, partner_noise, pools)
    discount, partner_noise, pools = float(discount), float(partner_noise), int(pools)

    # The tables are looked up and never held, so a strategy is small when sent to a worker.
    def solved(context: Context) -> Level0 | Level1 | Level2:
        return _solved(level, context, horizon, discount, partner_noise, pools)

    def start(context: Context, parameters: Parameters, lanes: int) -> State:
        check_feasible(level, horizon, context, discount, partner_noise, pools)
        return solved(context).start(lanes)

    def value(state: State, context: Context, parameters: Parameters) -> Floats:
        return solved(context).value(state)

    def learn(
        state: State, context: Context, parameters: Parameters, action: Integers, steps: Integers
    ) -> State:
        return solved(context).learn(state, steps)

    def describe(state: State, context: Context) -> dict[str, Floats]:
        return solved(context).describe(state)

    def predict_other(state: State, context: Context, parameters: Parameters) -> Floats:
        return solved(context).predict_other(state)

    settings = [f"{horizon=}, {discount=}", f"{partner_noise=}", f"{pools=}"]
    return Strategy(
        PLANNERS[level],
        "theory_of_mind" if level else "lone_planning",
        Learner(start, value, learn, describe, predict_other=predict_other if level else None),
        SOFTMAX,
        {"temperature": TEMPERATURE},
        variant=", ".join(settings[: level + 1]),
        uses_payoff_scale=True,
        replays_once=True,
        meaning=_MEANINGS[level],
        citation=GMYTRASIEWICZ,
        description=_DESCRIPTION,
    )


@lru_cache(maxsize=32)
def _solved(
    level: int, context: Context, horizon: int | None, discount: float, noise: float, pools: int
) -> Level0 | Level1 | Level2:
    """Return tables that never change, so that all subjects and threads can share them."""
    if level == 0 or context.is_alone or horizon is None:
        return Level0(context, horizon, discount)
    frame = Frame(context, int(horizon), discount, noise).doubting
    return Level1(frame) if level == 1 else Level2(frame, pools)
