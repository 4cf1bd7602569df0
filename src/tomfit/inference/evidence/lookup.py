"""Exact evidence for a lookup table with a Dirichlet prior in each situation."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.special import gammaln, logsumexp, softmax

from tomfit.arrays import Floats, Hashes, Integers
from tomfit.inference.evidence.result import Evidence
from tomfit.inference.intervals import TAILS
from tomfit.play.histories import MISSED, Histories
from tomfit.strategies.challengers.rule import Counts, hashed
from tomfit.strategies.strategy import Strategy

# The parameters that are averaged over, beside the table itself. The last changes fastest.
FORM = ("cue", "pooled", "prior_count")


@dataclass(frozen=True)
class Moves:
    """The scored rounds in which the cue was known."""

    rounds: Integers
    units: Integers
    situations: Hashes
    cells: Hashes
    # How many actions she had, how many cells they made, and how many shared the one played.
    options: Integers
    kinds: Integers
    sharing: Integers


def lookup_evidence(histories: Histories, strategy: Strategy, with_posteriors: bool) -> Evidence:
    forms, log_evidence, maxima, free = _by_form(histories, strategy)
    units, best = np.arange(len(histories)), log_evidence.round(9).argmax(axis=1)
    posteriors = {}
    for name, values in forms.items() if with_posteriors else ():
        order = np.argsort(values, kind="stable")
        below = softmax(log_evidence, axis=1)[:, order].cumsum(axis=1)
        limits = (values[order][(below >= tail).argmax(axis=1)] for tail in TAILS)
        posteriors[name] = np.column_stack([values[best], *limits])
    return Evidence(
        logsumexp(log_evidence, axis=1, b=1 / log_evidence.shape[1]),
        np.zeros(len(units)),
        maxima[units, best],
        free[units, best],
        posteriors,
    )


def form_posterior(histories: Histories, strategy: Strategy) -> tuple[dict[str, Floats], Floats]:
    """Return each form's parameters, and its probability as units x forms."""
    forms, log_evidence, _, _ = _by_form(histories, strategy)
    return forms, softmax(log_evidence, axis=1)


def cell_counts(
    histories: Histories, strategy: Strategy, cue: Floats, pooled: Floats, owners: Floats
) -> Counts:
    """Count the cells that were played. Each unit has a cue, a form and an owner of her own."""
    moves = known_moves(histories, histories.recent_moves(2), strategy, cue, pooled)
    return Counts(*np.unique(hashed(moves.cells, owners[moves.units]), return_counts=True))


def _by_form(
    histories: Histories, strategy: Strategy
) -> tuple[dict[str, Floats], Floats, Floats, Integers]:
    """Return the forms and, as units x forms, the evidence, the maximum and the free parameters."""
    cues, poolings, prior_counts = (strategy.parameters[name].possible for name in FORM)
    count, recent = len(histories), histories.recent_moves(2)
    options = np.array([len(seat.actions) for seat in histories.seats])[histories.block_seats]
    chance = np.add.reduceat(
        -histories.scored_by_block * np.log(options), histories.unit_starts[:-1]
    )
    log_evidence, maxima, free = [], [], []
    for cue, pooled in product(cues, poolings):
        moves = known_moves(
            histories, recent, strategy, np.full(count, cue), np.full(count, pooled)
        )
        situations, visits = _first_and_times(moves.units, moves.situations)
        cells, hits = _first_and_times(moves.units, moves.cells)

        def by_unit(
            rounds: Integers | slice, terms: np.ndarray, moves: Moves = moves
        ) -> np.ndarray:
            return np.bincount(moves.units[rounds], terms, count)

        constant = chance + by_unit(slice(None), np.log(moves.options / moves.sharing))
        best = by_unit(cells, hits * np.log(hits)) - by_unit(situations, visits * np.log(visits))
        for prior_count in prior_counts:
            whole, part = (
                prior_count * moves.options[situations],
                prior_count * moves.sharing[cells],
            )
            log_evidence.append(
                constant
                + by_unit(cells, gammaln(part + hits) - gammaln(part))
                - by_unit(situations, gammaln(whole + visits) - gammaln(whole))
            )
            maxima.append(constant + best)
            free.append(by_unit(situations, moves.kinds[situations] - 1).astype(np.int64))
    forms = dict(zip(FORM, np.transpose([*product(cues, poolings, prior_counts)]), strict=True))
    return forms, np.column_stack(log_evidence), np.column_stack(maxima), np.column_stack(free)


def known_moves(
    histories: Histories, recent: Integers, strategy: Strategy, cue: Floats, pooled: Floats
) -> Moves:
    assert strategy.lookup is not None
    parts = []
    for index, seat in enumerate(histories.seats):
        rounds = np.flatnonzero((histories.round_seats == index) & (histories.actions != MISSED))
        units = histories.round_units[rounds]
        is_known, situations, cells = strategy.lookup.cells(
            seat, recent[:, rounds], cue[units].astype(np.int64), pooled[units].astype(np.int64)
        )
        played = cells[histories.actions[rounds], np.arange(len(rounds))]
        kinds = 1 + np.count_nonzero(np.diff(np.sort(cells, axis=0), axis=0), axis=0)
        options, sharing = np.full(len(rounds), len(cells)), (cells == played).sum(axis=0)
        columns = rounds, units, situations, played, options, kinds, sharing
        parts.append([column[is_known] for column in columns])
    return Moves(*map(np.concatenate, zip(*parts, strict=True)))


def _first_and_times(units: Integers, keys: Hashes) -> tuple[Integers, Integers]:
    """Return where each unit first has each key, and how often she has it."""
    _, first, times = np.unique(hashed(keys, units), return_index=True, return_counts=True)
    # In the order of play, so that her sums do not depend on who is fitted beside her.
    order = np.argsort(first)
    return first[order], times[order]
