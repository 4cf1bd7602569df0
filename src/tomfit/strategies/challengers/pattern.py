"""`pattern`: a softmax reply to what the other tends to play after the last moves.

It is `tom0` with a belief for each situation. A game of 200 actions has 40,000 of those, so she
keeps only what she has seen: each entry holds a situation, a kind of move that followed it, and
that move's weight. Whatever weight is left in a situation is still the uniform start.
"""

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.compiled import inlined, kernel
from tomfit.games.matrix import Bimatrix, Seat
from tomfit.strategies.best_reply import expected_payoffs
from tomfit.strategies.challengers.cues import cue_parameters, relations_in
from tomfit.strategies.choice import BOUNDED_SOFTMAX
from tomfit.strategies.description import NOISE, Description
from tomfit.strategies.priors import Uniform
from tomfit.strategies.strategy import Learner, Parameter, Parameters, State, Strategy
from tomfit.strategies.tom import TEMPERATURE

# Those made of the last round alone.
_CUES = 3
# The likelihood has no steps, so the grid can start coarser than that of theory of mind.
_SPEEDS = 12
_FIRST_ENTRIES = 8
_DESCRIPTION = Description(
    r"""
She learns what the other tends to play after the last round's moves, and tends to play what pays
best against that. She is `tom0` with a belief $b_x$ for each situation $x$. Each starts uniform,
and only that of the present situation learns. She takes the softmax of $V$.

$$
V(j) = \sum_i U(j, i) \, b_x(i), \qquad b'_x(i) = (1 - \lambda) \, b_x(i) + \lambda \, [i = o]
$$

Situations and their pooling are those of [`rule`](#rule). With pooling, actions that the payoffs
cannot tell apart share the gain of $\lambda$ equally. She chooses at random until a round is
complete. Unlike the table of `rule`, her beliefs start anew in each block.
""",
    {
        "cue": ("", "What makes a situation: her last move (1), the other's (2), or both (3)."),
        "pooled": ("", "As for `rule`."),
        "learning_speed": (r"\lambda", "How much the last time in a situation counts."),
        "temperature": NOISE,
    },
)


def pattern(game: Bimatrix) -> Strategy:
    relations = relations_in(game)

    def start(seat: Seat, parameters: Parameters, lanes: int) -> State:
        others = len(seat.other_actions)
        return {
            # The cue's two moves, as places in the relations. A cue of one move has it twice.
            "cue_moves": np.full((2, lanes), -1),
            "used": np.zeros(lanes, dtype=np.int64),
            "situations": np.zeros((_FIRST_ENTRIES, lanes), dtype=np.int64),
            "kinds": np.zeros((_FIRST_ENTRIES, lanes), dtype=np.int64),
            "weights": np.zeros((_FIRST_ENTRIES, lanes)),
            "beliefs": np.full((others, lanes), 1 / others),
        }

    def value(state: State, seat: Seat, parameters: Parameters) -> Floats:
        values = expected_payoffs(seat.scaled_payoffs, state["beliefs"])
        has_cue = state["cue_moves"][0] >= 0
        return values if has_cue.all() else values * has_cue

    def learn(
        state: State, seat: Seat, parameters: Parameters, action: Integers, other: Integers
    ) -> State:
        if state["used"].max() == len(state["weights"]):
            for name in ("situations", "kinds", "weights"):
                state[name] = np.pad(state[name], ((0, _FIRST_ENTRIES), (0, 0)))
        _learn(
            relations(seat),
            parameters["cue"],
            parameters["pooled"],
            parameters["learning_speed"],
            action.astype(np.int64),
            other.astype(np.int64),
            **state,
        )
        return state

    parameters = cue_parameters(game, _CUES) | {
        "learning_speed": Parameter(Uniform(0, 1), _SPEEDS),
        "temperature": TEMPERATURE,
    }
    return Strategy(
        "pattern",
        "behaviour_based",
        Learner(start, value, learn, predict_other=lambda state, seat, _: state["beliefs"]),
        BOUNDED_SOFTMAX,
        parameters,
        meaning="learning what the other plays after the last moves",
        description=_DESCRIPTION,
    )


@inlined
def _kind(table: Integers, first: int, second: int, move: int) -> int:
    """Number a move by how it relates to the cue's two."""
    return (table[first, move] << 32) + table[second, move]


@kernel
def _learn(
    relations: Integers,
    cue: Floats,
    pooled: Floats,
    speed: Floats,
    action: Integers,
    other: Integers,
    cue_moves: Integers,
    used: Integers,
    situations: Integers,
    kinds: Integers,
    weights: Floats,
    beliefs: Floats,
) -> None:
    """Apply Eq. 3 in the situation that has passed, and look up her beliefs in the next."""
    others = len(beliefs)
    own = relations.shape[1] - others
    plain, alike = relations[0], relations[1]
    coming = np.empty(others, dtype=np.int64)
    for lane in range(len(speed)):
        table = alike if pooled[lane] else plain
        first, second = cue_moves[0, lane], cue_moves[1, lane]
        if first >= 0:
            situation, kind = table[first, second], _kind(table, first, second, own + other[lane])
            found = used[lane]
            for entry in range(used[lane]):
                if situations[entry, lane] == situation:
                    weights[entry, lane] *= 1 - speed[lane]
                    if kinds[entry, lane] == kind:
                        found = entry
            if found == used[lane]:
                situations[found, lane], kinds[found, lane] = situation, kind
                weights[found, lane] = 0.0
                used[lane] += 1
            weights[found, lane] += speed[lane]

        first = own + other[lane] if cue[lane] == 2 else action[lane]
        second = action[lane] if cue[lane] == 1 else own + other[lane]
        cue_moves[0, lane], cue_moves[1, lane] = first, second
        for move in range(others):
            coming[move] = _kind(table, first, second, own + move)
            beliefs[move, lane] = 0.0
        left = 1.0
        for entry in range(used[lane]):
            if situations[entry, lane] == table[first, second]:
                sharing = 0
                for move in range(others):
                    sharing += coming[move] == kinds[entry, lane]
                share = weights[entry, lane] / sharing
                for move in range(others):
                    beliefs[move, lane] += share * (coming[move] == kinds[entry, lane])
                left -= weights[entry, lane]
        for move in range(others):
            beliefs[move, lane] += left / others
