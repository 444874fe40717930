"""Selection and summation without allocation, which numpy's versions need."""

from goodarms.jit.decorators import jit_callable, jit_simd
from goodarms.utils.arrays import Floats, Integers


@jit_callable
def select_smallest(values: Floats, indices: Integers, size: int) -> None:
    """Partition `indices` by quickselect, so that the first `size` have the smallest `values`."""
    low, high, random_state = 0, len(indices) - 1, 1
    while low < high:
        # A Lehmer generator picks the pivot, since any fixed choice is quadratic on some common ordering.
        random_state = random_state * 48271 % (2**31 - 1)
        pivot, left, right = values[indices[low + random_state % (high - low + 1)]], low, high
        while left <= right:
            while values[indices[left]] < pivot:
                left += 1
            while values[indices[right]] > pivot:
                right -= 1
            if left <= right:
                indices[left], indices[right] = indices[right], indices[left]
                left, right = left + 1, right - 1
        if right < size - 1:
            low = left
        if left > size - 1:
            high = right


@jit_simd
def sum_prefix(values: Floats, size: int) -> float:
    """Return the sum of the first `size` values."""
    total = 0.0
    for index in range(size):
        total += values[index]
    return total
