"""Order-preserving integer keys for floats. An integer maximum vectorizes, and a float maximum does not."""

import numpy as np

from goodarms.jit.decorators import jit_inline

MIN_KEY, MAX_KEY = -(2**63) + 1, 2**63 - 1


@jit_inline
def encode_float(value: float) -> int:
    """Return an integer key that sorts as `value` does."""
    return _flip_negative(np.float64(value + 0.0).view(np.int64))  # type: ignore[arg-type]


@jit_inline
def decode_float(key: int) -> float:
    """Invert `encode_float`."""
    return np.int64(_flip_negative(key)).view(np.float64)


@jit_inline
def _flip_negative(bits: int) -> int:
    return bits ^ ((bits >> 63) & MAX_KEY)


@jit_inline
def compute_tag_mask(tag_count: int) -> int:
    """Return the mask of the lowest bits that can hold any tag below `tag_count`."""
    mask = 1
    while mask < tag_count - 1:
        mask += mask + 1
    return mask


@jit_inline
def encode_with_tag(value: float, tag: int, mask: int) -> int:
    """Return a key with `tag` in its lowest bits, so that one maximum finds both the value and its tag.

    Values that differ only in those bits count as tied. For 200 tags that is a relative difference of 6e-14.
    """
    return (encode_float(value) & ~mask) | tag
