"""A mixture of Bernoulli likelihood ratios. It is valid for any rewards in [0, 1]."""

import math
from collections.abc import Sequence

import numpy as np

from goodarms.inference.e_processes.base import EProcess
from goodarms.jit.decorators import jit_inline
from goodarms.utils.arrays import Floats


class BernoulliEProcess(EProcess):
    """A tilt is a log odds ratio against the null mean."""

    @staticmethod
    @jit_inline
    def compute_cumulant(null_mean: float, tilt: float) -> float:
        return math.log1p(null_mean * math.expm1(tilt)) - tilt * null_mean

    @staticmethod
    def compute_growth_rates(
        means: Floats, null_mean: float, sds: Floats | None = None, samples: Sequence[Floats] | None = None
    ) -> Floats:
        p, q = means, null_mean
        with np.errstate(divide="ignore", invalid="ignore"):
            # log1p keeps the precision where p is close to q.
            success_terms = np.where(p > 0, p * np.log1p((p - q) / q), 0.0)
            failure_terms = np.where(p < 1, (1 - p) * np.log1p((q - p) / (1 - q)), 0.0)
        return np.maximum(success_terms + failure_terms, 0.0)
