"""What a fit gives for each unit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tomfit.arrays import Floats, Integers


@dataclass(frozen=True)
class Evidence:
    log_evidence: Floats
    # The estimated error of log_evidence, in nats.
    error: Floats
    max_log_likelihood: Floats
    free_parameters: Integers
    # For each parameter, units x (mean, lower, upper).
    posteriors: Mapping[str, Floats]

    @property
    def aic(self) -> Floats:
        return 2 * self.free_parameters - 2 * self.max_log_likelihood

    def bic(self, rounds: Integers) -> Floats:
        return self.free_parameters * np.log(np.maximum(rounds, 1)) - 2 * self.max_log_likelihood


def concatenate(parts: Sequence[Evidence]) -> Evidence:
    return Evidence(
        np.concatenate([part.log_evidence for part in parts]),
        np.concatenate([part.error for part in parts]),
        np.concatenate([part.max_log_likelihood for part in parts]),
        np.concatenate([part.free_parameters for part in parts]),
        {
            name: np.concatenate([part.posteriors[name] for part in parts])
            for name in parts[0].posteriors
        },
    )
