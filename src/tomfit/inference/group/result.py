"""What a comparison of models says about a group."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logsumexp

from tomfit.arrays import Floats


@dataclass(frozen=True)
class GroupFit:
    frequency: Floats
    lower: Floats
    upper: Floats
    exceedance: Floats
    # Subjects x models.
    assignments: Floats
    # Of unknown frequencies (F1), against frequencies fixed at the prior's mean (F0).
    log_bayes_factor: float
    converged: bool

    @property
    def omnibus_risk(self) -> float:
        return float(expit(-self.log_bayes_factor))

    @property
    def protected_exceedance(self) -> Floats:
        risk = self.omnibus_risk
        return self.exceedance * (1 - risk) + risk / len(self.exceedance)


def relative_to_null(log_evidence: Floats, prior: Floats) -> Floats:
    """Shift each subject's row so that her evidence under the null is 1, and F0 is 0."""
    shifted = log_evidence - log_evidence.max(axis=1, keepdims=True)
    return shifted - logsumexp(shifted + np.log(prior / prior.sum()), axis=1, keepdims=True)
