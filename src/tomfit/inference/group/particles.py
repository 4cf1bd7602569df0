"""Sequential Monte Carlo over subjects: one island of particles.

A particle is a vector of counts: how many of the subjects so far use each model. With the
frequencies integrated out, the next subject's probability and model are exact given those counts.
So data without information leaves all weights equal, and decisive data leaves nothing to chance.

When the weights grow uneven, particles are resampled and moved. A Gibbs sweep alone would crawl on
weak data, since assignments and frequencies hold each other in place; so each move also trades
frequency between pairs of models with the assignments summed out.

Where the prior count is learned, each particle also has its own, by which it scales the prior.
"""

import math

import numpy as np
from numpy.random import Generator

from tomfit.arrays import Floats, Integers
from tomfit.compiled import inlined, kernel
from tomfit.inference.learned_count import draw_count, step_count
from tomfit.inference.steps import draw_frequencies, pick

_MOST_TRADES = 24


@kernel
def run_island(
    evidence: Floats, prior: Floats, is_learned: bool, particles: int, random: Generator
) -> tuple[float, Floats, Floats, Floats]:
    """Return the log marginal, the particles' counts and scales, and the mean assignments."""
    subjects, models = evidence.shape
    by_model = np.ascontiguousarray(evidence.T)
    counts = np.zeros((particles, models))
    weights, scales = np.ones(particles), np.ones(particles)
    if is_learned:
        for particle in range(particles):
            scales[particle] = draw_count(random)
    shares = np.empty(models)
    assignments = np.zeros((subjects, models))
    log_marginal, prior_total = 0.0, prior.sum()
    for subject in range(subjects):
        for particle in range(particles):
            total, scale = 0.0, scales[particle]
            for model in range(models):
                count = scale * prior[model] + counts[particle, model]
                shares[model] = evidence[subject, model] * count
                total += shares[model]
            weights[particle] *= total / (scale * prior_total + subject)
            counts[particle, pick(shares, total * random.random())] += 1
        mean = weights.mean()
        log_marginal += math.log(mean)
        weights /= mean
        is_last = subject == subjects - 1
        if is_last or (weights**2).mean() > 2:
            chosen = _resample(weights, random.random())
            counts, scales = counts[chosen], scales[chosen]
            weights[:] = 1.0
            seen = evidence[: subject + 1]
            for particle in range(particles):
                if is_learned:
                    users = counts[particle : particle + 1]
                    scales[particle] = step_count(scales[particle], users, prior[None], random)
                scaled = scales[particle] * prior
                frequencies = draw_frequencies(scaled + counts[particle], random)
                _trade(frequencies, by_model, len(seen), scaled, random)
                tally = assignments if is_last else assignments[:0]
                sweep(seen, frequencies, counts[particle], tally, random)
    return log_marginal, counts, scales, assignments / particles


@kernel
def sweep(
    evidence: Floats, frequencies: Floats, counts: Floats, tally: Floats, random: Generator
) -> None:
    """Assign every subject anew. Her probabilities are added to `tally`, unless that is empty."""
    shares = np.empty(len(counts))
    counts[:] = 0.0
    for subject in range(len(evidence)):
        total = 0.0
        for model in range(len(shares)):
            shares[model] = evidence[subject, model] * frequencies[model]
            total += shares[model]
        counts[pick(shares, total * random.random())] += 1
        if len(tally):
            for model in range(len(shares)):
                tally[subject, model] += shares[model] / total


@inlined
def _resample(weights: Floats, uniform: float) -> Integers:
    points = (np.arange(len(weights)) + uniform) * (weights.sum() / len(weights))
    return np.minimum(np.searchsorted(np.cumsum(weights), points, side="right"), len(weights) - 1)


@kernel
def _trade(
    frequencies: Floats, by_model: Floats, subjects: int, prior: Floats, random: Generator
) -> None:
    """Make Metropolis moves that share out the frequency of two models afresh."""
    models = len(prior)
    if models < 2:
        return
    mixture = np.zeros(subjects)
    for model in range(models):
        if frequencies[model] > 0:
            for subject in range(subjects):
                mixture[subject] += frequencies[model] * by_model[model, subject]
    # The more subjects, the less a sweep moves, and the more trades must make up for it.
    for _ in range(min(int(models * math.log2(subjects + 1) / 5), _MOST_TRADES)):
        one = int(random.random() * models)
        other = (one + 1 + int(random.random() * (models - 1))) % models
        both = frequencies[one] + frequencies[other]
        if both <= 0:
            continue
        # The posterior of a few imaginary subjects: it leaves the prior invariant, and the fewer
        # they are, the bolder the step.
        imaginary = int((1 + subjects * both) ** random.random() ** 2) - 1
        heads = random.binomial(imaginary, min(frequencies[one] / both, 1.0)) if imaginary else 0
        first = random.standard_gamma(prior[one] + heads)
        second = random.standard_gamma(prior[other] + imaginary - heads)
        # Tiny counts give draws that underflow. Their sum says nothing of their ratio, so skipping
        # these biases nothing.
        if first + second < 1e-290:
            continue
        first, second = both * (first / (first + second)), both * (second / (first + second))
        change = first - frequencies[one]
        log_ratio, ratio = 0.0, 1.0
        for subject in range(subjects):
            difference = by_model[one, subject] - by_model[other, subject]
            ratio *= max(1 + change * difference / mixture[subject], 0.0)
            if not 1e-100 < ratio < 1e100:
                log_ratio, ratio = log_ratio + np.log(ratio), 1.0
        if random.random() < np.exp(log_ratio) * ratio:
            for subject in range(subjects):
                mixture[subject] += change * (by_model[one, subject] - by_model[other, subject])
            frequencies[one], frequencies[other] = first, second
