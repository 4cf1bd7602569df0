"""What players did, in a few numbers that need no strategy."""

import math

import numpy as np
from scipy.special import softmax

from tomfit.analyses.adequacy.outcomes import OUTCOMES, by_seat, outcome_table
from tomfit.arrays import Floats, Integers
from tomfit.play.histories import MISSED, Histories, positions_within

# By measure, and the first and last of its rounds or lags.
Measures = dict[tuple[str, int, int], float]

LAGS = 3
_MOST_STRETCHES = 20
# Of the weights' normal prior, which keeps them finite for a player who never breaks her rule.
_DEVIATION = 3.0
_MOST_STEPS, _LEAST_STEP = 50, 1e-4


def measures(histories: Histories) -> Measures:
    """Pool all units. A measure that no round bears on is left out."""
    recent = histories.recent_moves(LAGS)
    return _payoffs(histories) | _staying(histories, recent) | _weights(histories, recent)


def _payoffs(histories: Histories) -> Measures:
    own, other = histories.actions, histories.observed
    payoffs = np.full(len(own), np.nan)
    for seat, rounds in by_seat(histories, (own != MISSED) & (other != MISSED)):
        payoffs[rounds] = seat.payoffs[own[rounds], other[rounds]]
    longest = int(histories.block_lengths.max())
    width, is_known = math.ceil(longest / _MOST_STRETCHES), ~np.isnan(payoffs)
    stretches = positions_within(histories.block_lengths)[is_known] // width
    return {
        ("payoff", stretch * width + 1, min((stretch + 1) * width, longest)): mean
        for stretch, mean in _means(stretches, payoffs[is_known]).items()
    }


def _staying(histories: Histories, recent: Integers) -> Measures:
    own, other = recent[:2]
    outcomes, is_known = np.zeros_like(own), (histories.actions != MISSED) & (own != MISSED)
    for seat, rounds in by_seat(histories, is_known):
        outcomes[rounds] = outcome_table(seat)[own[rounds], other[rounds]]
    shares = _means(outcomes[is_known], (histories.actions == own)[is_known])
    return {(f"stay_after_{OUTCOMES[outcome]}", 1, 1): share for outcome, share in shares.items()}


def _means(kinds: Integers, values: np.ndarray) -> dict[int, float]:
    counts, sums = np.bincount(kinds), np.bincount(kinds, values)
    return {kind: sums[kind] / counts[kind] for kind in np.flatnonzero(counts).tolist()}


def _weights(histories: Histories, recent: Integers) -> Measures:
    """Regress her choice on whether she played each action, and what it offered, at each lag."""
    tables, is_known = [], (histories.actions != MISSED) & (recent[0] != MISSED)
    for seat, rounds in by_seat(histories, is_known):
        # The added last row serves a lag that the block does not reach yet.
        own, other = (
            np.pad(table, ((0, 1), (0, 0)))
            for table in (np.eye(len(seat.actions)), seat.scaled_payoffs.T)
        )
        features = np.concatenate([own[recent[::2, rounds]], other[recent[1::2, rounds]]])
        played = features[:, np.arange(len(rounds)), histories.actions[rounds]]
        tables.append(np.ascontiguousarray((features - played[..., None]).swapaxes(1, 2)))
    lags = [lag for lag in range(1, LAGS + 1) if (recent[2 * lag - 2, is_known] != MISSED).any()]
    by_side = zip(("own_move", "other_move"), np.split(_logit(tables), 2), strict=True)
    return {(side, lag, lag): weights[lag - 1] for side, weights in by_side for lag in lags}


def _logit(tables: list[Floats]) -> Floats:
    """Fit a conditional logit by Newton's method.

    Each table is features x actions x rounds, measured from the features of the action played.
    """
    weights = np.zeros(2 * LAGS)
    for _ in range(_MOST_STEPS):
        slope, curvature = weights / _DEVIATION**2, np.eye(len(weights)) / _DEVIATION**2
        for features in tables:
            flat = features.reshape(len(weights), -1)
            play = softmax((weights @ flat).reshape(features.shape[1:]), axis=0)
            weighted = features * play
            expected = weighted.sum(axis=1)
            slope += expected.sum(axis=1)
            curvature += weighted.reshape(flat.shape) @ flat.T - expected @ expected.T
        step = np.linalg.solve(curvature, slope)
        size = np.abs(step).max()
        # Among many actions, a full first step overshoots far.
        weights -= step / max(1.0, size)
        if size < _LEAST_STEP:
            break
    return weights
