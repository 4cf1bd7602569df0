"""A strategy's evidence within each band of its temperature, from clear players to noisy ones.

Over the whole prior, a noisy reasoner looks like a random player. With the bands as variants, a
regression can learn that a group is noisy, and not take that for a lack of theory of mind.
"""

import numpy as np
from scipy.special import softmax

from tomfit.arrays import Floats
from tomfit.data.units import Units
from tomfit.inference.evidence.product_grid import capped_sizes
from tomfit.strategies.strategy import Strategy
from tomfit.study.likelihood import Likelihood

BANDS = 4
_NOISE = ("temperature", "log_temperature")
# The evidence is known exactly, and only its division is wanted here.
_MOST_CELLS = 1500


def banded_evidence(units: Units, strategy: Strategy, log_evidence: Floats) -> Floats:
    """Return units x bands: her log-evidence within each quarter of the temperature's prior.

    A strategy without a free temperature has one band.
    """
    name = next((name for name in strategy.continuous if name in _NOISE), None)
    if name is None:
        return log_evidence[:, None]
    edges = strategy.parameters[name].prior.quantile(np.arange(1, BANDS) / BANDS)
    if strategy.is_sampled:
        # This takes a quarter of a job's time to import.
        from tomfit.inference.evidence.draws import posterior_bands

        masses = posterior_bands(units.histories, strategy, name, edges)
        return log_evidence[:, None] + np.log(BANDS * masses.clip(min=1e-300))
    sizes = capped_sizes(strategy, _MOST_CELLS) | {name: 4 * BANDS}
    likelihood = Likelihood(units, strategy, sizes)
    bands = np.searchsorted(edges, likelihood.points[name])

    def log_masses(log_likelihood: Floats) -> Floats:
        posterior = softmax(log_likelihood.clip(min=-1e300) + likelihood.log_prior)
        return np.log(np.bincount(bands, posterior, BANDS).clip(min=1e-300))

    posteriors = [log_masses(likelihood.on_grid(unit)) for unit in range(len(log_evidence))]
    return log_evidence[:, None] + np.array(posteriors) - log_masses(np.zeros(len(bands)))
