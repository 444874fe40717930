"""Estimate the error rate of `Gaussian()` on non-normal distributions. docs/evidence.md has the table."""

from typing import Literal

import numpy as np
from scipy import stats

import goodarms as ga

TRIAL_COUNT, MAX_PULLS_PER_ARM = 10_000, 1000
_QUANTILE_LEVELS = (np.arange(20_000) + 0.5) / 20_000
# Each distribution is represented by 20,000 quantiles.
DISTRIBUTIONS = {
    "Normal": stats.norm.ppf(_QUANTILE_LEVELS),
    "Student's t, 3 degrees of freedom": stats.t.ppf(_QUANTILE_LEVELS, 3),
    "Poisson, mean 0.3": stats.poisson.ppf(_QUANTILE_LEVELS, 0.3),
    "Exponential": stats.expon.ppf(_QUANTILE_LEVELS),
    "Log-normal, log sd 0.5": stats.lognorm.ppf(_QUANTILE_LEVELS, 0.5),
    "Log-normal, log sd 1": stats.lognorm.ppf(_QUANTILE_LEVELS, 1),
    "Log-normal, log sd 2": stats.lognorm.ppf(_QUANTILE_LEVELS, 2),
    "100 + exponential": 100 + stats.expon.ppf(_QUANTILE_LEVELS),
    "100 + log-normal, log sd 1": 100 + stats.lognorm.ppf(_QUANTILE_LEVELS, 1),
    "Normal, and 1 in 20 is 20 sds higher": np.concatenate(
        [10 + stats.norm.ppf(_QUANTILE_LEVELS[::20] + 2e-4)] * 19
        + [30 + stats.norm.ppf(_QUANTILE_LEVELS[::20] + 2e-4)]
    ),
}


def estimate_error_rate(quantiles: np.ndarray, arm_count: int, good: Literal["above", "below"]) -> float:
    """Return the fraction of trials with a positive answer, when every mean equals the threshold."""
    problem = ga.Problem(ga.FindOne(), quantiles.mean(), rewards=ga.Gaussian(), good=good)
    trials = ga.simulate(
        problem, [quantiles] * arm_count, trials=TRIAL_COUNT, max_pulls=MAX_PULLS_PER_ARM * arm_count
    )
    return float((trials.answer == "positive").mean())


def main() -> None:
    print('| Distribution | "Above", 1 arm | "Below", 1 arm | "Below", 10 arms |\n|---|---|---|---|')
    for name, quantiles in DISTRIBUTIONS.items():
        rates = [
            estimate_error_rate(quantiles, 1, "above"),
            estimate_error_rate(quantiles, 1, "below"),
            estimate_error_rate(quantiles, 10, "below"),
        ]
        print(f"| {name} | {' | '.join(f'{rate:.1%}' for rate in rates)} |", flush=True)


if __name__ == "__main__":
    main()
