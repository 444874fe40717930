"""Compare `Study.remaining()` with the actual remaining pulls. docs/live-studies.md has the table."""

import itertools
import warnings
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

import goodarms as ga
from goodarms.exceptions import ModelViolationError
from goodarms.questions import Question
from goodarms.rewards import RewardModel

ARM_COUNT, INITIAL_PULL_COUNT, STUDY_COUNT = 4, 5, 20
QUESTIONS = ga.FindOne(), ga.Find(2), ga.Classify(), ga.AtLeast(2)
# Each model's threshold, sd of one reward, and typical gaps in sds.
MODELS = {
    ga.Bernoulli(): (0.5, 0.5, (0.16, 0.6)),
    ga.Bounded(0, 1): (0.5, 0.12, (0.4, 1.5)),
    ga.Gaussian(5): (70, 5, (0.4, 1.5)),
    ga.Gaussian(): (70, 5, (0.4, 1.5)),
}


def simulate_ratios(
    problem: ga.Problem, means: np.ndarray, sd: float, rng: np.random.Generator
) -> Iterator[float]:
    """Run one study. Yield estimated / actual remaining pulls each time the pull count grows by 50%."""

    def draw_reward(arm: int) -> float:
        if problem.rewards == ga.Bernoulli():
            return rng.random() < means[arm]
        reward = rng.normal(means[arm], sd)
        return min(max(reward, 0), 1) if isinstance(problem.rewards, ga.Bounded) else reward

    study = ga.Study(problem, range(ARM_COUNT))
    study.add_results(
        {arm: [draw_reward(arm) for _ in range(INITIAL_PULL_COUNT)] for arm in range(ARM_COUNT)}
    )
    pull_count = ARM_COUNT * INITIAL_PULL_COUNT
    estimates: dict[int, float] = {}  # by pull count
    while study.verdict.answer == "undecided":
        if pull_count >= 1.5 * max(estimates, default=0):
            estimates[pull_count] = study.remaining()
        for arm in study.ask(max(1, pull_count // 50)):
            study.tell(arm, draw_reward(arm))
            pull_count += 1
    return (estimate / (pull_count - start) for start, estimate in estimates.items())


def format_row(rewards: RewardModel, has_tolerance: bool) -> str:
    """Return the median ratio for each question, and the fraction of all ratios within a factor of 4."""
    threshold, sd, gap_scales = MODELS[rewards]
    ratios: dict[Question, list[float]] = {question: [] for question in QUESTIONS}
    for question, scale, seed in itertools.product(QUESTIONS, gap_scales, range(STUDY_COUNT)):
        rng = np.random.default_rng([1000 + seed, has_tolerance])
        gaps = scale * sd * rng.uniform(0.4, 1.4, ARM_COUNT) * rng.choice([-1, 1], ARM_COUNT)
        gaps[0] *= 0.2 if has_tolerance else 1
        problem = ga.Problem(question, threshold, rewards=rewards, tolerance=has_tolerance * scale * sd / 2)
        with suppress(ModelViolationError):  # the check of σ rejects an occasional valid sample
            ratios[question] += simulate_ratios(problem, threshold + gaps, sd, rng)
    medians = " | ".join(f"{np.median(values):.2f}" for values in ratios.values())
    fraction = np.mean(np.abs(np.log(np.concatenate(list(ratios.values())))) <= np.log(4))
    return f"| `{rewards}` | {'yes' if has_tolerance else 'no'} | {medians} | {fraction:.0%} |"


def main() -> None:
    warnings.simplefilter("ignore", UserWarning)
    print(
        f"| Model | Tolerance | {' | '.join(f'`{question}`' for question in QUESTIONS)} | Within a factor of 4 |"
    )
    print("|---" * (len(QUESTIONS) + 3) + "|")
    for rewards, has_tolerance in itertools.product(MODELS, (False, True)):
        print(format_row(rewards, has_tolerance))


if __name__ == "__main__":
    main()
