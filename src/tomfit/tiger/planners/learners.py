"""The planners as strategies (Gmytrasiewicz & Doshi 2005; proposed by Kumar et al.)."""

from functools import lru_cache

from tomfit.arrays import Floats, Integers
from tomfit.strategies.choice import SOFTMAX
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
