"""A distribution that is close to the posterior of many subjects, and whose density is known.

It draws *amounts*, whose shares are the frequencies. Their density is the Dirichlet prior's product
of gamma densities, times each subject's evidence mixed by the amounts. That leaves the shares'
posterior as it is, and makes each amount about its model's number of users.

Where a model is rare this is far from normal, but only through the prior and a few subjects. So
those two are kept as they are, and the rest of the log-likelihood is taken for quadratic. Amounts
are drawn one by one, the rarest first, each from a histogram that is tilted by the ones before.
"""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.special import gammaln, logsumexp

from tomfit.arrays import Floats, Integers
from tomfit.inference.learned_count import LEAST_COUNT, MOST_COUNT

_CELLS = 64
# A learned count is drawn first, from so many bins.
_BINS = 32
# Of each histogram, spread evenly over its cells, in case the approximation misses something.
_RESERVE = 0.005
# A subject is an outlier if the posterior leaves her mixed evidence this uncertain, relatively.
_OUTLYING = 0.1
# A smaller count would put the centre so near 0 that it said nothing of the likelihood's shape.
_LEAST_CENTRING_COUNT = 0.5
_MOST_NEWTON_STEPS = 100
# Each model costs some efficiency, and under a smaller count too few draws would leave 0.
_MOST_MODELS, _LEAST_PRIOR = 40, 1e-3


@dataclass(frozen=True)
class _Histogram:
    """One model's amount. Rows are the bins of a learned count; a fixed count has one."""

    model: int
    log_edges: Floats
    middles: Floats
    # Within a cell the density of the log-amount is the amount to this power, for each row.
    powers: Floats
    # Rows x cells, where the earlier amounts are at the centre.
    log_masses: Floats
    # What each earlier amount's offset from the centre adds to the slope of the log-density.
    tilts: Floats

    def draw(self, rows: Integers, offsets: Floats, random: Generator) -> tuple[Floats, Floats]:
        """Return log-amounts, and their log-densities."""
        logs = self.log_masses[rows] + np.outer(offsets @ self.tilts, self.middles)
        cells, chances = _pick(logs, random)
        power, high = self.powers[rows], self.log_edges[cells + 1]
        width = -np.expm1(power * (self.log_edges[cells] - high))
        below = np.log1p(-width * random.random(len(rows)))
        return high + below / power, np.log(chances * power / width) + below


@dataclass(frozen=True)
class Proposal:
    subjects: int
    prior: Floats
    # The edges of the bins of the logarithm of the count that multiplies `prior`, and their masses.
    log_scales: Floats
    log_masses: Floats
    centre: Floats
    is_outlier: np.ndarray
    histograms: list[_Histogram]

    def draw(self, count: int, random: Generator) -> tuple[Floats, Floats]:
        """Return draws x models of amounts, and their log-weights but for the subjects' part."""
        rows, chances = _pick(np.tile(self.log_masses, (count, 1)), random)
        scales = np.exp(random.uniform(self.log_scales[rows], self.log_scales[rows + 1]))
        priors = np.outer(scales, self.prior)
        log_weights = _log_constant(priors, self.subjects) - np.log(chances * len(self.log_masses))
        amounts = np.tile(self.centre, (count, 1))
        for histogram in self.histograms:
            logs, log_density = histogram.draw(rows, amounts - self.centre, random)
            # Under tiny counts they could all underflow, and leave no shares.
            amounts[:, histogram.model] = np.maximum(np.exp(logs), 1e-290)
            log_weights += priors[:, histogram.model] * logs - log_density
        return amounts, log_weights - amounts.sum(axis=1)


