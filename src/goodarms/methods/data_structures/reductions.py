"""Reductions and masked copies over all arms, written so that they compile to SIMD instructions."""

import math

from goodarms.jit.decorators import jit_callable, jit_simd
from goodarms.jit.float_keys import MIN_KEY, compute_tag_mask, encode_with_tag
from goodarms.utils.arrays import Floats, Integers


@jit_callable
def find_first_argmax(values: Floats) -> int:
    """Return the index of the largest of `values`. Ties go to the lowest index."""
    max_key, mask = MIN_KEY, compute_tag_mask(len(values))
    for arm in range(len(values)):
        max_key = max(max_key, encode_with_tag(values[arm], mask - arm, mask))
    return mask - (max_key & mask)


@jit_callable
def find_last_argmax(values: Floats) -> int:
    """Return the index of the largest of `values`. Ties go to the highest index."""
    max_key, mask = MIN_KEY, compute_tag_mask(len(values))
    for arm in range(len(values)):
        max_key = max(max_key, encode_with_tag(values[arm], arm, mask))
    return max_key & mask


@jit_simd
def count_and_sum_below(values: Floats, cutoff: float) -> tuple[int, float]:
    """Return the count and the sum of the `values` in the open interval (0, `cutoff`)."""
    count, total = 0, 0.0
    for arm in range(len(values)):
        value = values[arm]
        is_in_range = (value > 0) & (value < cutoff)
        count += is_in_range
        total += value if is_in_range else 0.0
    return count, total


@jit_simd
def sum_masked_values(values: Floats, mask: Integers) -> float:
    """Return the sum of `values` where `mask` is nonzero."""
    total = 0.0
    for arm in range(len(values)):
        value = values[arm]
        total += value if mask[arm] else 0.0
    return total


@jit_simd
def copy_masked_values(output: Floats, values: Floats, sign: float, mask: Integers, mask_value: int) -> None:
    """Set `output` to `sign` · `values` where `mask` equals `mask_value`, and to −∞ elsewhere."""
    for arm in range(len(values)):
        value = sign * values[arm]
        output[arm] = value if mask[arm] == mask_value else -math.inf
