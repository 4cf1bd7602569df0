"""PSIS-LOO for each choice, with ArviZ's Pareto smoothing (Vehtari, Gelman and Gabry 2017)."""

from typing import NamedTuple

import numpy as np
from arviz_stats.base import array_stats

from tomfit.arrays import Floats
from tomfit.tiger.hierarchy.model import Model, log_probability, logits

# A choice that every draw predicts alike, to within this many nats, has importance ratios within
# 1% of each other. They need no smoothing, and the shape of their tail would raise false alarms.
NEGLIGIBLE_RANGE = 0.01


class Pointwise(NamedTuple):
    elpd: Floats
    # The choice's share of the effective number of parameters.
    p_loo: Floats
    # NaN where there was nothing to smooth.
    pareto_k: Floats


def leave_one_out(model: Model, draws: Floats, relative_ess: float) -> Pointwise:
    """Score each choice without itself, from draws as [draw, unit, parameter].

    Equal choices of one unit have equal scores, so each kind is scored once. It is still one
    choice that is left out, not all of its kind.
    """
    cells = model.cells
    scores = np.full((*cells.counts.shape, len(Pointwise._fields)), np.nan)
    for unit in range(len(model.contexts)):
        own = np.ascontiguousarray(draws[:, unit])
        for cell in range(cells.starts[unit], cells.starts[unit + 1]):
            lean, cut = logits(
                own, cells.beliefs[cell], cells.predictors[:, cell], model.changes_width
            )
            for action in np.flatnonzero(cells.counts[:, cell]).tolist():
                scores[action, cell] = _score(log_probability(action, lean, cut), relative_ess)
    return Pointwise(*scores[model.actions, model.cell_of_choice].T)


def _score(log_likelihoods: Floats, relative_ess: float) -> tuple[float, float, float]:
    log_weights, pareto_k = _log_weights(log_likelihoods, relative_ess)
    elpd = _log_mean_exp(log_weights + log_likelihoods) - _log_mean_exp(log_weights)
    return elpd, _log_mean_exp(log_likelihoods) - elpd, pareto_k


def _log_weights(log_likelihoods: Floats, relative_ess: float) -> tuple[Floats, float]:
    if np.ptp(log_likelihoods) < NEGLIGIBLE_RANGE:
        return -log_likelihoods, np.nan
    try:
        with np.errstate(all="ignore"):
            # ArviZ negates its argument.
            log_weights, pareto_k = array_stats.psislw(log_likelihoods, r_eff=relative_ess)
    except ValueError:  # A stuck chain has filled the tail with one value.
        return -log_likelihoods, np.inf
    if np.isfinite(pareto_k) and np.isfinite(log_weights).all():
        return log_weights, float(pareto_k)
    return -log_likelihoods, np.inf


def _log_mean_exp(values: Floats) -> float:
    # SciPy's logsumexp spends ten times as long on its checks.
    largest = values.max()
    return largest + np.log(np.exp(values - largest).mean())
