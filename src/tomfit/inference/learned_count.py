"""A Dirichlet prior whose count is learned: it is small where few of the models are in use."""

import math

from numpy.random import Generator

from tomfit.arrays import Floats
from tomfit.compiled import inlined, kernel
from tomfit.inference.steps import accepts, log_uniform

# The count is log-uniform between these.
LEAST_COUNT, MOST_COUNT = 0.02, 5.0
_STEPS = 3


@inlined
def draw_count(random: Generator) -> float:
    return log_uniform(LEAST_COUNT, MOST_COUNT, random)


@kernel
def step_count(count: float, users: Floats, weights: Floats, random: Generator) -> float:
    """Move the count, given each model's users, with the frequencies integrated out.

    Each row has frequencies of its own, and a model's prior count is `count` times its weight.
    """
    held = log_marginal(count, users, weights)
    for _ in range(_STEPS):
        proposed = count * math.exp(1.5 * random.standard_normal())
        if LEAST_COUNT < proposed < MOST_COUNT:
            found = log_marginal(proposed, users, weights)
            if accepts(found - held, random):
                count, held = proposed, found
    return count


@kernel
def log_marginal(count: float, users: Floats, weights: Floats) -> float:
    """Return the log-probability of these users, which is a Dirichlet-multinomial's."""
    total = 0.0
    for row in range(len(users)):
        all_prior, all_users = 0.0, 0.0
        for model in range(users.shape[1]):
            prior = count * weights[row, model]
            all_prior += prior
            if users[row, model]:
                all_users += users[row, model]
                total += math.lgamma(prior + users[row, model]) - math.lgamma(prior)
        total -= math.lgamma(all_prior + all_users) - math.lgamma(all_prior)
    return total
