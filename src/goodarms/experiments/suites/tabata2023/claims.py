"""The claims of Tabata, Komiyama, Nakamura and Komatsuzaki (2023), each with the section that makes it."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import permutations

import numpy as np

from goodarms.experiments.analysis.checks import (
    MIN_TRIAL_COUNT,
    Check,
    check_at_least,
    check_less_than,
    check_probability_above,
)
from goodarms.experiments.analysis.published_grid import GridPoint, PublishedGrid
from goodarms.experiments.analysis.samples import Samples
from goodarms.experiments.analysis.verdicts import (
    LEVEL_PER_LOOK,
    Claim,
    ClaimResult,
    create_fixed_test,
    evaluate_cell_checks,
    evaluate_checks,
    illustrate_claim,
)
from goodarms.experiments.suites.tabata2023.theorems import (
    evaluate_correctness,
    illustrate_asymptotic_optimality,
)
from goodarms.plotting.styles import get_plot_style
from goodarms.simulation.estimates import Estimate, average_estimates

MIN_FASTEST_CELL_COUNT = 4  # our reading of "many" in T3a
SUBOPTIMAL_BASELINES = ("thompson_cb", "ugape", "lucb", "apt", "hdoc")
OPTIMAL_BASELINES = ("c_tracking", "d_tracking")  # asymptotically optimal


def evaluate_figure_1_ordering(baselines: Sequence[str], samples: Samples) -> ClaimResult:
    grid = PublishedGrid(samples, "tabata2023_fig1")
    orderings = [(point, "p_tracking", baseline) for point in grid.list_points() for baseline in baselines]
    return grid.evaluate_orderings(orderings, "P-Tracking stops first in {} comparisons")


def _group_points_by_good_count(grid: PublishedGrid) -> dict[int, list[GridPoint]]:
    good_counts = sorted({point.M for point in grid.list_points() if point.M is not None})
    return {M: [point for point in grid.list_points() if point.M == M] for M in good_counts}


def evaluate_decrease_with_distance(samples: Samples) -> ClaimResult:
    grid = PublishedGrid(samples, "tabata2023_fig3")
    tests = [
        partial(grid.check_decrease, "p_tracking", near, far)
        for M, points in _group_points_by_good_count(grid).items()
        for near, far in permutations(points, 2)
        if M < near.L < far.L or far.L < near.L < M
    ]
    return evaluate_cell_checks(
        tests,
        "P-Tracking stops earlier at the L that is further from M in {} pairs",
        "in each panel, P-Tracking's mean at each pair of L on the same side of M",
    )


def evaluate_baseline_variation(samples: Samples) -> ClaimResult:
    grid = PublishedGrid(samples, "tabata2023_fig3")
    panel_points = _group_points_by_good_count(grid).values()

    def estimate_log_range(points: list[GridPoint], algorithm: str, look: int) -> Estimate:
        log_means = [grid.estimate_mean_pulls(point, algorithm, look).take_log() for point in points]
        log_means.sort(key=lambda estimate: estimate.value)
        return log_means[-1] - log_means[0] if all(mean.trial_count for mean in log_means) else Estimate()

    def check_smaller_range(baseline: str, look: int) -> Check:
        first, second = (
            average_estimates([estimate_log_range(points, algorithm, look) for points in panel_points])
            for algorithm in (baseline, "p_tracking")
        )
        factors = f"{math.exp(first.value):.1f}-fold against P-Tracking's {math.exp(second.value):.1f}-fold"
        return check_less_than(first, second, f"{get_plot_style(baseline).label}, which varies {factors}")

    baselines = grid.list_baselines(grid.list_points()[0], "p_tracking")
    return evaluate_cell_checks(
        [partial(check_smaller_range, name) for name in baselines],
        "Over the figure as a whole, {} baselines vary less with L than P-Tracking does",
        "each algorithm's largest mean over its smallest, as a geometric mean over the panels",
    )


def evaluate_figure_5_ordering(samples: Samples) -> ClaimResult:
    grid = PublishedGrid(samples, "tabata2023_fig5")

    def check_fastest_count(look: int) -> Check:
        checks = [
            grid.check_fastest(point, "p_tracking", grid.list_baselines(point, "p_tracking"), look)
            for point in grid.list_points()
        ]
        confirmed_count = sum(check.p_for <= LEVEL_PER_LOOK for check in checks)
        label = f"P-Tracking is clearly first in {confirmed_count} of {len(checks)} cells"
        return check_at_least(MIN_FASTEST_CELL_COUNT, checks, label)

    method = f'that it is first in at least {MIN_FASTEST_CELL_COUNT} cells, our reading of "many"'
    return evaluate_checks([check_fastest_count], method)


def evaluate_thompson_scaling(samples: Samples) -> ClaimResult:
    def estimate_mean_log_ratio(experiment: str, look: int) -> Estimate:
        grid = PublishedGrid(samples, experiment)
        log_ratios = [
            grid.estimate_mean_pulls(point, "thompson_cb", look).take_log()
            - grid.estimate_mean_pulls(point, "p_tracking", look).take_log()
            for point in grid.list_points()
        ]
        return average_estimates(log_ratios)

    def check_smaller_ratio(look: int) -> Check:
        small_k, large_k = (estimate_mean_log_ratio(f"tabata2023_fig{number}", look) for number in (5, 1))
        label = (
            f"Thompson-CB takes {math.exp(small_k.value):.2f} times P-Tracking's pulls at K = 20, "
            f"and {math.exp(large_k.value):.2f} times at K = 100"
        )
        return check_less_than(small_k, large_k, label)

    method = "the geometric mean of that ratio over the cells of Figures 5 and 1"
    return evaluate_checks([check_smaller_ratio], method)


def illustrate_forced_exploration(samples: Samples) -> ClaimResult:
    """Illustrate T4. After the initial round each arm has one pull, so the rule first applies at √t = K/2 + 1."""
    method = (
        "in the traces, that in most runs some arm has had only its opening pull by √t = K/2, "
        "and that in most runs none is left so by √t = K/2 + 2"
    )
    reason = "the caption restates D-Tracking's definition, and our traces come from our own code for it"
    trace = samples.results.read_traces().get("tabata2023/d_tracking")
    if trace is None:
        return illustrate_claim([], method, reason)
    K = len(trace.means)
    early_time, late_time = int((K / 2) ** 2), int((K / 2 + 2) ** 2)
    runs = [run for run in np.split(trace.arms, np.cumsum(trace.lengths)[:-1]) if len(run) >= late_time]
    if len(runs) < MIN_TRIAL_COUNT:
        return illustrate_claim([], method, reason)
    early_count, late_count = (
        sum(int(np.bincount(run[:t], minlength=K).min()) <= 1 for run in runs)
        for t in (early_time, late_time)
    )
    label = (
        f"of {len(runs)} runs, {early_count} have an arm with one pull at t = {early_time:,}, "
        f"and {late_count} at t = {late_time:,}"
    )
    checks = (
        check_probability_above(0.5, early_count, len(runs), label),
        check_probability_above(0.5, late_count, len(runs), label).negate(),
    )
    return illustrate_claim([create_fixed_test(check) for check in checks], method, reason)


CLAIMS = {
    "T1a": Claim(
        'P-Tracking "consistently" beats Thompson-CB, UGapE, LUCB, APT and HDoC.',
        "Section 5",
        "tabata2023_fig1",
        partial(evaluate_figure_1_ordering, SUBOPTIMAL_BASELINES),
    ),
    "T1b": Claim(
        'It "consistently" beats C-Tracking and D-Tracking too.',
        "Section 5",
        "tabata2023_fig1",
        partial(evaluate_figure_1_ordering, OPTIMAL_BASELINES),
    ),
    "T2a": Claim(
        "P-Tracking stops earlier as L moves away from M.",
        "Section 5",
        "tabata2023_fig3",
        evaluate_decrease_with_distance,
    ),
    "T2b": Claim(
        "The other algorithms vary less with L.", "Section 5", "tabata2023_fig3", evaluate_baseline_variation
    ),
    "T3a": Claim(
        'At K = 20, P-Tracking is still first in "many" cases.',
        "Appendix C",
        "tabata2023_fig5",
        evaluate_figure_5_ordering,
    ),
    "T3b": Claim(
        "Thompson-CB does better at K = 20 than at K = 100.",
        "Appendix C",
        "tabata2023_fig5",
        evaluate_thompson_scaling,
    ),
    "T4": Claim(
        "D-Tracking's forced exploration starts once √t ≥ K/2.",
        "Caption of Figure 2",
        "tabata2023_fig2",
        illustrate_forced_exploration,
    ),
    "T5": Claim(
        "As δ → 0, P-Tracking's mean stopping time over log(1/δ) is at most Q*, which is optimal.",
        "Theorem 6",
        "guarantees_small_delta",
        illustrate_asymptotic_optimality,
    ),
    "T6": Claim(
        "Under a valid threshold, P-Tracking stops with the right answer with chance at least 1 − δ.",
        "Theorem 5",
        "guarantees_errors",
        evaluate_correctness,
    ),
}
