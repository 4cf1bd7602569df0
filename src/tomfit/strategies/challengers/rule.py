"""`rule`: fixed probabilities of her move in each situation, which hold through all her blocks.

The table is never laid out, since two rounds of a game of 200 actions make 1.6e9 situations. Its
cells go by hashes. The parameter `table`, between 0 and 1, names one table of all that the prior
holds, and a cell's probability is worked out from the two when it is needed.
"""

from collections.abc import Iterable
from dataclasses import astuple, dataclass, replace
from itertools import combinations_with_replacement

import numpy as np
from scipy.special import gammaincinv

from tomfit.arrays import Flags, Floats, Hashes, Integers
from tomfit.games.matrix import Bimatrix, Seat
from tomfit.strategies.challengers.cues import CUES, RECENT_MOVES, cue_parameters, relations_in
from tomfit.strategies.choice import DIRECT
from tomfit.strategies.description import Description
from tomfit.strategies.priors import Uniform
from tomfit.strategies.strategy import (
    Learner,
    Lookup,
    Parameter,
    Parameters,
    State,
    Strategy,
    one_of,
)

TABLE = "table"
# Given fitted counts: a number that tells each player's from the others'.
OWNER = "owner"

# By cue, whether it has each of the recent moves.
_USES = np.array([[row in cue.rows for cue in CUES.values()] for row in range(RECENT_MOVES)])
_DESCRIPTION = Description(
    r"""
She follows a fixed rule on the last moves, such as "after a loss, usually change". She has a table
$\theta$ with her probabilities in each *situation* $x$. It holds through all her blocks.

$$
P(j) = \theta_x(j), \qquad \theta_x \sim \text{Dirichlet}(\alpha, \ldots, \alpha)
$$

The table is integrated out. If she has so far played $j$ in that situation $C_x(j)$ times, the
evidence gains the factor

$$
\frac{\alpha + C_x(j)}{n \, \alpha + \sum_l C_x(l)}
$$

A situation is what her *cue* shows of the block's last complete rounds. Until the block has had
enough of those, she chooses at random.

| `cue` | 1 | 2 | 3 | 4 | 5 | 6 | 7 |
|---|---|---|---|---|---|---|---|
| Her last moves | 1 | | 1 | 2 | | 2 | 2 |
| The other's | | 1 | 1 | | 2 | 1 | 2 |

In some games, renaming the actions leaves the payoffs unchanged, as turning rock, paper and
scissors does. With `pooled: 1`, situations that differ only by such a renaming share one entry:
"after a loss, move one up". Where the payoffs cannot tell several actions apart, a move adds an
equal part of 1 to the count of each, so they stay equally probable. Pooled entries also carry over
to the other role if the payoffs look the same from there, as in matching pennies. With `pooled: 0`,
entries do so if the roles share their actions.
""",
    {
        "cue": ("", "Which of the last moves make a situation."),
        "pooled": ("", "1 if alike situations share an entry. Always 0 in a game that has none."),
        "prior_count": (
            r"\alpha",
            "How near to chance her table is expected to be. A low count favours strict rules.",
        ),
        "table": (
            "",
            "A number that names one table drawn from the prior, for simulation. Without it, "
            "`predict` uses her fitted table.",
        ),
    },
)


@dataclass(frozen=True)
class Counts:
    """How often players were seen to play each cell."""

    # Of owner and cell together, in ascending order.
    keys: Hashes
    counts: Integers

    @classmethod
    def joined(cls, parts: Iterable["Counts"]) -> "Counts":
        """No two parts may have the same key."""
        keys, counts = map(np.concatenate, zip(*map(astuple, parts), strict=True))
        order = np.argsort(keys)
        return cls(keys[order], counts[order])

    def of(self, keys: Hashes) -> Integers:
        if not len(self.keys):
            return np.zeros(keys.shape, dtype=np.int64)
        places = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[places] == keys, self.counts[places], 0)


