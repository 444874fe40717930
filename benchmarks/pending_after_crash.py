"""Count the results that a study needs after a crash with pending asks. docs/live-studies.md has the table."""

import warnings

import numpy as np

import goodarms as ga

MEANS, STUDY_COUNT, MAX_RESULTS = (0.35, 0.65, 0.8, 0.45), 200, 10_000
RECOVERIES = "no crash", "tell", "cancel", "neither"


def count_results(problem: ga.Problem, recovery: str, seed: int) -> int:
    """Run a study that has 10 results and 20 pending asks at the crash, and return its final number of results."""
    generators = [np.random.default_rng([seed, arm]) for arm in range(len(MEANS))]
    study, result_count = ga.Study(problem, range(len(MEANS))), 0

    def measure_arms(arms: list[int]) -> None:
        nonlocal result_count
        for arm in arms:
            study.tell(arm, generators[arm].random() < MEANS[arm])
        result_count += len(arms)

    measure_arms(study.ask(10))
    pending_arms = study.ask(20) if study.verdict.answer == "undecided" else []
    if recovery != "no crash":
        study = ga.Study(problem, study.arms, data=study.observations())
    if recovery == "cancel":
        for arm in pending_arms:
            study.cancel(arm)
    elif recovery != "neither":
        measure_arms(pending_arms)
    while study.verdict.answer == "undecided" and result_count < MAX_RESULTS:
        measure_arms(study.ask(1))
    return result_count


def main() -> None:
    warnings.simplefilter("ignore", UserWarning)
    print(f"| Question | {' | '.join(RECOVERIES)} |\n{'|---' * (len(RECOVERIES) + 1)}|")
    for question in (ga.FindOne(), ga.Find(2), ga.Classify(), ga.AtLeast(2)):
        problem = ga.Problem(question, 0.5, rewards=ga.Bernoulli())
        counts = [[count_results(problem, name, seed) for seed in range(STUDY_COUNT)] for name in RECOVERIES]
        print(f"| `{question}` | {' | '.join(f'{mean:,.0f}' for mean in np.mean(counts, axis=1))} |")


if __name__ == "__main__":
    main()
