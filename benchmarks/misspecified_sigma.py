"""Estimate the error rate of a study whose `sigma` is too small. docs/checks.md has the results."""

import numpy as np

import goodarms as ga
from goodarms.exceptions import ModelViolationError

STUDY_COUNT, MAX_PULLS, MEAN = 1000, 200, -0.05


def is_false_positive(arm_count: int, sigma: float, rng: np.random.Generator) -> bool:
    """Run a study of bad arms with standard deviation 1, and return whether its answer is positive."""
    study = ga.Study(ga.Problem(ga.FindOne(), 0, 0.05, rewards=ga.Gaussian(sigma)), range(arm_count))
    for _ in range(MAX_PULLS):
        study.tell(study.ask(), rng.normal(MEAN))
        try:
            if study.verdict.answer != "undecided":
                return study.verdict.answer == "positive"
        except ModelViolationError:  # the data contradict σ
            return False
    return False


def main() -> None:
    rng = np.random.default_rng(0)
    for arm_count in (1, 4, 20):
        for factor in (1, 1.5, 2, 3, 10):
            error_count = sum(is_false_positive(arm_count, 1 / factor, rng) for _ in range(STUDY_COUNT))
            print(
                f"K = {arm_count}, σ = 1/{factor} of the truth: {error_count / STUDY_COUNT:.1%} wrong",
                flush=True,
            )


if __name__ == "__main__":
    main()
