"""Bayesian theory of mind (Devaine, Hollard & Daunizeau 2014), as the VBA toolbox computes it.

Level 0 tracks the log-odds that the other plays her second action. Level k simulates an opponent of
each lower level, and learns that opponent's parameters and how likely each level is. Payoffs are
taken as they are, unscaled.

A state is flat: the entries of the simulated opponent of level j have keys that start with "j/".
"""

import math

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.citations import Citation
from tomfit.errors import TomfitError
from tomfit.games.matrix import Bimatrix, Seat
from tomfit.strategies import bayes_tom_kernel as steps
from tomfit.strategies.biased_logistic import BIASED_LOGISTIC, FLOOR, squash
from tomfit.strategies.description import Description
from tomfit.strategies.priors import Normal
from tomfit.strategies.strategy import Learner, Parameter, Parameters, State, Strategy

# Her own payoffs and the other's.
Tables = tuple[Floats, Floats]

_DEVAINE = Citation(
    authors=("Devaine, M.", "Hollard, G.", "Daunizeau, J."),
    year=2014,
    title="The social Bayesian brain: Does mentalizing make a difference when we learn?",
    venue="PLoS Computational Biology",
    volume=10,
    issue=12,
    pages="e1003992",
    doi="10.1371/journal.pcbi.1003992",
)
_LIMITS = (-math.inf, math.inf)
_OPENING_LOGIT_DILUTION = -2.0
_DESCRIPTION = Description(
    r"""
She learns about the other as a Bayesian would, and so learns faster while she is unsure. At level 0
she tracks how often the other plays each action. At level $k$ she simulates an opponent of each
lower level, and learns which level she faces and what that opponent's parameters are. These are the
agents as the VBA toolbox computes them, for 2 x 2 games.

The actions are 0 and 1, and $\sigma$ is the logistic function. **The payoffs $U$ are not scaled
here,** so declare the game with the payoffs that were used. As in VBA, probabilities are kept
$10^{-9}$ away from 0 and 1, and log-odds and means within about 20.7 of 0.

**Choosing.** $q$ is her probability that the other plays 1.

$$
D = q \, (U(1, 1) - U(0, 1)) + (1 - q) \, (U(1, 0) - U(0, 0)), \qquad
P(1) = \sigma(D / e^b + h)
$$

**Level 0** holds the mean $m$ and the variance $v$ of the other's log-odds of playing 1. They start
at 0 and 1. With $p = \sigma(m)$:

$$
q = \sigma(m / \sqrt{1 + 0.36 \, v}), \qquad
\frac{1}{v'} = \frac{1}{v + e^w} + p \, (1 - p), \qquad m' = m + v' \, (o - p)
$$

**Level $k$** holds, for each lower level $l$, its probability $L_l$, and a mean $M_{lr}$ and a
variance $S_{lr}$ for each parameter $r$ of such an opponent. They start at $1/k$, 0 and 1. She
simulates that opponent with the parameters $M_l$. This gives the opponent's log-odds $f_l$ of
playing 1, and their slope $g_{lr}$ along each parameter, by a finite difference over the last round
alone.

$$
v_l = \sum_r S_{lr} \, g_{lr}^2, \qquad q = \sum_l L_l \, \sigma(f_l / \sqrt{1 + 0.36 \, v_l})
$$

After a round, she first weighs the levels by how well each predicted the other's move:

$$
L'_l \propto L_l \, \sigma(z_l), \qquad
z_l = \frac{(2o - 1) \, f_l - 0.319 \, v_l^{0.781}}{\sqrt{1 + 0.205 \, v_l^{0.870}}}
$$

She then updates the parameters. Here $p_l = \sigma(f_l)$, and $u_r$ is $e^w$ for the opponent's
volatility and 0 for the rest.

$$
\frac{1}{S'_{lr}} = \frac{1}{S_{lr} + u_r} + L'_l \, p_l \, (1 - p_l) \, g_{lr}^2, \qquad
M'_{lr} = M_{lr} + L'_l \, S'_{lr} \, g_{lr} \, (o - p_l)
$$

Last, each simulated opponent learns from the round, from the other seat and with the parameters
$M'_l$.

With dilution, each $L_l$ becomes $(1 - \sigma(d)) \, L_l + \sigma(d) / k$ before the levels are
weighed. Her mean for the opponent's $d$ starts at -2, and a simulated opponent's own at 0.
""",
    {
        "log_volatility": (
            "w",
            "How fast she thinks that the other changes. The higher it is, the faster she forgets.",
        ),
        "log_temperature": ("b", "How noisily she chooses, in the payoffs' own units."),
        "bias": (
            "h",
            "Her leaning towards the second action, in log-odds. To set it apart from that of "
            "`biased`, write `bayes_tom1.bias`.",
        ),
        "logit_dilution": (
            "d",
            "How fast she forgets which level she faces. Without it, she does not.",
        ),
    },
)


