"""The claims of Li and Cheung (2025), each with the section that makes it."""

from collections.abc import Sequence
from functools import partial
from itertools import chain, pairwise, product

from scipy import stats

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
    NO_DATA_MESSAGE,
    SIGNIFICANCE_LEVEL,
    Claim,
    ClaimResult,
    ClaimVerdict,
    evaluate_cell_checks,
    evaluate_checks,
)
from goodarms.experiments.suites.errata.tas_exploration import describe_tas_exploration
from goodarms.experiments.suites.li2025.nontermination import (
    illustrate_lil_hdoc_nontermination,
    illustrate_nontermination,
    illustrate_see_termination,
)
from goodarms.plotting.styles import get_plot_style

FIGURE_1, FIGURE_2 = "li2025_fig1", "li2025_fig2"
OPTIMAL_BASELINES = ("tas", "murphy")  # asymptotically optimal
CONFIDENCE_BOUND_BASELINES = ("hdoc", "lil_hdoc", "lucb_g")
FAMILIES_BY_GOOD_FRACTION = ("unique", "one_quarter", "half_good", "all_good")
FAILURE_RATE = 0.35


def evaluate_see_on_all_worse(samples: Samples) -> ClaimResult:
    grid = PublishedGrid(samples, FIGURE_1)
    orderings = [
        (point, "see", baseline)
        for point in grid.list_points("all_worse")
        for baseline in grid.list_baselines(point, "see")
    ]
    return grid.evaluate_orderings(orderings, "SEE stops first in {} comparisons")


def evaluate_advantage_growth(samples: Samples) -> ClaimResult:
    grid = PublishedGrid(samples, FIGURE_1)

    def check_growth(start: GridPoint, end: GridPoint, baseline: str, look: int) -> Check:
        before, after = (
            grid.estimate_mean_pulls(point, baseline, look) - grid.estimate_mean_pulls(point, "see", look)
            for point in (start, end)
        )
        label = f"the lead over {get_plot_style(baseline).label} at {end}, against K = {start.K}"
        return check_less_than(before, after, label)

    points = sorted(grid.list_points("all_worse"), key=lambda point: (point.delta, point.K))
    tests = [
        partial(check_growth, start, end, baseline)
        for start, end in pairwise(points)
        if start.delta == end.delta
        for baseline in grid.list_baselines(end, "see")
    ]
    method = "its lead in pulls over each baseline, from each K to the next"
    return evaluate_cell_checks(tests, "SEE's lead grows at {} steps", method)


def evaluate_small_k_ordering(baseline: str, samples: Samples) -> ClaimResult:
    grid = PublishedGrid(samples, FIGURE_1)
    points = grid.list_points("one_quarter", "half_good", "all_good", "linear")
    orderings = [(point, baseline, "see") for point in points if point.K <= 50]
    template = f"{get_plot_style(baseline).label} stops before SEE in {{}} cells"
    return grid.evaluate_orderings(orderings, template)


def evaluate_large_k_ordering(samples: Samples) -> ClaimResult:
    grid = PublishedGrid(samples, FIGURE_1)
    points = [point for point in grid.list_points("one_quarter", "half_good", "all_good") if point.K == 200]
    template = "Against TaS and Murphy as the authors ran them, SEE stops first in {} comparisons"
    result = grid.evaluate_orderings(list(product(points, ["see"], OPTIMAL_BASELINES)), template)
    return result._replace(caveat=describe_tas_exploration(samples.results))


def evaluate_ordering_on_unique(samples: Samples) -> ClaimResult:
    grid = PublishedGrid(samples, FIGURE_1)
    orderings = list(product(grid.list_points("unique"), OPTIMAL_BASELINES, ["see"]))
    return grid.evaluate_orderings(orderings, "TaS and Murphy stop before SEE in {} comparisons")


