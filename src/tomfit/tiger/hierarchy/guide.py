"""Find the normal curves that stand for the units' likelihoods in the sampler's coordinates."""

import numpy as np
from scipy.optimize import minimize

from tomfit.arrays import Floats
from tomfit.tiger.hierarchy.density import Population, log_density, parameters_at, to_pairs
from tomfit.tiger.hierarchy.likelihood_kernel import log_likelihood
from tomfit.tiger.hierarchy.model import NO_PARTNER, Cells, Model

_ROUNDS = 4
_STEP = 1e-5


def guided(model: Model) -> tuple[Population, Floats]:
    """Return the population with its guide, and the mode of the density that results."""
    units, parameters = len(model.contexts), len(model.priors)
    flat = np.zeros((units, parameters))
    population = Population(model.contexts, model.partners, model.priors, flat, flat)
    position = np.zeros((model.context_count + 2 + units, parameters))
    for _ in range(_ROUNDS):
        population = _expanded_at(parameters_at(position.ravel(), population)[1], model)
        # The units' rows meant something else under the last guide.
        position[-units:] = 0
        position = _mode(position.ravel(), population, model.cells).reshape(position.shape)
    return population, position.ravel()


def _expanded_at(parameters: Floats, model: Model) -> Population:
    gradient = log_likelihood(parameters, model.cells)[1]
    curvatures = np.column_stack(
        [
            (gradient - log_likelihood(parameters + step, model.cells)[1])[:, k] / _STEP
            for k, step in enumerate(_STEP * np.eye(parameters.shape[1]))
        ]
    ).clip(min=0)
    has_partner = (model.partners != NO_PARTNER)[:, None]
    precisions = curvatures + has_partner * curvatures[model.partners]
    places = to_pairs(parameters, model.partners) / (1 + has_partner)
    pulls = precisions * places + to_pairs(gradient, model.partners)
    # Where the likelihood does not curve downwards, a normal curve says nothing about it.
    pulls[precisions == 0] = 0
    return Population(model.contexts, model.partners, model.priors, pulls, precisions)


def _mode(start: Floats, population: Population, cells: Cells) -> Floats:
    def cost(position: Floats) -> tuple[float, Floats]:
        value, gradient = log_density(position, population, cells)
        if np.isfinite(value) and np.isfinite(gradient).all():
            return -value, -gradient
        return np.inf, np.zeros_like(gradient)

    return minimize(cost, start, jac=True, method="L-BFGS-B", options={"maxiter": 200}).x
