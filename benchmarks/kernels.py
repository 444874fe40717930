"""Measure the time per pull, in u, on the papers' grids and on instances that were not used for tuning."""

import time
from collections import defaultdict
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from snakemake.common.configfile import load_configfile

import goodarms as ga
from goodarms.engine.algorithm import ResolvedAlgorithm
from goodarms.engine.instance import Instance, create_instance
from goodarms.engine.trials import load_kernel, run_trials
from goodarms.experiments.execution.worker import simulate_group
from goodarms.experiments.planning.job_specs import TrialSlice, group_by_sample_path
from goodarms.experiments.planning.plan import Plan
from goodarms.methods.registry import load_named_algorithms, resolve_algorithm

ARM_COUNTS = (10, 200, 5000)
_MIN_SECONDS = 0.2
_GRID_TRIAL_FRACTION = 0.03


def _time_trials(
    problem: ga.Problem,
    instance: np.ndarray | Instance,
    algorithm: ResolvedAlgorithm,
    trial_count: int,
    max_pulls: int,
) -> tuple[float, dict[str, np.ndarray]]:
    """Return the CPU seconds of `trial_count` trials, excluding compilation, and their result columns."""
    load_kernel(algorithm)
    start = time.process_time()
    columns = run_trials(
        problem, instance, algorithm, range(trial_count), seed=1, shuffle=True, max_pulls=max_pulls
    )
    return time.process_time() - start, columns


def measure_paper_grids(u: float) -> pd.DataFrame:
    """Time a fraction of the trials of each cell of the target `papers`, which weights cells as the full run does."""
    config = load_configfile(Path(__file__).parents[1] / "config" / "config.yaml")
    totals: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(2))  # seconds and pulls, by preset
    cells = Plan(config, papers_only=True).cells
    for group in group_by_sample_path(
        TrialSlice(cell.simulation, range(round(cell.trial_count * _GRID_TRIAL_FRACTION))) for cell in cells
    ):
        algorithm = group[0].simulation.algorithm
        load_kernel(algorithm)
        start = time.process_time()
        pull_count = sum(records["pulls"].sum() for records in simulate_group(group))
        totals[algorithm.name] += time.process_time() - start, pull_count
    tabata_totals = [total for name, total in totals.items() if name.startswith("tabata")]
    totals["tabata2023, all eight"] = np.sum(tabata_totals, axis=0)
    return pd.DataFrame(
        {
            "preset": name,
            "u per pull": seconds / pull_count / u,
            "full grid, s": seconds / _GRID_TRIAL_FRACTION,
        }
        for name, (seconds, pull_count) in totals.items()
    )


def _create_instance(question_name: str, arm_count: int, is_positive: bool) -> tuple[ga.Problem, np.ndarray]:
    """Return a problem and means with gaps uniform on [0.15σ, 0.6σ]: Bernoulli for AtLeast, else Gaussian."""
    gaps = np.random.default_rng(arm_count).uniform(0.15, 0.6, arm_count)
    if question_name == "at_least":
        signs = np.where(np.arange(arm_count) < (0.5 if is_positive else 0.2) * arm_count, 1, -1)
        problem = ga.Problem(ga.AtLeast(round(0.35 * arm_count)), 0.4, 1e-6, rewards=ga.Bernoulli())
        return problem, 0.4 + signs * gaps / 2
    good_count = max(1, arm_count // 20)
    questions = {
        "find_one": ga.FindOne(),
        "find": ga.Find(max(2, good_count // 2)),
        "classify": ga.Classify(),
    }
    question = questions[question_name]
    signs = np.where(np.arange(arm_count) < is_positive * max(good_count, question.L), 1, -1)
    return ga.Problem(question, 0, 1e-6, rewards=ga.Gaussian(1)), signs * gaps


def _measure_seconds_per_pull(
    problem: ga.Problem, instance: np.ndarray | Instance, algorithm: ResolvedAlgorithm
) -> float:
    """Triple `max_pulls` until no trial is undecided, then `trial_count`, until a run takes _MIN_SECONDS."""
    trial_count, max_pulls = 1, 4 * len(instance)
    while True:
        seconds, columns = _time_trials(problem, instance, algorithm, trial_count, max_pulls)
        if seconds > _MIN_SECONDS:
            return seconds / columns["pulls"].sum()
        if (columns["answer"] == 0).any():
            max_pulls *= 3
        else:
            trial_count *= 3


def measure_algorithms(u: float) -> pd.DataFrame:
    """Time each algorithm on each of its questions, on a positive (+) and a negative (−) instance of each size."""
    rows = []
    for name, algorithm in load_named_algorithms().items():
        for question_name in algorithm.question_names:
            row: dict[str, object] = {"algorithm": name, "question": question_name}
            for arm_count, is_positive in product(ARM_COUNTS, (True, False)):
                problem, means = _create_instance(question_name, arm_count, is_positive)
                seconds = _measure_seconds_per_pull(problem, means, resolve_algorithm(name, problem))
                row[f"{arm_count} {'+' if is_positive else '−'}"] = seconds / u
            rows.append(row)
    return pd.DataFrame(rows)


def measure_scout_scaling(u: float) -> pd.DataFrame:
    """Time one complete trial of Scout with 1,000 to 1,000,000 arms."""
    rows = []
    for question_name, arm_count in product(("at_least", "find_one"), (1_000, 10_000, 100_000, 1_000_000)):
        problem, means = _create_instance(question_name, arm_count, is_positive=question_name == "at_least")
        seconds, columns = _time_trials(problem, means, resolve_algorithm("scout", problem), 1, 10**10)
        pull_count = columns["pulls"].sum()
        rows.append((question_name, arm_count, pull_count, seconds, seconds / pull_count / u))
    return pd.DataFrame(rows, columns=["question", "K", "pulls", "seconds", "u per pull"])


def measure_reward_models(u: float) -> pd.DataFrame:
    """Time Scout under the models that estimate the variance. A bounded arm's sd is a tenth of the range."""
    rows, unit_variance_offsets = [], np.linspace(-(3**0.5), 3**0.5, 101)
    for question_name, rewards in product(
        ("find_one", "find", "at_least"), (ga.Gaussian(), ga.Bounded(-5, 5))
    ):
        row: dict[str, object] = {"rewards": repr(rewards), "question": question_name}
        for arm_count, is_positive in product(ARM_COUNTS, (True, False)):
            base_problem, means = _create_instance(question_name, arm_count, is_positive)
            gaps = (means - base_problem.threshold) / base_problem.rewards.standard_sigma
            problem = ga.Problem(base_problem.question, 0, base_problem.delta, rewards=rewards)
            arms = gaps[:, None] + unit_variance_offsets if isinstance(rewards, ga.Bounded) else gaps
            seconds = _measure_seconds_per_pull(
                problem, create_instance(problem, arms), resolve_algorithm("scout", problem)
            )
            row[f"{arm_count} {'+' if is_positive else '−'}"] = seconds / u
        rows.append(row)
    return pd.DataFrame(rows)