def evaluate_confidence_bound_ordering(samples: Samples) -> ClaimResult:
    grid = PublishedGrid(samples, FIGURE_1)
    points = [point for point in grid.list_points() if point.family != "unique" or point.K > 20]

    def check_majority(look: int) -> Check:
        checks = [grid.check_fastest(point, "see", CONFIDENCE_BOUND_BASELINES, look) for point in points]
        confirmed_count = sum(check.p_for <= LEVEL_PER_LOOK for check in checks)
        label = f"SEE clearly beats all three in {confirmed_count} of {len(checks)} cells"
        return check_at_least(len(checks) // 2 + 1, checks, label)

    method = "that it does so in more than half of the cells, without those that the paper excepts"
    return evaluate_checks([check_majority], method)


def evaluate_zero_count(column: str, event: str, samples: Samples) -> ClaimResult:
    """Test the report that `event`, counted in `column`, never occurred. A rare case here does not contradict it."""
    grid = PublishedGrid(samples, FIGURE_1)
    trial_count, event_count = (sum(row[key] for row in grid.list_rows()) for key in ("trials", column))
    contingency_table = [[event_count, trial_count - event_count], [0, grid.published_trial_count]]
    verdict: ClaimVerdict = "holds" if trial_count >= grid.published_trial_count else "inconclusive"
    if stats.fisher_exact(contingency_table, alternative="greater").pvalue <= SIGNIFICANCE_LEVEL:
        verdict = "fails"
    found = f"Of our {trial_count:,} trials, {event_count:,} {event}"
    if event_count:
        found += f", which {'is more than' if verdict == 'fails' else 'is compatible with'} the paper's none"
    evidence = (
        f"Tested: our count against none in the paper's {grid.published_trial_count:,} trials, by Fisher's exact "
        "test. It holds if we have as many trials and that test finds no excess."
    )
    return ClaimResult(verdict, f"{found}." if trial_count else NO_DATA_MESSAGE, evidence)


def evaluate_zero_errors(samples: Samples) -> ClaimResult:
    result = evaluate_zero_count("wrong", "gave a wrong answer", samples)
    identified = samples.results.read_trials(FIGURE_1, columns=["arm_mean", "threshold"]).dropna()
    gaps = identified["arm_mean"] - identified["threshold"]
    counts = (
        f" Of {len(gaps):,} named arms, {(gaps > 0).sum():,} were strictly above the threshold "
        f"and {(gaps == 0).sum():,} exactly on it."
    )
    return result._replace(evidence=result.evidence + counts)


def _list_figure_2_curves(grid: PublishedGrid) -> list[list[tuple[GridPoint, GridPoint]]]:
    """Return each curve of Figure 2 as a list of (start, end) steps, by increasing number of good arms."""
    return [
        list(pairwise(point._replace(family=family) for family in FAMILIES_BY_GOOD_FRACTION))
        for point in grid.list_points("unique")
        if point.K in (50, 100, 150)
    ]


def _check_increase(
    grid: PublishedGrid, algorithm: str, start: GridPoint, end: GridPoint, look: int
) -> Check:
    return grid.check_decrease(algorithm, start, end, look).negate()


def evaluate_baseline_nonmonotonicity(samples: Samples) -> ClaimResult:
    grid = PublishedGrid(samples, FIGURE_1)

    def check_any_increase(algorithm: str, steps: Sequence[tuple[GridPoint, GridPoint]], look: int) -> Check:
        start = steps[0][0]
        label = f"{get_plot_style(algorithm).label} at K = {start.K}, δ = {start.delta:g}"
        return check_at_least(1, [_check_increase(grid, algorithm, *step, look) for step in steps], label)

    curves = product(OPTIMAL_BASELINES, _list_figure_2_curves(grid))
    tests = [partial(check_any_increase, algorithm, steps) for algorithm, steps in curves]
    template = "Their stopping time rises somewhere on {} lines"
    return evaluate_cell_checks(tests, template, "that each line has a step up")


def evaluate_see_decrease(samples: Samples) -> ClaimResult:
    grid = PublishedGrid(samples, FIGURE_1)
    steps = chain.from_iterable(_list_figure_2_curves(grid))
    tests = [partial(grid.check_decrease, "see", *step) for step in steps]
    return evaluate_cell_checks(tests, "SEE's stopping time falls at {} steps", "each step of each line")


def evaluate_baseline_increase(samples: Samples) -> ClaimResult:
    grid = PublishedGrid(samples, FIGURE_1)
    curves = _list_figure_2_curves(grid)
    steps = [(name, *step) for name in OPTIMAL_BASELINES for curve in curves for step in curve]
    decreases = [
        f"from {start.family} to {end.family}"
        for name, start, end in steps
        if grid.get_published_mean(end, name) < grid.get_published_mean(start, name)
    ]
    return evaluate_cell_checks(
        [partial(_check_increase, grid, *step) for step in steps],
        "Their stopping time rises at {} steps",
        f"each step of each line. The paper's own means fall at {len(decreases)} of the {len(steps)}: "
        + ", ".join(dict.fromkeys(decreases)),
    )


def evaluate_apgai_failure_rate(samples: Samples) -> ClaimResult:
    grid = PublishedGrid(samples, "li2025_tables")

    def check_failure_rate(point: GridPoint, look: int) -> Check:
        row = grid.get_row(point, "apgai")
        if not row or row["trials"] < MIN_TRIAL_COUNT:
            return Check(str(point))
        _, capped = samples.collect_trials(row, look)
        label = f"{capped.mean():.1%} of {len(capped):,} trials at K = {point.K}"
        return check_probability_above(FAILURE_RATE, capped.sum(), len(capped), label)

    return evaluate_cell_checks(
        [partial(check_failure_rate, point) for point in grid.list_points("unique")],
        f"More than {FAILURE_RATE:.0%} of its trials reach the cap at {{}} values of K",
        "the chance of reaching the cap, at each K of Table 2",
    )


_SMALL_K_STATEMENT = "beats SEE for K ≤ 50 on one_quarter, half_good, all_good and linear."
_NONTERMINATION_STATEMENT = "can run for ever beside an arm that always returns the threshold."
_CONSTANT_ARM_OUTPUT = "guarantees_constant_arm"
CLAIMS = {
    "L1a": Claim(
        "On all_worse, SEE beats every benchmark.", "Section 6", FIGURE_1, evaluate_see_on_all_worse
    ),
    "L1b": Claim("Its advantage there grows with K.", "Section 6", FIGURE_1, evaluate_advantage_growth),
    "L2a": Claim(
        f"TaS {_SMALL_K_STATEMENT}", "Section 6", FIGURE_1, partial(evaluate_small_k_ordering, "tas")
    ),
    "L2b": Claim(
        f"Murphy {_SMALL_K_STATEMENT}", "Section 6", FIGURE_1, partial(evaluate_small_k_ordering, "murphy")
    ),
    "L3": Claim(
        "SEE beats TaS and Murphy at K = 200 on one_quarter, half_good and all_good.",
        "Section 6",
        FIGURE_1,
        evaluate_large_k_ordering,
    ),
    "L4": Claim(
        'TaS and Murphy "consistently" beat SEE on unique.',
        "Section 6",
        FIGURE_1,
        evaluate_ordering_on_unique,
    ),
    "L5": Claim(
        'SEE beats HDoC, lil\'HDoC and LUCB-G in "most" instances, except at K = 10 and 20 on unique.',
        "Section 6",
        FIGURE_1,
        evaluate_confidence_bound_ordering,
    ),
    "L6a": Claim(
        "In the paper's runs, no trial reached the cap.",
        "Appendix E.1",
        FIGURE_1,
        partial(evaluate_zero_count, "undecided", "reached the cap"),
    ),
    "L6b": Claim(
        "In the paper's runs, every answer was right.", "Appendix E.1", FIGURE_1, evaluate_zero_errors
    ),
    "L7a": Claim(
        "As the share of good arms grows, the stopping times of TaS and Murphy do not fall monotonically.",
        "Section 6",
        FIGURE_2,
        evaluate_baseline_nonmonotonicity,
    ),
    "L7b": Claim(
        "SEE's stopping time falls as that share grows.", "Section 6", FIGURE_2, evaluate_see_decrease
    ),
    "L7c": Claim(
        "Those of TaS and Murphy rise as it grows.", "Appendix E.2", FIGURE_2, evaluate_baseline_increase
    ),
    "L8": Claim(
        "APGAI fails in at least 35% of the trials on unique.",
        "Appendix E.3",
        "li2025_table2",
        evaluate_apgai_failure_rate,
    ),
    "L9a": Claim(
        f"HDoC {_NONTERMINATION_STATEMENT}",
        "Appendix A.3",
        _CONSTANT_ARM_OUTPUT,
        partial(illustrate_nontermination, "hdoc"),
    ),
    "L9b": Claim(
        f"lil'HDoC {_NONTERMINATION_STATEMENT}",
        "Appendix A.3",
        _CONSTANT_ARM_OUTPUT,
        illustrate_lil_hdoc_nontermination,
    ),
    "L9c": Claim(
        f"APGAI {_NONTERMINATION_STATEMENT}",
        "Appendix A.3",
        _CONSTANT_ARM_OUTPUT,
        partial(illustrate_nontermination, "apgai"),
    ),
    "L9d": Claim(
        "SEE's mean stopping time is finite there.",
        "Theorem 5.3",
        _CONSTANT_ARM_OUTPUT,
        illustrate_see_termination,
    ),
}
