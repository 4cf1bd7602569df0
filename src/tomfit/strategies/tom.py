"""Theory of mind of any order (de Weerd, Diepgrond & Verbrugge, sections 3.2 to 3.4).

`learning_speed` is the paper's lambda and `temperature` its beta. With one learning speed and
uniform starts, all even-order beliefs are equal (`beliefs`, about the other's action), and so are
all odd-order ones (`own_beliefs`, about her own).
"""

from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.citations import Citation
from tomfit.compiled import kernel
from tomfit.games.matrix import Seat
from tomfit.strategies.best_reply import best_replies, expected_payoffs
from tomfit.strategies.choice import BOUNDED_SOFTMAX
from tomfit.strategies.description import NOISE, Description
from tomfit.strategies.priors import LogUniform, Uniform
from tomfit.strategies.strategy import Learner, Parameter, Parameters, State, Strategy, Tracer
from tomfit.strategies.tom_three_actions import three_action_tracer
from tomfit.strategies.tom_two_actions import two_action_tracer

# In which of her orders the modelled opponent has full confidence (Eq. 8).
OpponentConfidence = Literal["highest", "first"]
# Which of the orders that predicted a move gain confidence by it (Eq. 6).
ConfidenceUpdate = Literal["every_order", "lowest_order"]


class Interpretation(NamedTuple):
    """How the two equations are read that can be read in two ways."""

    opponent_confidence: OpponentConfidence = "highest"
    confidence_update: ConfidenceUpdate = "every_order"


DEFAULT_INTERPRETATION = Interpretation()
DE_WEERD = Citation(
    authors=("de Weerd, H.", "Diepgrond, D.", "Verbrugge, R."),
    year=2018,
    title="Estimating the use of higher-order theory of mind using computational agents",
    venue="The B.E. Journal of Theoretical Economics",
    volume=18,
    issue=2,
    pages="20160184",
    doi="10.1515/bejte-2016-0184",
)
TEMPERATURE = Parameter(LogUniform(1 / 32, 2), points=24, limits=(1e-9, 1e9))
_TRACERS = {(2, 2): two_action_tracer, (3, 3): three_action_tracer}
_DESCRIPTION = Description(
    r"""
She predicts the other's next move, and tends to play what pays best against it. The *order* says
how deeply she reasons. At order 0 she expects the other to go on as lately. At order 1 she also
asks what the other, having watched her, would do best to play. At order 2 she also allows that the
other may reason so about her, and so on. She learns how far to trust each of her orders. Higher
orders than `tom4`, such as `tom5`, work too.

**What she holds.** $b$ is her belief about the other's action, and $s$ is what she takes the other
to believe about hers. Both start uniform. Her confidence $c_k$ in each order $k$, from 1 to her own
order $K$, starts at 0.

**Predicting.** $B_U(p)$ is her best reply to a prediction $p$, and $B_W(p)$ the other's. Tied
replies share the probability equally. Each order predicts the other's action:

$$
p_0 = b, \qquad p_1 = B_W(s), \qquad p_k = B_W(B_U(p_{k-2}))
$$

**Choosing.** She mixes the predictions by her confidence in them, lowest order first (the paper's
Eqs. 5 and 8), and takes the softmax of the expected payoffs $V$.

$$
q_0 = p_0, \qquad q_k = (1 - c_k) \, q_{k-1} + c_k \, p_k, \qquad V(j) = \sum_i U(j, i) \, q_K(i)
$$

**Learning.** Her beliefs move towards the moves that were played (Eq. 3). An order gains confidence
as far as it predicted the other's move (Eq. 6).

$$
b'(i) = (1 - \lambda) \, b(i) + \lambda \, [i = o], \qquad
s'(j) = (1 - \lambda) \, s(j) + \lambda \, [j = a]
$$

$$
c'_k = (1 - \lambda) \, c_k + \lambda \, p_k(o)
$$

**Other interpretations.** Two settings choose [another interpretation](methods.md#theory-of-mind)
of the paper. With `opponent_confidence: first`, every order above 2 predicts what order 2 does.
With `confidence_update: lowest_order`, a right prediction leaves the confidence as it was if a
lower order, of 1 or more, was right too. The probability of that is $h_k$:

$$
h_k = 1 - \prod_{l=1}^{k-1} (1 - p_l(o)), \qquad
c'_k = (1 - \lambda) \, c_k + \lambda \, p_k(o) \, (1 - h_k + h_k c_k)
$$
""",
    {
        "learning_speed": (
            r"\lambda",
            "How much the last round counts. At 0 she never learns, and at 1 she remembers only "
            "that round.",
        ),
        "temperature": NOISE,
    },
)


