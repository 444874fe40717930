"""A mixture of normal likelihood ratios. It is valid for 1-sub-Gaussian rewards."""

from collections.abc import Sequence

from goodarms.inference.e_processes.base import EProcess
from goodarms.jit.decorators import jit_inline
from goodarms.utils.arrays import Floats


class SubGaussianEProcess(EProcess):
    """A tilt is a gap from the null mean."""

    @staticmethod
    @jit_inline
    def compute_cumulant(null_mean: float, tilt: float) -> float:
        return tilt**2 / 2

    @staticmethod
    def compute_growth_rates(
        means: Floats, null_mean: float, sds: Floats | None = None, samples: Sequence[Floats] | None = None
    ) -> Floats:
        return (means - null_mean) ** 2 / 2
