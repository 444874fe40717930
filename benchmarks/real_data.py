"""Compare Scout with equal allocation by replaying four real data sets. docs/results.md credits them.

uv run python benchmarks/real_data.py DIRECTORY [--trials N]
"""

import argparse
from pathlib import Path
from typing import Any, NamedTuple

from scipy import stats

import goodarms as ga
from goodarms.data import create_replay_instance, fit_reward_model, read_table


class Case(NamedTuple):
    """A data set, the options of `read_table`, and the problem to simulate on it."""

    file_name: str
    table_options: dict[str, Any]
    question: ga.AtLeast | ga.FindOne | ga.Find
    threshold: float
    bounds: tuple[float, float] | None = None


CAPTION_OPTIONS = {"arm": "caption", "successes": ["funny", "somewhat_funny"], "total": "count"}
CASES = [
    Case("captions_509.csv", CAPTION_OPTIONS, ga.AtLeast(3), 0.5),
    Case("captions_559.csv", CAPTION_OPTIONS, ga.FindOne(), 0.5),
    Case("headlines.csv", {"arm": "hed", "value": "click"}, ga.FindOne(), 0.008),
    Case("wheat.txt", {"arm": "gen", "value": "yield"}, ga.Find(10), 7000, bounds=(0, 15_000)),
]


def measure_case(directory: Path, case: Case, trials: int) -> str:
    """Return the Markdown table row for `trials` replays of `case` with each algorithm."""
    table = read_table(directory / case.file_name, **case.table_options)
    rewards = fit_reward_model(table, case.bounds and ga.Bounded(*case.bounds))
    problem = ga.Problem(case.question, case.threshold, rewards=rewards)
    arms = create_replay_instance(table, rewards)
    scout, uniform = runs = [ga.simulate(problem, arms, name, trials) for name in ("scout", "uniform")]
    question_label = f"{'At least' if isinstance(case.question, ga.AtLeast) else 'Name'} {case.question.L}"
    cells = [
        f"`{case.file_name}`",
        str(len(table.arms)),
        f"{question_label} above {case.threshold:,g}",
        *(f"{run.pulls.mean():,.0f} ± {stats.sem(run.pulls):,.0f}" for run in runs),
        f"{1 - scout.pulls.mean() / uniform.pulls.mean():.0%}",
        ", ".join(str((~run.correct).sum()) for run in runs),
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "directory", type=Path, help="contains " + ", ".join(case.file_name for case in CASES)
    )
    parser.add_argument("--trials", type=int, default=1000)
    arguments = parser.parse_args()
    print("| File | Arms | Question | Scout | Equal allocation | Saved | Wrong or undecided |")
    print("|---|---|---|---|---|---|---|")
    for case in CASES:
        print(measure_case(arguments.directory, case, arguments.trials), flush=True)


if __name__ == "__main__":
    main()
