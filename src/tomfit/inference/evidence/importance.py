"""One unit's integral over the learning parameters, by adaptive importance sampling.

Points come in stages. Each stage's proposal is fitted to all the points before it, so its own
points give an unbiased estimate. The last stages together give the result.
"""

import math
from dataclasses import dataclass

import numpy as np

from tomfit.arrays import Floats
from tomfit.inference.evidence.grid import Rows
from tomfit.inference.evidence.mixture import (
    Mixture,
    effective_count,
    fitted_mixture,
    log_prior,
    prior_mixture,
)
from tomfit.inference.evidence.searches import Request, Search

_FIRST_POINTS = 4096
_STAGE_POINTS = 2048
_LARGEST_STAGE = 8192
# A unit that reaches these limits keeps her larger error, for the caller to report.
_MOST_POINTS = 200_000
_FINEST_LEVEL = 5
# If none of so many points could have played her moves, the search ends.
_MOST_IMPOSSIBLE_POINTS = 30_000
# A proposal is fitted to at least so many effective points for each axis. With fewer, it closes in
# so fast that it can lose a narrow mode.
_EFFECTIVE_AN_AXIS = 160
# While a smaller share of a stage's points is effective, the Gaussians grow with the points spent.
_GOOD_EFFICIENCY = 0.6
_GAUSSIANS = (16, 96)
_POINTS_A_GAUSSIAN = 600
_STANDARD_ERRORS = 2.5
# The choice parameters' share of the tolerance.
_CHOICE_SHARE = 0.2


@dataclass(frozen=True)
class Stage:
    proposal: Mixture
    points: Floats
    # Of each point: the likelihood's mean over the choice parameters, and its highest value.
    log_mean: Floats
    log_max: Floats
    # Likelihood x prior / proposal.
    log_weights: Floats
    # The grid of the choice parameters: its level, the posterior on it, and its relative error.
    level: int
    choice_posterior: Floats
    choice_error: float


@dataclass(frozen=True)
class Estimate:
    stages: list[Stage]
    log_evidence: float
    error: float
    # The posterior mass of each of the stages' points.
    masses: Floats

    @property
    def points(self) -> Floats:
        return np.hstack([stage.points for stage in self.stages])

    @property
    def stage_masses(self) -> Floats:
        return _by_stage(self.stages, self.masses)


def importance_sampling(axes: int, tolerance: float) -> Search[tuple[Estimate, list[Stage]]]:
    """Return the estimate, and all the stages that led to it."""
    stages: list[Stage] = []
    proposal, count, level = prior_mixture(axes), _FIRST_POINTS, 0
    pool, gaussians = _Pool(axes), _GAUSSIANS[0]
    while True:
        points = proposal.draw(count, seed=len(stages))
        stages.append(_stage(proposal, points, level, (yield Request(points, level))))
        pool.add(stages[-1])
        log_weights, spent = pool.log_weights, sum(len(stage.log_mean) for stage in stages)
        if np.isneginf(log_weights).all():
            if spent > _MOST_IMPOSSIBLE_POINTS:
                return _impossible(stages), stages
            continue
        estimate = _best_estimate(pool.stages, log_weights)
        if (estimate.error <= tolerance and len(stages) > 2) or spent > _MOST_POINTS:
            return estimate, stages
        power = _flattening(log_weights, _EFFECTIVE_AN_AXIS * axes)
        if effective_count(_relative(stages[-1].log_weights)) < _GOOD_EFFICIENCY * count:
            gaussians = int(np.clip(spent / _POINTS_A_GAUSSIAN, *_GAUSSIANS))
        proposal = fitted_mixture(pool.points, _relative(power * log_weights), gaussians)
        # Only near the posterior does it show whether the choice parameters' grid is fine enough.
        roughness = stages[-1].choice_error if power > 0.5 else 0.0
        if level == _FINEST_LEVEL and roughness > tolerance:  # More points cannot mend that.
            return estimate, stages
        if roughness > _CHOICE_SHARE * tolerance and level < _FINEST_LEVEL:
            level += 1
        if roughness > tolerance:  # Then the likelihoods so far would mislead.
            pool = _Pool(axes)
        count = min(max(_STAGE_POINTS, 2 ** int(math.log2(spent / 4))), _LARGEST_STAGE)


