"""Strategies that are tables of probabilities, too large for a grid: cells that count her moves.

A player who takes one up draws a new table, so only her moves since then say what it holds. Counts
from every round would take time that grows with the square of the rounds. So they start at set
rounds, and she who draws joins those that started last. Were they never to start again, a rule
that she took up late would lose to any learner that mimics it, such as theory of mind.
"""

from itertools import product

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.compiled import kernel
from tomfit.inference.evidence.closed_form import tallied_outcomes
from tomfit.inference.evidence.lookup import FORM, Moves, known_moves
from tomfit.play.histories import MISSED, Histories, positions_within
from tomfit.strategies.challengers.rule import hashed
from tomfit.strategies.priors import Beta
from tomfit.strategies.strategy import Strategy

# With no more parameters than these, a grid describes a tally's strategy well.
_MOST_ON_A_GRID = 3


def _count_starts() -> Integers:
    """Every 8 rounds, and later whenever an eighth more have been played.

    >>> _count_starts()[[0, 1, 8, 9, 10, -1]].tolist()
    [0, 8, 64, 72, 81, 6096]
    """
    starts = [0]
    while len(starts) < 48:
        starts.append(starts[-1] + max(8, starts[-1] // 8))
    return np.array(starts)


COUNT_STARTS = _count_starts()


def latest_starts(steps: Integers) -> Integers:
    """Return the place in COUNT_STARTS of the counts that a draw at each of these steps joins."""
    return np.searchsorted(COUNT_STARTS, steps, "right") - 1


def is_counted(strategy: Strategy) -> bool:
    is_flat = all(
        strategy.parameters[name].prior == Beta(1, len(names))
        for names in strategy.simplexes
        for name in names
    )
    is_large = sum(map(len, strategy.simplexes)) > _MOST_ON_A_GRID
    return strategy.lookup is not None or (is_flat and is_large)


def form_count(strategy: Strategy) -> int:
    """Return the cells that share a start."""
    return len([*product(*_alternatives(strategy))]) if strategy.lookup else 1


def _alternatives(strategy: Strategy) -> list[Floats]:
    return [strategy.parameters[name].possible for name in FORM]


def fill_from_counts(table: Floats, histories: Histories, strategy: Strategy) -> None:
    """Fill in rounds x (starts x forms): the probability of each move, given those counted."""
    options = np.array([len(seat.actions) for seat in histories.seats])[histories.round_seats]
    # Until her cue is known, she plays at random.
    table[:] = 1 / options[:, None]
    latest, forms = latest_starts(positions_within(histories.unit_lengths)), form_count(strategy)

    def fill(first: int, moves: Moves, prior_counts: Floats) -> None:
        order = np.argsort(moves.rounds)
        situations, cells = (
            np.unique(hashed(keys, moves.units), return_inverse=True)[1][order]
            for keys in (moves.situations, moves.cells)
        )
        played = moves.rounds[order], situations, cells, moves.options[order], moves.sharing[order]
        _predict(*played, latest, prior_counts, first, forms, table)

    if not strategy.lookup:
        fill(0, _tallied_moves(histories, strategy), np.ones(1))
        return
    cues, poolings, prior_counts = _alternatives(strategy)
    everyone, recent = np.ones(len(histories)), histories.recent_moves(2)
    for index, (cue, pooled) in enumerate(product(cues, poolings)):
        moves = known_moves(histories, recent, strategy, cue * everyone, pooled * everyone)
        fill(index * len(prior_counts), moves, prior_counts)


def _tallied_moves(histories: Histories, strategy: Strategy) -> Moves:
    """Each simplex is a situation, and each of its outcomes one action's cell."""
    rounds = np.flatnonzero(histories.actions != MISSED)
    outcomes = tallied_outcomes(histories, strategy)[0][rounds]
    sizes = np.array([len(names) + 1 for names in strategy.simplexes])
    simplexes = np.arange(len(sizes)).repeat(sizes)[outcomes]
    keys = simplexes.astype(np.uint64), outcomes.astype(np.uint64)
    options, alone = sizes[simplexes], np.ones(len(rounds), dtype=np.int64)
    return Moves(rounds, histories.round_units[rounds], *keys, options, options, alone)


@kernel
def _predict(
    rounds: Integers,
    situations: Integers,
    cells: Integers,
    options: Integers,
    sharing: Integers,
    latest: Integers,
    prior_counts: Floats,
    first: int,
    forms: int,
    table: Floats,
) -> None:
    """Draw from Polya's urn, for each start that the round has passed and each prior count."""
    visits = np.zeros((len(rounds), latest.max() + 1), dtype=np.int32)
    hits = np.zeros_like(visits)
    for move, at in enumerate(rounds):
        for start in range(latest[at] + 1):
            seen = hits[cells[move], start] / sharing[move]
            for index, count in enumerate(prior_counts):
                whole = count * options[move] + visits[situations[move], start]
                table[at, start * forms + first + index] = (count + seen) / whole
            hits[cells[move], start] += 1
            visits[situations[move], start] += 1
