"""The grid of gaps, in units of σ, over which an e-value is mixed, and the prior weights on it."""

import numpy as np

from goodarms.utils.arrays import Floats

TYPICAL_GAP, TYPICAL_SPREAD = 0.2, 0.9
LARGE_GAP, LARGE_SPREAD, LARGE_GAP_SHARE = 3.0, 0.6, 0.25

# Dense where gaps are common, and sparse down to the smallest supported gap.
GAPS = np.concatenate([2.0 ** np.arange(3, -7, -1 / 3), 2.0 ** np.arange(-7, -25, -1.0)])


def compute_weights(density: Floats) -> Floats:
    """Convert a density over log(gap), or one per row, to weights that sum to 1."""
    weights = density * -np.gradient(np.log(GAPS))
    return weights / weights.sum(axis=-1, keepdims=True)


# Heavy-tailed, so that no gap costs more than a few nats.
_TYPICAL_WEIGHTS = compute_weights((1 + (np.log(GAPS / TYPICAL_GAP) / TYPICAL_SPREAD) ** 2) ** -1.5)
_LARGE_GAP_WEIGHTS = compute_weights(np.exp(-((np.log(GAPS / LARGE_GAP) / LARGE_SPREAD) ** 2) / 2))

LOG_WEIGHTS = np.log(_TYPICAL_WEIGHTS)
# For the e-processes that adapt to an arm's variance: a small variance makes the gap large.
ADAPTIVE_LOG_WEIGHTS = np.log((1 - LARGE_GAP_SHARE) * _TYPICAL_WEIGHTS + LARGE_GAP_SHARE * _LARGE_GAP_WEIGHTS)