def build_proposal(evidence: Floats, prior: Floats, is_learned: bool) -> Proposal | None:
    """Return None if the posterior may have a peak that the draws would never show."""
    log_scales = np.log(np.geomspace(LEAST_COUNT, MOST_COUNT, _BINS + 1))
    log_scales = log_scales if is_learned else np.zeros(2)
    priors = np.outer(np.exp((log_scales[:-1] + log_scales[1:]) / 2), prior)
    if len(prior) > _MOST_MODELS or priors.min() < _LEAST_PRIOR:
        return None
    centring = np.maximum(prior, _LEAST_CENTRING_COUNT)
    centre = _peak(evidence, centring)
    relative = evidence / (evidence @ centre)[:, None]
    # Until an amount's turn comes, a normal of a gamma's spread stands in for its prior.
    stand_in = centring / centre**2
    covariance = np.linalg.inv(relative.T @ relative + np.diag(stand_in))
    is_outlier = ((relative @ covariance) * relative).sum(axis=1) > _OUTLYING**2
    outliers = relative[is_outlier]
    slopes, spreads = relative.sum(axis=0) - 1, np.sqrt(np.diag(covariance))
    order = np.argsort(centre / spreads, kind="stable")

    histograms = []
    for turn, model in enumerate(order):
        known, counts = order[: turn + 1], priors[:, model]
        precision = np.linalg.inv(covariance[np.ix_(known, known)])[-1]
        # A count below 1 gives the prior a pole at 0, of which the earlier amounts knew nothing.
        # That matters if 0 is within reach and they explain most of this one's variance, as a twin
        # does.
        has_pole = counts.min() < 1 and centre[model] < 6 * spreads[model]
        if has_pole and precision[-1] * spreads[model] ** 2 > 2:
            return None

        edges = _edges(centre[model], spreads[model], len(evidence) + priors.sum(axis=1).max())
        middles = (edges[:-1] + edges[1:]) / 2
        offsets = middles - centre[model]
        logs = slopes[model] * offsets - (precision[-1] - stand_in[model]) * offsets**2 / 2
        # The outliers' part of the quadratic is exchanged for their true likelihood. The later
        # amounts follow this one along a line, but in truth they slow down before they reach 0.
        line = np.outer(covariance[:, known] @ precision, offsets)
        path = np.maximum(line, -centre[:, None] / 2)
        path[model] = offsets
        changes = outliers @ line
        logs += (np.log1p(outliers @ path) - changes + changes**2 / 2).sum(axis=0)

        log_edges, powers = np.append(-np.inf, np.log(edges[1:])), np.minimum(counts, 1)
        widths = -np.expm1(-np.outer(powers, np.diff(log_edges))) / powers[:, None]
        log_priors = np.outer(powers, log_edges[1:]) + np.outer(counts - powers, np.log(middles))
        tilts = np.zeros(len(prior))
        tilts[known[:-1]] = -precision[:-1]
        log_masses = logs + log_priors + np.log(widths)
        histograms.append(_Histogram(model, log_edges, middles, powers, log_masses, tilts))

    by_bin = sum(logsumexp(histogram.log_masses, axis=1) for histogram in histograms)
    by_bin += _log_constant(priors, len(evidence))
    return Proposal(len(evidence), prior, log_scales, by_bin, centre, is_outlier, histograms)


def _log_constant(priors: Floats, subjects: int) -> Floats:
    """Return what makes the amounts' density integrate to the marginal likelihood, for each row."""
    totals = priors.sum(axis=1)
    return gammaln(totals) - gammaln(totals + subjects) - gammaln(priors).sum(axis=1)


def _peak(evidence: Floats, prior: Floats) -> Floats:
    """Return the amounts at which their logarithms are most probable, by Newton's method."""
    amounts = prior + len(evidence) / len(prior)
    for _ in range(_MOST_NEWTON_STEPS):
        assignments = evidence * amounts / (evidence @ amounts)[:, None]
        slope = assignments.sum(axis=0) + prior - amounts
        step = np.linalg.solve(assignments.T @ assignments + np.diag(prior), slope)
        if step @ slope < 1e-4:
            break
        # The step is relative, and must leave every amount above 0.
        amounts = amounts * (1 + step / max(1, -step.min() / 0.7))
    return amounts


def _edges(centre: float, spread: float, total: float) -> Floats:
    """Return cells that are narrow near the centre, and reach from 0 to beyond any amount."""
    # The square root of a count has a spread of 1/2 whatever its size, so 6 is twelve of those.
    root = np.sqrt(centre)
    unit = 1.5 * (np.sqrt(centre + spread) - root)
    first, last = np.arcsinh((np.array([0, np.sqrt(total) + 6]) - root) / unit)
    return (root + unit * np.sinh(np.linspace(first, last, _CELLS + 1))) ** 2


def _pick(log_masses: Floats, random: Generator) -> tuple[Integers, Floats]:
    """Pick a cell in each row, and return it with the chance that it had."""
    count, cells = log_masses.shape
    # The floor is lost in the reserve, and spares `exp` its slow path.
    masses = np.exp(np.maximum(log_masses - log_masses.max(axis=1, keepdims=True), -50))
    masses += masses.sum(axis=1, keepdims=True) * (_RESERVE / cells)
    running = masses.cumsum(axis=1)
    # One from each of so many equal parts of (0, 1), which lowers the error of every mean.
    uniforms = (random.permutation(count) + random.random(count)) / count
    picked = (running >= uniforms[:, None] * running[:, -1:]).argmax(axis=1)
    return picked, masses[np.arange(count), picked] / running[:, -1]
