"""Means and their differences, from one value for each pair of players."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from tomfit.arrays import Floats

# The paper tests at 5%, so the Tiger Task's intervals hold 95%.
TAILS = (0.025, 0.975)


class Difference(NamedTuple):
    difference: float
    lower: float = np.nan
    upper: float = np.nan
    t: float = np.nan
    degrees_of_freedom: float = np.nan
    p_value: float = np.nan


def mean_interval(values: Floats) -> tuple[float, float, float]:
    """Return the mean and the ends of its t interval, which one value cannot give."""
    mean, count = values.mean(), len(values)
    if count < 2:
        return mean, np.nan, np.nan
    reach = stdtrit(count - 1, TAILS[1]) * values.std(ddof=1) / np.sqrt(count)
    return mean, mean - reach, mean + reach


def difference_of_means(first: Floats, second: Floats) -> Difference:
    """Compare two contexts. Both arrays run over all pairs, with NaN where one did not play.

    This is Welch's test if no pair played both, and the paired test if all did. In between, the
    shared pairs' covariance is allowed for, and the degrees of freedom are interpolated.
    """
    is_shared = ~np.isnan(first + second)
    samples = [values[~np.isnan(values)] for values in (first, second)]
    sizes, shared = np.array([len(sample) for sample in samples]), is_shared.sum()
    difference = samples[0].mean() - samples[1].mean()
    if sizes.min() < 2:
        return Difference(difference)
    parts = np.array([sample.var(ddof=1) for sample in samples]) / sizes
    variance = parts.sum()
    if shared > 1 and np.ptp(first[is_shared]) > 0 and np.ptp(second[is_shared]) > 0:
        correlation = np.corrcoef(first[is_shared], second[is_shared])[0, 1]
        variance -= 2 * correlation * shared * np.sqrt(parts.prod() / sizes.prod())
    # Values that do not vary leave only rounding error to test against.
    if variance <= 1e-14 * (parts.sum() + difference**2):
        return Difference(difference)
    welch = parts.sum() ** 2 / (parts**2 / (sizes - 1)).sum()
    freedom = welch + (shared - 1 - welch) * 2 * shared / sizes.sum()
    t, reach = difference / np.sqrt(variance), stdtrit(freedom, TAILS[1]) * np.sqrt(variance)
    p_value = 2 * stdtr(freedom, -abs(t))
    return Difference(difference, difference - reach, difference + reach, t, freedom, p_value)