def bayesian_theory_of_mind(level: int, game: Bimatrix) -> Strategy:
    if game.seats[0].payoffs.shape != (2, 2):
        raise TomfitError(f"bayes_tom{level} needs a 2 x 2 game. Remove it, or change the game.")

    def learning_of(parameters: Parameters) -> list[Floats]:
        return [
            parameters[key] for key in ("log_volatility", "logit_dilution") if key in parameters
        ]

    def start(seat: Seat, parameters: Parameters, lanes: int) -> State:
        count = len(learning_of(parameters)) + 2
        state = _start(level, (seat.payoffs, seat.other_payoffs), count, lanes)
        if "logit_dilution" in parameters:
            for lower in range(level):
                state[f"means{lower}"][1] = _OPENING_LOGIT_DILUTION
        return state

    def value(state: State, seat: Seat, parameters: Parameters) -> Floats:
        advantage = _advantage(level, state, seat.payoffs)
        return np.array([np.zeros_like(advantage), advantage])

    def learn(
        state: State, seat: Seat, parameters: Parameters, action: Integers, other: Integers
    ) -> State:
        tables = seat.payoffs, seat.other_payoffs
        return _update(
            level,
            state,
            tables,
            np.array(learning_of(parameters)),
            action.astype(float),
            other.astype(float),
        )

    def predict_other(state: State, seat: Seat, parameters: Parameters) -> Floats:
        second = _prediction(level, state)
        return np.array([1 - second, second])

    def describe(state: State, seat: Seat) -> dict[str, Floats]:
        beliefs = zip(seat.other_actions, predict_other(state, seat, {}), strict=True)
        levels = enumerate(state["levels"]) if level > 1 else []
        return {f"belief_{name}": belief for name, belief in beliefs} | {
            f"level_belief_{lower}": belief for lower, belief in levels
        }

    def standard(points: int) -> Parameter:
        return Parameter(Normal(0, 1), points, _LIMITS)

    return Strategy(
        f"bayes_tom{level}",
        "theory_of_mind" if level else "behaviour_based",
        Learner(start, value, learn, describe, predict_other=predict_other, is_plain_numpy=True),
        BIASED_LOGISTIC,
        {"log_volatility": standard(40), "log_temperature": standard(24), "bias": standard(24)},
        optional={"logit_dilution": standard(16)} if level > 1 else {},
        uses_payoff_scale=True,
        meaning=f"Bayesian theory of mind of order {level}"
        if level
        else "learning the other's habits",
        citation=_DEVAINE,
        description=_DESCRIPTION,
    )


def _start(level: int, tables: Tables, count: int, lanes: int) -> State:
    """`count` is the number of parameters: the learning ones, then log temperature and bias."""
    if level == 0:
        return {"mean": np.zeros(lanes), "variance": np.ones(lanes)}
    state = {"levels": np.full((level, lanes), 1 / level)}
    for lower in range(level):
        opponent, means = _start(lower, tables[::-1], count, lanes), np.zeros((count, lanes))
        state |= _model_of(
            lower, [opponent] * (count - 1), tables[1], means, np.ones((count, lanes))
        )
    return state


def _prediction(level: int, state: State) -> Floats:
    """Return her probability that the other plays her second action."""
    if level == 0:
        return steps.predict_from_mean(state["mean"], state["variance"])
    first, *rest = (
        belief * steps.predict_from_opponent(*_forecast(lower, state))
        for lower, belief in enumerate(state["levels"])
    )
    return sum(rest, first)


def _forecast(lower: int, state: State) -> tuple[Floats, Floats, Floats]:
    return state[f"odds{lower}"], state[f"variances{lower}"], state[f"gradient{lower}"]


def _advantage(level: int, state: State, payoffs: Floats) -> Floats:
    against_first, against_second = payoffs[1, 0] - payoffs[0, 0], payoffs[1, 1] - payoffs[0, 1]
    return against_first + (against_second - against_first) * _prediction(level, state)


def _update(
    level: int, state: State, tables: Tables, learning: Floats, action: Floats, other: Floats
) -> State:
    if level == 0:
        mean, variance = steps.track_mean(state["mean"], state["variance"], learning[0], other)
        return {"mean": mean, "variance": variance}
    levels = _level_beliefs(state, learning, other) if level > 1 else state["levels"]
    updated = {"levels": levels}
    for lower, belief in enumerate(levels):
        odds, variances, gradient = _forecast(lower, state)
        means, variances = steps.track_parameters(
            state[f"means{lower}"], variances, odds, gradient, belief, learning[0], other
        )
        prefix = f"{lower}/"
        before = {
            key[len(prefix) :]: array for key, array in state.items() if key.startswith(prefix)
        }
        opponents = [
            _update(lower, before, tables[::-1], variant, other, action)
            for variant in steps.nudged(means)
        ]
        updated |= _model_of(lower, opponents, tables[1], means, variances)
    return updated


def _level_beliefs(state: State, learning: Floats, other: Floats) -> Floats:
    levels = state["levels"].copy()
    if len(learning) > 1:
        levels += squash(learning[1]) * (1 / len(levels) - levels)
    for lower in range(len(levels)):
        levels[lower] *= steps.level_likelihood(*_forecast(lower, state), other)
    # VBA stores all but the last as log-odds, and reads them back with a floor.
    levels = FLOOR + (1 - 2 * FLOOR) * levels / np.maximum(sum(levels[1:], levels[0]), 1e-300)
    levels[-1] = np.maximum(1 - sum(levels[1:-1], levels[0]), 0)
    return levels


def _model_of(
    lower: int, opponents: list[State], payoffs: Floats, means: Floats, variances: Floats
) -> State:
    """Store the first opponent, her log-odds and their gradient. The others were nudged."""
    advantages = np.array([_advantage(lower, opponent, payoffs) for opponent in opponents])
    odds, gradient = steps.odds_and_gradient(advantages, means)
    own = {"odds": odds, "gradient": gradient, "means": means, "variances": variances}
    return {f"{key}{lower}": array for key, array in own.items()} | {
        f"{lower}/{key}": array for key, array in opponents[0].items()
    }
