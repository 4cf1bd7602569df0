"""What a comparison of models says about a group."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logsumexp

from tomfit.arrays import Floats, Integers


@dataclass(frozen=True)
class GroupFit:
    """Everything is by family. Where no families were given, each model is its own."""

    frequency: Floats
    lower: Floats
    upper: Floats
    exceedance: Floats
    # Subjects x families.
    assignments: Floats
    # Of unknown frequencies (F1), against frequencies fixed at the prior's mean (F0).
    log_bayes_factor: float
    converged: bool
    # Monte Carlo standard errors.
    frequency_error: Floats
    exceedance_error: Floats
    log_bayes_factor_error: float

    @property
    def omnibus_risk(self) -> float:
        return float(expit(-self.log_bayes_factor))

    @property
    def risk_error(self) -> float:
        return logistic_error(self.log_bayes_factor, self.log_bayes_factor_error)

    @property
    def protected_exceedance(self) -> Floats:
        risk = self.omnibus_risk
        return self.exceedance * (1 - risk) + risk / len(self.exceedance)


def logistic_error(log_odds: float, error: float) -> float:
    """Carry a standard error from log-odds to their probability."""
    return float(expit(log_odds + error) - expit(log_odds - error)) / 2


def relative_to_null(log_evidence: Floats, prior: Floats) -> Floats:
    """Shift each subject's row so that her evidence under the null is 1, and F0 is 0."""
    shifted = log_evidence - log_evidence.max(axis=1, keepdims=True)
    return shifted - logsumexp(shifted + np.log(prior / prior.sum()), axis=1, keepdims=True)


def by_family(values: Floats, families: Integers) -> Floats:
    """Sum the last axis within families, which are numbered from 0."""
    order = np.argsort(families, kind="stable")
    starts = np.searchsorted(families[order], np.arange(families.max() + 1))
    return np.add.reduceat(values[..., order], starts, axis=-1)
