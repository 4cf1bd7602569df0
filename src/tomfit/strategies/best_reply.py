"""Best replies, with ties shared."""

import numpy as np

from tomfit.arrays import Floats
from tomfit.compiled import kernel

# As a share of the payoff range.
TIE_TOLERANCE = 1e-12


@kernel
def expected_payoffs(payoffs: Floats, beliefs: Floats) -> Floats:
    """Return each action's expected payoff in each lane (Eq. 1)."""
    # Not a matrix product: BLAS rounds a lane differently depending on where it lies.
    values = np.zeros((len(payoffs), beliefs.shape[1]))
    for action in range(len(payoffs)):
        for other in range(len(beliefs)):
            payoff = payoffs[action, other]
            for lane in range(beliefs.shape[1]):
                values[action, lane] += payoff * beliefs[other, lane]
    return values


@kernel
def best_replies(scaled_payoffs: Floats, beliefs: Floats) -> Floats:
    """Return the best-reply distribution in each lane (the paper's t, Eq. 2)."""
    # Ties are shared, so that relabelling the actions cannot change the evidence.
    replies = expected_payoffs(scaled_payoffs, beliefs)
    actions, lanes = replies.shape
    best = replies[0].copy()
    for action in range(1, actions):
        for lane in range(lanes):
            best[lane] = max(best[lane], replies[action, lane])
    tied = np.zeros(lanes)
    for action in range(actions):
        for lane in range(lanes):
            replies[action, lane] = replies[action, lane] >= best[lane] - TIE_TOLERANCE
            tied[lane] += replies[action, lane]
    for action in range(actions):
        for lane in range(lanes):
            replies[action, lane] /= tied[lane]
    return replies
