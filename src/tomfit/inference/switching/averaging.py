"""What a player who may switch held before each move, averaged over her cells.

A cell's weight in a round comes from the earlier rounds alone, and so do her parameters.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.errors import TomfitError
from tomfit.inference.switching.cells import Cells, StrategyCells
from tomfit.inference.switching.counting import latest_starts
from tomfit.inference.switching.filter_kernel import FLOOR
from tomfit.inference.switching.tasks import unit_blocks
from tomfit.play.histories import MISSED, Histories, starts_of
from tomfit.play.replay import round_by_round

# The probability that she uses one of the strategies that predict the other's move.
PREDICTS_OTHER = "predicts_other"


def averaged_by_round(
    histories: Histories, cells: Cells, rates: Floats, others: Integers
) -> Iterator[dict[str, Floats]]:
    """Yield the columns of `round_by_round` for one block of units after another.

    Each is averaged over the strategies that have it.
    """
    # A learner holds up to about three numbers for each action.
    actions = max(len(seat.actions) for seat in histories.seats)
    held = 3 * actions * max(part.prior.shape[1] for part in cells.parts)
    first = 0
    for block in unit_blocks(histories, 2 * len(cells) + held):
        yield _averaged(block, cells, rates, others[first : first + len(block.actions)])
        first += len(block.actions)


def _averaged(
    histories: Histories, cells: Cells, rates: Floats, others: Integers
) -> dict[str, Floats]:
    table = cells.move_probabilities(histories)
    weights = np.empty_like(table)
    for first, stop in pairwise(starts_of(histories.unit_lengths).tolist()):
        _predict_cells(table[first:stop], cells, rates, weights[first:stop])
    table *= weights
    columns = {
        "probability": np.where(histories.actions == MISSED, np.nan, table.sum(axis=1)),
        PREDICTS_OTHER: np.zeros(len(table)),
    }

    sums: dict[str, Floats] = defaultdict(lambda: np.zeros((2, len(table))))
    for part, own in zip(cells.parts, np.split(weights, cells.starts[1:-1], axis=1), strict=True):
        by_point = own.reshape(-1, *part.prior.shape).sum(axis=1)
        if part.strategy.learner.predict_other:
            columns[PREDICTS_OTHER] += by_point.sum(axis=1)
        for name, values in _held(histories, part, others):
            if name == PREDICTS_OTHER:
                raise TomfitError(
                    f'{part.strategy.name} describes "{name}", which is a column of the averaged '
                    "regressors.\nRename it in the strategy's file."
                )
            is_known = ~np.isnan(values)
            sums[name][0] += np.where(is_known, by_point * values, 0).sum(axis=1)
            sums[name][1] += np.where(is_known, by_point, 0).sum(axis=1)
    with np.errstate(invalid="ignore"):
        return columns | {name: total / weight for name, (total, weight) in sums.items()}


def _predict_cells(table: Floats, cells: Cells, rates: Floats, predicted: Floats) -> None:
    """Fill in each cell's probability before each of one unit's rounds.

    This is the forward pass again. `filter_rounds` keeps only sums, and so needs far less memory.
    """
    weights, log_evidence = np.zeros((len(rates), len(cells))), np.zeros(len(rates))
    latest = latest_starts(np.arange(len(table)))
    priors = np.zeros((latest[-1] + 1, len(cells)))
    for start, prior in enumerate(priors):
        prior[cells.drawn(start)] = cells.prior[cells.drawn(start)] / len(cells.parts)
    for step, move in enumerate(table):
        weights += (rates[:, None] if step else 1) * priors[latest[step]]
        odds = np.exp(log_evidence - log_evidence.max())
        predicted[step] = (odds[:, None] * weights).sum(axis=0) / odds.sum()
        weights *= move.clip(min=FLOOR)
        totals = weights.sum(axis=1)
        log_evidence += np.log(totals)
        weights *= ((1 - rates) / totals)[:, None]


def _held(
    histories: Histories, cells: StrategyCells, others: Integers
) -> Iterator[tuple[str, Floats]]:
    """Yield what the learner held, by name, as rounds x learning points."""
    if cells.kind == "counts":
        return
    points, count = cells.prior.shape[1], len(histories)
    copies = histories.chosen(np.tile(np.arange(count), points))
    parameters = {name: values.repeat(count) for name, values in cells.learning.items()}
    # What she holds does not depend on the choice parameters.
    parameters |= {name: np.full(len(copies), row[0, 0]) for name, row in cells.choice.items()}
    columns = round_by_round(copies, cells.strategy, parameters, np.tile(others, points))
    del columns["probability"]
    for name, values in columns.items():
        yield name, np.ascontiguousarray(values.reshape(points, -1).T)
