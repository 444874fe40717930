"""An exponential and a logarithm that vectorize. Those of `math` are library calls, which prevent that."""

import math

import numpy as np

from goodarms.jit.decorators import jit_inline

_ROUNDING_SHIFT = 1.5 * 2.0**52  # adding it leaves the nearest integer in a float's lowest bits
_LOG_2_HIGH, _LOG_2_LOW = 0.6931471803691238, 1.9082149292705877e-10  # log 2, in Cody and Waite's split
_EXP_COEFFICIENTS = tuple(1 / math.factorial(power) for power in range(12, -1, -1))
_ARTANH_COEFFICIENTS = tuple(2 / power for power in range(19, 0, -2))
_SQRT_HALF_BITS, _SHIFT_BITS = (int(np.float64(x).view(np.int64)) for x in (math.sqrt(0.5), _ROUNDING_SHIFT))


@jit_inline
def compute_exp(x: float) -> float:
    """Return exp(x) to a few ulps, for |x| ≤ 700. A `jit_simd` caller would optimize its rounding step away."""
    shifted = x * (1 / math.log(2)) + _ROUNDING_SHIFT
    exponent = shifted - _ROUNDING_SHIFT
    remainder = x - exponent * _LOG_2_HIGH - exponent * _LOG_2_LOW
    series = 0.0
    for term in range(len(_EXP_COEFFICIENTS)):
        series = series * remainder + _EXP_COEFFICIENTS[term]
    return series * np.int64(((np.float64(shifted).view(np.int64) + 1023) & 2047) << 52).view(np.float64)


@jit_inline
def bound_exp(x: float) -> float:
    """Return an upper bound within 7% of exp(x), for |x| ≤ 700, by linear interpolation between powers of 2."""
    steps = np.float64(x * (256 / math.log(2)) + _ROUNDING_SHIFT).view(np.int64) - _SHIFT_BITS + 1
    return np.int64((steps + 1023 * 256) << 44).view(np.float64)


@jit_inline
def compute_log(x: float) -> float:
    """Return log(x) to a few ulps, for a finite x ≥ 1."""
    bits = np.float64(x).view(np.int64)
    exponent = (bits - _SQRT_HALF_BITS) >> 52
    mantissa = np.int64(bits - (exponent << 52)).view(np.float64)  # between √½ and √2
    ratio, series = (mantissa - 1) / (mantissa + 1), 0.0
    for term in range(len(_ARTANH_COEFFICIENTS)):
        series = series * (ratio * ratio) + _ARTANH_COEFFICIENTS[term]
    return (np.int64(exponent + _SHIFT_BITS).view(np.float64) - _ROUNDING_SHIFT) * math.log(
        2
    ) + series * ratio