class _Pool:
    """All points so far, weighed as draws from the mixture of all proposals."""

    def __init__(self, axes: int) -> None:
        self.stages: list[Stage] = []
        self.points = np.empty((axes, 0))
        self._log_joint, self._density = np.empty(0), np.empty(0)

    def add(self, new: Stage) -> None:
        self.stages.append(new)
        at_old = self._density + len(new.log_mean) * new.proposal.density(self.points)
        at_new = sum(len(old.log_mean) * old.proposal.density(new.points) for old in self.stages)
        self._density = np.append(at_old, at_new)
        self._log_joint = np.append(self._log_joint, new.log_mean + log_prior(new.points))
        self.points = np.hstack([self.points, new.points])

    @property
    def log_weights(self) -> Floats:
        """The weights add up to the evidence."""
        return self._log_joint - np.log(self._density)


def _stage(proposal: Mixture, points: Floats, level: int, rows: Rows) -> Stage:
    log_weights = rows.log_mean + log_prior(points) - np.log(proposal.density(points))
    masses = _relative(log_weights)
    masses /= masses.sum()
    choice_posterior = (masses[:, None] * rows.weights).sum(axis=0)
    choice_error = (masses * rows.error).sum()
    likelihoods = rows.log_mean.copy(), rows.log_max.copy()
    return Stage(proposal, points, *likelihoods, log_weights, level, choice_posterior, choice_error)


def _best_estimate(stages: list[Stage], pooled: Floats) -> Estimate:
    """Leave out as many of the first stages as makes the error least."""
    everything = np.concatenate([stage.log_weights for stage in stages])
    top = everything.max()
    counts = np.array([len(stage.log_weights) for stage in stages])
    weights = np.exp(everything - top)
    totals, squares = _by_stage(stages, weights), _by_stage(stages, weights**2)
    choice_errors = totals * [stage.choice_error for stage in stages]

    def from_each_on(values: Floats) -> Floats:
        return values[::-1].cumsum()[::-1]

    count, total = from_each_on(counts), from_each_on(totals)
    with np.errstate(divide="ignore", invalid="ignore"):
        variance = (from_each_on(squares) / total**2 - 1 / count).clip(min=0)
        log_evidence = top + np.log(total / count)
        errors = _STANDARD_ERRORS * np.sqrt(variance) + np.log1p(
            from_each_on(choice_errors) / total
        )
    # Stages that overlook a place which an earlier one found would agree among themselves.
    overlooked = pooled.max() + math.log(_relative(pooled).sum()) - log_evidence
    errors = np.where(np.isfinite(errors), np.maximum(errors, overlooked), np.inf)
    first = int(errors.argmin())
    masses = weights[-count[first] :] / total[first]
    return Estimate(stages[first:], log_evidence[first], errors[first], masses)


def _impossible(stages: list[Stage]) -> Estimate:
    """Her posterior is the prior. A small part of it may yet fit her, so no error can be given."""
    stage = stages[0]
    masses = np.exp(log_prior(stage.points)) / stage.proposal.density(stage.points)
    return Estimate([stage], -math.inf, math.inf, masses / masses.sum())


def _flattening(log_weights: Floats, effective: float) -> float:
    """Return the highest power, up to 1, of the weights that leaves so many effective points.

    Proposals thus close in on the posterior by degrees, and do not all go for the first peak.
    """
    log_weights = log_weights[log_weights > -np.inf]
    if effective_count(_relative(log_weights)) >= effective:
        return 1.0
    low, high = -20.0, 0.0
    for _ in range(8):
        middle = (low + high) / 2
        is_enough = effective_count(_relative(2**middle * log_weights)) >= effective
        low, high = (middle, high) if is_enough else (low, middle)
    return 2**low


def _relative(log_weights: Floats) -> Floats:
    """Return the weights as shares of the largest, or all ones if there is none."""
    top = log_weights.max()
    return np.exp(log_weights - top) if top > -np.inf else np.ones(len(log_weights))


def _by_stage(stages: list[Stage], values: Floats) -> Floats:
    counts = [len(stage.log_weights) for stage in stages]
    return np.add.reduceat(values, np.cumsum([0, *counts[:-1]]))