def rule(game: Bimatrix) -> Strategy:
    relations = relations_in(game)

    def cells(
        seat: Seat, recent: Integers, cue: Integers, pooled: Integers
    ) -> tuple[Flags, Hashes, Hashes]:
        own, table = len(seat.actions), relations(seat)
        uses = _USES[:, cue - 1]
        # The other's actions come after hers in the tables.
        moves = recent.clip(min=0) + np.array([[0], [own], [0], [own]])
        rows = np.flatnonzero(uses.reshape(RECENT_MOVES, -1).any(axis=1)).tolist()
        kinds = np.zeros((own, recent.shape[1]), dtype=np.uint64)
        for row in rows:
            relation = table[pooled, moves[row], np.arange(own)[:, None]]
            kinds += uses[row] * hashed(relation, row)
        # Situations that share an entry thus have the same kinds of action to choose from.
        situations = hashed(kinds, 0).sum(axis=0)
        for one, other in combinations_with_replacement(rows, 2):
            relation = table[pooled, moves[one], moves[other]]
            situations += (uses[one] & uses[other]) * hashed(relation, RECENT_MOVES * one + other)
        is_known = ~(uses & (recent < 0)).any(axis=0)
        return is_known, situations, hashed(kinds, situations)

    lookup = Lookup(cells)
    parameters = cue_parameters(game, len(CUES)) | {
        "prior_count": one_of(0.25, 1, 4),
        TABLE: Parameter(Uniform(0, 1), is_quantity=False),
    }
    return Strategy(
        "rule",
        "behaviour_based",
        _learner(lookup, None),
        DIRECT,
        parameters,
        lookup=lookup,
        meaning="following a fixed rule on the last moves",
        description=_DESCRIPTION,
    )


def given_counts(strategy: Strategy, counts: Counts) -> Strategy:
    """Return the strategy with each owner's posterior in place of the prior.

    Without a value for `table`, she plays the posterior's mean.
    """
    assert strategy.lookup is not None
    return replace(strategy, learner=_learner(strategy.lookup, counts))


def hashed(first: np.ndarray, second: np.ndarray | int) -> Hashes:
    """Mix two whole numbers into one that looks random, by the steps of SplitMix64."""
    mixed = first.astype(np.uint64) + np.array([1], dtype=np.uint64)
    mixed = mixed * np.uint64(0x9E3779B97F4A7C15) + np.asarray(second).astype(np.uint64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return mixed ^ (mixed >> np.uint64(31))


def _learner(lookup: Lookup, seen: Counts | None) -> Learner:
    def value(state: State, seat: Seat, parameters: Parameters) -> Floats:
        cue, pooled = (parameters[name].astype(np.int64) for name in ("cue", "pooled"))
        is_known, _, cells = lookup.cells(seat, state["recent"], cue, pooled)
        # Actions that the payoffs cannot tell apart share a cell, and its probability.
        in_lane = hashed(cells, np.arange(len(cue)))
        _, places, sizes = np.unique(in_lane, return_inverse=True, return_counts=True)
        sharing = sizes[places]
        odds = parameters["prior_count"] * sharing
        if seen:
            odds += seen.of(hashed(cells, parameters[OWNER]))
        if TABLE in parameters:
            # Gamma variables in proportion make a draw from the Dirichlet.
            bits = hashed(cells, parameters[TABLE].view(np.uint64)) >> np.uint64(12)
            odds = gammaincinv(odds, (bits + 0.5) / 2**52)
        odds = np.where(is_known, odds / sharing, 1.0)
        return odds / odds.sum(axis=0)

    def learn(
        state: State, seat: Seat, parameters: Parameters, action: Integers, other: Integers
    ) -> State:
        return {"recent": np.vstack([action, other, state["recent"][:2]])}

    return Learner(
        start=lambda seat, parameters, lanes: {"recent": np.full((RECENT_MOVES, lanes), -1)},
        value=value,
        learn=learn,
    )
