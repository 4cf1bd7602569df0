"""How well simulated players are classified, tallied batch by batch."""

from typing import Any

import numpy as np
from scipy.special import betaincinv, softmax

from tomfit.analyses.recovery.simulation.worlds import weighted_picks
from tomfit.arrays import Floats, Integers
from tomfit.inference.intervals import TAILS

# Evidences this close are equal but for rounding.
_TIE = 1e-9
BINS = 10
# Probabilities are summed as whole numbers of this, so that no order of summing can round them.
_UNIT = 2.0**-62


class Scorecard:
    """Counts only, so it neither grows with the players nor depends on how they were cut."""

    def __init__(self, generators: int, fitted: int) -> None:
        self.confusion = np.zeros((generators, fitted), dtype=np.int64)
        # By the posterior probability of the best strategy: players, how many of them it was right
        # for, and the sum of that probability.
        self.players, self.right = np.zeros((2, BINS))
        self._stated = np.zeros(BINS, dtype=object)
        self.largest_error = 0.0

    @property
    def stated(self) -> Floats:
        return self._stated.astype(float) * _UNIT

    @property
    def record(self) -> dict[str, Any]:
        """What `merge` takes, in a form that JSON holds exactly."""
        return {name: np.asarray(value).tolist() for name, value in vars(self).items()}

    def merge(self, record: dict[str, Any]) -> None:
        self.confusion += record["confusion"]
        self.players += record["players"]
        self.right += record["right"]
        self._stated += np.array(record["_stated"], dtype=object)
        self.largest_error = max(self.largest_error, record["largest_error"])

    def note_errors(self, errors: Floats) -> None:
        self.largest_error = float(np.fmax.reduce(errors, axis=None, initial=self.largest_error))

    def add(
        self, generator: int, truth: int | None, log_evidence: Floats, uniforms: Floats
    ) -> None:
        """`truth` is the generator's column, if it was fitted."""
        best = best_strategies(log_evidence, uniforms)
        self.confusion[generator] += np.bincount(best, minlength=log_evidence.shape[1])
        if truth is not None:
            stated = softmax(log_evidence, axis=1).max(axis=1)
            bins = np.minimum((stated * BINS).astype(int), BINS - 1)
            self.players += np.bincount(bins, minlength=BINS)
            self.right += np.bincount(bins, best == truth, BINS)
            units = np.rint(stated / _UNIT).astype(np.int64)
            for index in range(BINS):
                self._stated[index] += sum(units[bins == index].tolist())


def best_strategies(log_evidence: Floats, uniforms: Floats) -> Integers:
    """Return each player's best column. Ties are broken at random, or the first would win all."""
    return weighted_picks(log_evidence >= log_evidence.max(axis=1, keepdims=True) - _TIE, uniforms)


def proportion(name: str, hits: np.ndarray, total: np.ndarray) -> dict[str, Floats]:
    """Return a share with its 90% Clopper-Pearson interval, as columns. It is NaN of nothing."""
    hits, total = np.broadcast_arrays(np.asarray(hits, float), np.asarray(total, float))
    with np.errstate(invalid="ignore"):
        share = hits / total
    lower = np.where(hits > 0, betaincinv(np.maximum(hits, 1), total - hits + 1, TAILS[0]), 0.0)
    upper = np.where(hits < total, betaincinv(hits + 1, np.maximum(total - hits, 1), TAILS[1]), 1.0)
    return {name: share, f"{name}_lower": lower, f"{name}_upper": upper}


def parameter_recovery(
    truth: Floats, mean: Floats, lower: Floats, upper: Floats
) -> dict[str, float]:
    varies = min(np.ptp(truth), np.ptp(mean)) > 1e-12
    return {
        "players": len(truth),
        "mean_true": truth.mean(),
        "mean_estimate": mean.mean(),
        "rmse": np.sqrt(((mean - truth) ** 2).mean()),
        "correlation": np.corrcoef(truth, mean)[0, 1] if varies else np.nan,
        "coverage": ((lower <= truth) & (truth <= upper)).mean(),
    }