def theory_of_mind(order: int, interpretation: Interpretation = DEFAULT_INTERPRETATION) -> Strategy:
    sources = _prediction_sources(order, interpretation.opponent_confidence)
    only_lowest = interpretation.confidence_update == "lowest_order" and order > 1
    # People check a strategy file against order 0, so that starts on the grid that a file gets.
    learning_speed = Parameter(Uniform(0, 1), can_start_coarse=order > 0)

    def with_predictions(state: State, seat: Seat) -> State:
        _predict(
            seat.scaled_payoffs,
            seat.scaled_other_payoffs,
            sources,
            state["own_beliefs"],
            state["predictions"],
        )
        return state

    def start(seat: Seat, parameters: Parameters, lanes: int) -> State:
        own, other = seat.payoffs.shape
        state = {
            # Order 0's prediction is her belief about the other's action.
            "predictions": np.full((order + 1, other, lanes), 1 / other),
            "own_beliefs": np.full((own, lanes), 1 / own),
            "confidences": np.zeros((order, lanes)),
        }
        return with_predictions(state, seat)

    def predict_other(state: State, seat: Seat, parameters: Parameters) -> Floats:
        return _mix(state["predictions"], state["confidences"])

    def value(state: State, seat: Seat, parameters: Parameters) -> Floats:
        return expected_payoffs(seat.scaled_payoffs, predict_other(state, seat, parameters))

    def learn(
        state: State, seat: Seat, parameters: Parameters, action: Integers, other: Integers
    ) -> State:
        speed = parameters["learning_speed"]
        _update_confidences(state["confidences"], state["predictions"], other, speed, only_lowest)
        update_beliefs(state["predictions"][0], other, speed)
        update_beliefs(state["own_beliefs"], action, speed)
        return with_predictions(state, seat)

    def shortcut(seat: Seat, parameters: Parameters) -> Tracer | None:
        if tracer := _TRACERS.get(seat.payoffs.shape):
            return tracer(seat, parameters["learning_speed"], sources, only_lowest)
        return None

    return Strategy(
        f"tom{order}",
        "theory_of_mind" if order else "behaviour_based",
        Learner(start, value, learn, _describe, shortcut, predict_other),
        BOUNDED_SOFTMAX,
        {"learning_speed": learning_speed, "temperature": TEMPERATURE},
        variant=str((sources.tolist(), only_lowest)),
        meaning=f"theory of mind of order {order}" if order else "learning the other's habits",
        citation=DE_WEERD,
        description=_DESCRIPTION,
    )


def _prediction_sources(order: int, opponent_confidence: OpponentConfidence) -> Integers:
    """For each order from 2 up, give the order that the opponent is thought to expect her to use.

    An opponent of order n - 1 who trusts her highest order replies to a player who replies to the
    prediction of order n - 2. One who trusts her first order always expects a player of order 0.
    """
    orders = np.arange(order + 1)
    return np.maximum(orders - 2, 0) if opponent_confidence == "highest" else orders * 0


def _describe(state: State, seat: Seat) -> dict[str, Floats]:
    def named(prefix: str, labels: Iterable[object], rows: Floats) -> dict[str, Floats]:
        return {f"{prefix}_{label}": row for label, row in zip(labels, rows, strict=True)}

    order = len(state["confidences"])
    columns = named("belief", seat.other_actions, state["predictions"][0])
    if order:
        columns |= named("own_belief", seat.actions, state["own_beliefs"])
    return columns | named("confidence", range(1, order + 1), state["confidences"])


@kernel
def _predict(
    payoffs: Floats,
    other_payoffs: Floats,
    sources: Integers,
    own_beliefs: Floats,
    predictions: Floats,
) -> None:
    for order in range(1, len(predictions)):
        expected = own_beliefs if order == 1 else best_replies(payoffs, predictions[sources[order]])
        replies = best_replies(other_payoffs, expected)
        for action in range(len(replies)):
            for lane in range(replies.shape[1]):
                predictions[order, action, lane] = replies[action, lane]


@kernel
def _mix(predictions: Floats, confidences: Floats) -> Floats:
    """Weigh the predictions by confidence, lowest order first (Eqs. 5 and 8)."""
    mixture = predictions[0].copy()
    for order in range(1, len(predictions)):
        for action in range(len(mixture)):
            for lane in range(mixture.shape[1]):
                change = predictions[order, action, lane] - mixture[action, lane]
                mixture[action, lane] += confidences[order - 1, lane] * change
    return mixture


@kernel
def _update_confidences(
    confidences: Floats, predictions: Floats, observed: Integers, speed: Floats, only_lowest: bool
) -> None:
    """Eq. 6, with credit for the probability that a tied prediction gave to what happened.

    With `only_lowest`, being right changes nothing as far as a lower order was right too.
    """
    lower_wrong = np.ones(len(speed))
    for order in range(1, len(predictions)):
        for lane in range(len(speed)):
            credit = predictions[order, observed[lane], lane]
            confidence = confidences[order - 1, lane]
            if only_lowest:
                shared = credit * (1 - lower_wrong[lane])
                lower_wrong[lane] *= 1 - credit
                credit -= shared * (1 - confidence)
            confidences[order - 1, lane] += speed[lane] * (credit - confidence)


@kernel
def update_beliefs(beliefs: Floats, observed: Integers, speed: Floats) -> None:
    """Eq. 3."""
    for action in range(len(beliefs)):
        for lane in range(len(speed)):
            seen = 1.0 if observed[lane] == action else 0.0
            beliefs[action, lane] += speed[lane] * (seen - beliefs[action, lane])
