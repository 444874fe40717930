"""Incremental selection of the k largest values, without sorting."""

import math

from goodarms.jit.decorators import jit_callable
from goodarms.jit.float_keys import decode_float, encode_float
from goodarms.utils.arrays import Floats, Integers


@jit_callable
def select_top_k(values: Floats, is_selected: Integers, k: int) -> tuple[float, float]:
    """Set `is_selected` to 1 for the `k` largest `values`, and to 0 for the rest. Ties go to the lowest arm.

    Return the smallest selected value and the largest unselected one. The previous content of `is_selected` is
    the starting point, so an unchanged selection costs one pass.
    """
    while True:
        count, min_selected, max_unselected = _find_boundary_keys(values, is_selected)
        if count == k and min_selected > max_unselected:
            return decode_float(min_selected), decode_float(max_unselected)
        outgoing_arm, incoming_arm = _find_boundary_arms(values, is_selected, min_selected, max_unselected)
        if count == k and min_selected == max_unselected and outgoing_arm < incoming_arm:
            return decode_float(min_selected), decode_float(max_unselected)
        if count >= k:
            is_selected[outgoing_arm] = 0
        if count <= k:
            is_selected[incoming_arm] = 1


@jit_callable
def _find_boundary_keys(values: Floats, is_selected: Integers) -> tuple[int, int, int]:
    """Return the number of selected arms, their smallest key, and the largest key of the other arms."""
    max_key, min_key = encode_float(math.inf), encode_float(-math.inf)
    count, min_selected, max_unselected = 0, max_key, min_key
    for arm in range(len(values)):
        key, flag = encode_float(values[arm]), is_selected[arm]
        count += flag
        min_selected = min(min_selected, key if flag else max_key)
        max_unselected = max(max_unselected, min_key if flag else key)
    return count, min_selected, max_unselected


@jit_callable
def _find_boundary_arms(
    values: Floats, is_selected: Integers, min_selected: int, max_unselected: int
) -> tuple[int, int]:
    """Return the last selected arm with key `min_selected`, and the first other arm with key `max_unselected`."""
    outgoing_arm, incoming_arm = -1, len(values)
    for arm in range(len(values)):
        key, flag = encode_float(values[arm]), is_selected[arm]
        outgoing_arm = max(outgoing_arm, arm if (flag == 1) & (key == min_selected) else -1)
        incoming_arm = min(incoming_arm, arm if (flag == 0) & (key == max_unselected) else len(values))
    return outgoing_arm, incoming_arm
