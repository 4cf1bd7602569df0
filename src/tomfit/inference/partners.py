"""How much wider an interval is when whole pairs are sampled, in place of single subjects."""

import numpy as np

from tomfit.arrays import Floats, Integers

# With fewer, their variance is no guide.
LEAST_PAIRS = 5


def widening(influences: Floats, pairs: Integers) -> Floats:
    """Return the factor for each quantity, from each subject's influence on it.

    `influences` is subjects x quantities, and `pairs` numbers those who belong together. The
    factor is the ratio of the two bootstraps' standard errors, to first order, and at least 1.

    >>> alike = np.array([[1.0], [0.0]] * 50).repeat(2, axis=0)
    >>> widening(alike, np.arange(200) // 2).round(1)
    array([1.4])
    """
    numbers = np.unique(pairs, return_inverse=True)[1]
    subjects, count = len(numbers), numbers.max() + 1
    if count == subjects:
        return np.ones(influences.shape[1])
    if count < LEAST_PAIRS:
        return np.full(influences.shape[1], np.nan)
    centred = influences - influences.mean(axis=0)
    of_pairs = np.zeros((count, centred.shape[1]))
    np.add.at(of_pairs, numbers, centred)
    together = (of_pairs**2).sum(axis=0) * count / (count - 1)
    apart = (centred**2).sum(axis=0) * subjects / (subjects - 1)
    return np.sqrt(together / np.maximum(apart, np.finfo(float).tiny)).clip(min=1)
