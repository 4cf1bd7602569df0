"""An exponential and a logarithm that LLVM can vectorise, unlike calls to the C library's."""

import math

import numpy as np

from tomfit.compiled import inlined

LOG2_E = 1 / math.log(2)
# 2**x = 1 + x * (a polynomial), to 3e-14 on [-1/2, 1/2] and exactly at 0.
_NODES = np.cos(np.pi * (np.arange(40) + 0.5) / 40) / 2
_C = (
    1.0,
    *np.polynomial.Polynomial.fit(_NODES, np.expm1(_NODES * math.log(2)) / _NODES, 8).convert(),
)
# Adding this rounds to a whole number, and leaves that number in the lowest bits.
_ROUNDER = 1.5 * 2.0**52
_ROUNDER_BITS = int(np.float64(_ROUNDER).view(np.int64))
_ROOT_HALF_BITS = int(np.float64(math.sqrt(0.5)).view(np.int64))


@inlined
def exp2(exponent: float) -> float:
    """Return 2**exponent for an exponent of at most 1000, with a floor of 2**-1000."""
    exponent = max(exponent, -1000.0)
    shifted = exponent + _ROUNDER
    x = exponent - (shifted - _ROUNDER)
    # In pairs rather than by Horner's rule, whose every step waits for the one before.
    x2 = x * x
    high = _C[6] + _C[7] * x + (_C[8] + _C[9] * x) * x2
    middle = _C[2] + _C[3] * x + (_C[4] + _C[5] * x + high * x2) * x2
    fraction = _C[0] + _C[1] * x + middle * x2
    whole = np.float64(shifted).view(np.int64) << 52
    return np.int64(np.float64(fraction).view(np.int64) + whole).view(np.float64)


@inlined
def exp(exponent: float) -> float:
    """Return e**exponent, held between 2**-1000 and 2**1000."""
    return exp2(min(exponent * LOG2_E, 1000.0))


@inlined
def log_of_large(number: float) -> float:
    """Return the natural logarithm of a finite number of at least 1."""
    bits = np.float64(number).view(np.int64)
    whole = np.int64(np.uint64(bits - _ROOT_HALF_BITS) >> np.uint64(52))
    near_one = np.int64(bits - (whole << 52)).view(np.float64)
    # log(y) = 2 atanh((y - 1) / (y + 1)), whose series is short for y within sqrt(2) of 1.
    z = (near_one - 1) / (near_one + 1)
    series = 0.0
    for power in range(19, 0, -2):
        series = series * (z * z) + 2 / power
    return (np.int64(_ROUNDER_BITS + whole).view(np.float64) - _ROUNDER) * math.log(2) + z * series
