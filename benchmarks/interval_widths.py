"""Compare the widths of anytime-valid and fixed-sample intervals. docs/evidence.md has the table."""

from collections.abc import Callable

import numpy as np
from scipy import stats

import goodarms as ga
from goodarms.rewards import RewardModel

ARM_COUNT, DELTA, STUDY_COUNT = 10, 0.05, 40
SAMPLE_SIZES = 10, 30, 100, 1000, 10_000
_TAIL_PROBABILITY = DELTA / (2 * ARM_COUNT)  # Bonferroni's correction
MEAN, SD, RATE = 70, 5, 0.2

# Maps observations, one row per arm, to the interval width of each arm.
type WidthFunction = Callable[[np.ndarray], np.ndarray]


def _compute_t_widths(values: np.ndarray) -> np.ndarray:
    sample_size = values.shape[1]
    return (
        2
        * stats.t.isf(_TAIL_PROBABILITY, sample_size - 1)
        * values.std(axis=1, ddof=1)
        / np.sqrt(sample_size)
    )


def _compute_z_widths(values: np.ndarray) -> np.ndarray:
    return np.full(ARM_COUNT, 2 * stats.norm.isf(_TAIL_PROBABILITY) * SD / np.sqrt(values.shape[1]))


def _compute_clopper_pearson_widths(values: np.ndarray) -> np.ndarray:
    tests = (stats.binomtest(int(arm.sum()), len(arm)) for arm in values)
    return np.array([np.ptp(test.proportion_ci(1 - 2 * _TAIL_PROBABILITY)) for test in tests])


CASES: dict[str, tuple[RewardModel, WidthFunction]] = {
    "`Bernoulli()`, against the exact interval": (ga.Bernoulli(), _compute_clopper_pearson_widths),
    "`Gaussian(5)`, against the z interval": (ga.Gaussian(SD), _compute_z_widths),
    "`Gaussian()`, against the t interval": (ga.Gaussian(), _compute_t_widths),
    "`Bounded(0, 100)`, against the t interval": (ga.Bounded(0, 100), _compute_t_widths),
}


def compute_median_widths(
    rewards: RewardModel, compute_fixed_widths: WidthFunction, sample_size: int
) -> np.ndarray:
    """Return the median widths of the anytime-valid and the fixed-sample intervals on the same data."""
    rng, widths, is_bernoulli = np.random.default_rng(sample_size), [], rewards == ga.Bernoulli()
    shape = ARM_COUNT, sample_size
    problem = ga.Problem(ga.Classify(), RATE if is_bernoulli else MEAN, DELTA, rewards=rewards)
    for _ in range(STUDY_COUNT):
        values = rng.random(shape) < RATE if is_bernoulli else rng.normal(MEAN, SD, shape)
        study = ga.Study(problem, range(ARM_COUNT))
        study.add_results(dict(enumerate(values)))
        table = study.table()
        widths.append([table.high - table.low, compute_fixed_widths(values)])
    return np.median(np.array(widths), axis=(0, 2))


def main() -> None:
    print(f"| Results per arm | {' | '.join(f'{size:,}' for size in SAMPLE_SIZES)} |")
    print("|---" * (len(SAMPLE_SIZES) + 1) + "|")
    for name, case in CASES.items():
        widths = [compute_median_widths(*case, sample_size) for sample_size in SAMPLE_SIZES]
        cells = [f"{anytime:.3g} / {fixed:.3g} = {anytime / fixed:.1f}" for anytime, fixed in widths]
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
